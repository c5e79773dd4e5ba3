cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# -DCMAKE_PREFIX_PATH=PREFIX chooses another installation.
find_package(harness 0.1 REQUIRED HINTS "@PREFIX@")
find_package(OpenMP REQUIRED)

add_library(backend MODULE backend.c)
target_link_libraries(backend PRIVATE harness::backend OpenMP::OpenMP_C)
target_compile_options(backend PRIVATE -Wall -Wextra)
set_target_properties(backend PROPERTIES OUTPUT_NAME "example" C_VISIBILITY_PRESET hidden)
