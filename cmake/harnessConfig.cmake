# find_package(harness) defines
#   harness::backend   what a plugin links to for <harness/backend.h>
#   harness::harness   the program, for add_test()
#   harness::primitives        <harness/primitives.h>: the tuned kernels on the host
#   harness::primitives_cuda   the same for CUDA, if it was built
# COMPONENTS cuda also enables the CUDA language, and defines
#   harness::cuda      harness::backend and <harness/cuda.cuh>: the device, its memory and its timer

# The real path first, since /lib may be a link to /usr/lib.
get_filename_component(harness_PREFIX "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(harness_PREFIX "${harness_PREFIX}/../../.." ABSOLUTE)

if(NOT TARGET harness_backend)
  add_library(harness_backend INTERFACE IMPORTED GLOBAL)
  target_include_directories(harness_backend INTERFACE "${harness_PREFIX}/include")
  add_library(harness::backend ALIAS harness_backend)
  add_executable(harness::harness IMPORTED GLOBAL)
  set_target_properties(harness::harness PROPERTIES IMPORTED_LOCATION
                        "${harness_PREFIX}/bin/harness")
  foreach(harness_library primitives primitives_cuda)
    if(EXISTS "${harness_PREFIX}/lib/libharness_${harness_library}.so")
      add_library(harness::${harness_library} SHARED IMPORTED GLOBAL)
      set_target_properties(harness::${harness_library} PROPERTIES
        IMPORTED_LOCATION "${harness_PREFIX}/lib/libharness_${harness_library}.so"
        INTERFACE_LINK_LIBRARIES harness_backend)
    endif()
  endforeach()
endif()

if("cuda" IN_LIST harness_FIND_COMPONENTS)
  include("${CMAKE_CURRENT_LIST_DIR}/Cuda.cmake")
  if(HARNESS_CUDA_ABSENT)
    set(harness_cuda_FOUND FALSE)
    if(harness_FIND_REQUIRED_cuda)
      set(harness_FOUND FALSE)
      set(harness_NOT_FOUND_MESSAGE "A CUDA backend cannot be built: ${HARNESS_CUDA_ABSENT}.")
    endif()
    return()
  endif()
  set(harness_cuda_FOUND TRUE)
  if(NOT TARGET harness_cuda)
    add_subdirectory("${harness_PREFIX}/share/harness/cuda_common" harness_cuda)
    target_compile_features(harness_cuda PUBLIC cuda_std_17)
    set_target_properties(harness_cuda PROPERTIES POSITION_INDEPENDENT_CODE ON
                          CUDA_VISIBILITY_PRESET hidden)
    add_library(harness::cuda ALIAS harness_cuda)
  endif()
endif()
