cmake_minimum_required(VERSION 3.22)
project(harness VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Benchmark harness for reduce, scan, fold and saxpy")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Settings)
include(Libraries)
include(Cuda)
include(Plugins)
include(CTest)

add_subdirectory(harness)
add_subdirectory(plugins)
add_subdirectory(library)
include(Install)
if(BUILD_TESTING)
  add_subdirectory(benchmarks)
  add_subdirectory(tests)
endif()
