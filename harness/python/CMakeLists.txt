# The worker as a library that the user's own interpreter loads. Building it needs no Python.
# An interpreter cannot load code that needs the sanitizers' runtime, or is for another machine.
if(HARNESS_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

function(harness_add_python_library name)
  add_library(python_${name} MODULE ${ARGN})
  target_include_directories(python_${name} PRIVATE "${PROJECT_SOURCE_DIR}/harness")
  # A framework brings a CUDA runtime of its own, whose symbols must not meet ours.
  target_link_options(python_${name} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(python_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${HARNESS_PLUGIN_DIR}/python")
  install(TARGETS python_${name} LIBRARY DESTINATION ${HARNESS_PLUGIN_DIR}/python)
endfunction()

harness_add_python_library(worker bridge.c declaration.c task_text.c)
target_link_libraries(python_worker PRIVATE harness_worker)
if(NOT HARNESS_CUDA_ABSENT)
  harness_add_python_library(gpu gpu.cu)
  target_link_libraries(python_gpu PRIVATE harness_cuda)
endif()
