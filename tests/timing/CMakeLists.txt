foreach(plugin host_faults mock_device)
  add_library(${plugin} SHARED ${plugin}.c)
  target_link_libraries(${plugin} PRIVATE harness_backend m)
endforeach()

add_library(links_backend MODULE links_backend.c)
target_link_libraries(links_backend PRIVATE -Wl,--no-as-needed host_faults)
set_target_properties(links_backend PROPERTIES PREFIX "")

foreach(script host device plugin_files exclusive)
  harness_add_script_test(timing.${script} ${script}.sh $<TARGET_FILE:pretend>)
endforeach()

if(TARGET harness_cuda)
  add_library(cuda_faults MODULE cuda_faults.cu)
  target_link_libraries(cuda_faults PRIVATE harness_cuda)
  harness_add_script_test(timing.cuda cuda.sh)
endif()
