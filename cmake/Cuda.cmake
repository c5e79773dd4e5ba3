# Enables CUDA if there is a usable toolkit. Otherwise HARNESS_CUDA_ABSENT holds the reason, which
# each CUDA plugin passes to harness_omit_plugin().

option(HARNESS_CUDA "Build the CUDA backends if there is a CUDA toolkit" ON)
set(HARNESS_CUDA_ABSENT "")
if(NOT HARNESS_CUDA)
  set(HARNESS_CUDA_ABSENT "it was turned off with -DHARNESS_CUDA=OFF")
  return()
endif()

# check_language() would cache a failure, and so overlook a toolkit that is installed later.
if(CMAKE_CUDA_COMPILER)
  set(nvcc "${CMAKE_CUDA_COMPILER}")
elseif(DEFINED ENV{CUDACXX})
  set(nvcc "$ENV{CUDACXX}")
else()
  find_program(nvcc nvcc NO_CACHE HINTS "${CUDAToolkit_ROOT}" ENV CUDA_HOME ENV CUDA_PATH
               PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES bin)
endif()
if(NOT nvcc)
  set(HARNESS_CUDA_ABSENT "no CUDA toolkit was found (nvcc is not on PATH or in /usr/local/cuda)")
  return()
endif()

execute_process(COMMAND "${nvcc}" --version OUTPUT_VARIABLE nvcc_banner ERROR_QUIET)
if(NOT nvcc_banner MATCHES "release ([0-9.]+)" OR CMAKE_MATCH_1 VERSION_LESS 12.0)
  set(HARNESS_CUDA_ABSENT "${nvcc} is not the nvcc of CUDA 12.0 or later")
  return()
endif()

execute_process(COMMAND "${nvcc}" --list-gpu-arch OUTPUT_VARIABLE nvcc_architectures)
string(REGEX MATCHALL "[0-9]+" nvcc_architectures "${nvcc_architectures}")

# harness_cuda_common_cards(OUT): machine code for each common card that nvcc knows. PTX of the oldest
# and the newest serves all other cards.
function(harness_cuda_common_cards out)
  set(cards 75)
  foreach(card 80 86 89 90 100 103 120)
    if(card IN_LIST nvcc_architectures)
      list(APPEND cards ${card}-real)
      set(newest ${card})
    endif()
  endforeach()
  set(${out} ${cards} ${newest}-virtual PARENT_SCOPE)
endfunction()

# harness_cuda_local_cards(OUT): this machine's cards, or nothing if nvcc does not know them all.
function(harness_cuda_local_cards out)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE cards ERROR_QUIET TIMEOUT 20)
  string(REPLACE "." "" cards "${cards}")
  string(REGEX MATCHALL "[0-9]+" cards "${cards}")
  list(REMOVE_DUPLICATES cards)
  foreach(card IN LISTS cards)
    if(card LESS 75 OR NOT card IN_LIST nvcc_architectures)
      set(cards "")
    endif()
  endforeach()
  set(${out} "${cards}" PARENT_SCOPE)
endfunction()

option(HARNESS_COMMON_CARDS "Build CUDA machine code for every common card; several times slower" OFF)
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  harness_cuda_local_cards(architectures)
  if(NOT architectures)
    set(architectures 75-virtual 90)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures" FORCE)
endif()
if(HARNESS_COMMON_CARDS)
  harness_cuda_common_cards(CMAKE_CUDA_ARCHITECTURES)
elseif(CMAKE_CUDA_ARCHITECTURES STREQUAL "75-virtual;90")
  message(STATUS "The CUDA code is tuned for Hopper only. To measure on other cards, name them in "
                 "CMAKE_CUDA_ARCHITECTURES or set -DHARNESS_COMMON_CARDS=ON.")
endif()

# With the runtime linked in, a plugin loads on a machine that has no driver and can say so.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(CMAKE_CUDA_COMPILER "${nvcc}" CACHE FILEPATH "CUDA compiler")
enable_language(CXX CUDA)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>")
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")
