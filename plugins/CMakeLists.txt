
add_subdirectory(cpu_openmp)
add_subdirectory(cpu_vendor)
add_subdirectory(cuda_common)
add_subdirectory(cuda)
add_subdirectory(cuda_vendor)
add_subdirectory(boost_compute)
add_subdirectory(example)
