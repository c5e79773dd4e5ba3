set(HARNESS_CCCL_DIR "" CACHE PATH
    "Build cuda_vendor with the CUB and Thrust in this prefix, checkout or pip folder, not the toolkit's")

if(HARNESS_CUDA_ABSENT)
  harness_omit_plugin(cuda_vendor "${HARNESS_CUDA_ABSENT}")
  return()
endif()
if(NOT HARNESS_CCCL_DIR AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13.0)
  harness_omit_plugin(cuda_vendor
    "it needs CCCL 3.0 or later: use CUDA 13, or point -DHARNESS_CCCL_DIR at a newer CCCL")
  return()
endif()

harness_add_plugin(cuda_vendor
  scan.cu scan_by_key.cu iterator_scan.cu segmented_scan.cu affine.cu reduce.cu reduce_by_key.cu
  segmented_reduce.cu determinism.cu saxpy.cu keys.cu cublas.cu plugin.cu)
target_link_libraries(cuda_vendor PRIVATE harness_cuda ${CMAKE_DL_LIBS})
# Profiler ranges would add to the time of every call.
target_compile_definitions(cuda_vendor PRIVATE CCCL_DISABLE_NVTX)

if(HARNESS_CCCL_DIR)
  # By header, since the CMake files in NVIDIA's Python package cannot find their own headers.
  foreach(header cub/version.cuh thrust/version.h cuda/std/version)
    unset(folder)
    find_path(folder ${header} REQUIRED NO_CACHE NO_DEFAULT_PATH PATHS "${HARNESS_CCCL_DIR}"
              PATH_SUFFIXES nvidia/cu13/include/cccl include/cccl include cub thrust
                            libcudacxx/include)
    target_include_directories(cuda_vendor PRIVATE "${folder}")
  endforeach()
endif()

# cuBLAS takes long to load, so it is not linked: the variant opens it when first prepared.
find_library(HARNESS_CUBLAS_LIBRARY cublas HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES}
             "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/lib64")
if(HARNESS_CUBLAS_LIBRARY)
  set_source_files_properties(cublas.cu PROPERTIES COMPILE_DEFINITIONS
                              "HARNESS_CUBLAS_LIBRARY=\"${HARNESS_CUBLAS_LIBRARY}\"")
else()
  message(STATUS "Leaving out cuda_vendor:cublas: this CUDA toolkit has no cuBLAS")
endif()
