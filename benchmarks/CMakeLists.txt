foreach(percent 0 5 10 50)
  add_library(slowed${percent} MODULE slowed.c)
  target_compile_definitions(slowed${percent} PRIVATE SLOWED_PERCENT=${percent})
  target_link_libraries(slowed${percent} PRIVATE harness_backend ${CMAKE_DL_LIBS})
endforeach()

add_executable(stopping stopping.c)
target_link_libraries(stopping PRIVATE harness_stats m)
set_target_properties(stopping PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

if(TARGET harness_cuda)
  add_library(from_c MODULE python/from_c.cu)
  target_link_libraries(from_c PRIVATE harness_cuda)
endif()
