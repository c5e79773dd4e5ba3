add_library(faulty MODULE faulty.c faulty_arithmetic.c)
target_link_libraries(faulty PRIVATE harness_backend m)
add_library(faulty_shapes MODULE faulty_shapes.c)
target_link_libraries(faulty_shapes PRIVATE harness_model)

harness_add_script_test(check.command command.sh)
foreach(group answers conduct harmless shapes)
  harness_add_script_test(check.faults.${group} faults.sh ${group})
endforeach()

foreach(backend cpu_openmp cuda)
  harness_add_script_test(check.known_answers.${backend} known_answers.sh ${backend})
  harness_add_script_test(check.${backend} conforms.sh ${backend})
endforeach()

foreach(setting isa=baseline isa=avx2 isa=avx512 threads=1 threads=2 threads=3 threads=64)
  string(REPLACE "=" "_" name ${setting})
  harness_add_script_test(check.cpu_openmp.${name} conforms.sh cpu_openmp --quick
                          --set cpu_openmp.${setting})
endforeach()

foreach(backend example cpu_vendor cuda_vendor)
  harness_add_script_test(check.${backend} conforms.sh ${backend} --quick)
endforeach()
# OpenCL compiles each kernel at its first call, which takes most of the time. Boost.Compute's scan
# and saxpy have faults of their own on some devices, which docs/rivals.md lists.
harness_add_script_test(check.boost_compute conforms.sh boost_compute --quick
                        --only reduce,fold,f32,i64)

# These need 13 GiB of memory or more, and minutes on a few cores.
option(HARNESS_HUGE_TESTS "Add the tests with sizes past 2^32" OFF)
if(HARNESS_HUGE_TESTS)
  foreach(backend cpu_openmp cuda)
    harness_add_script_test(check.known_answers.huge.${backend} known_answers.sh ${backend} huge)
    harness_add_script_test(check.full.${backend} conforms.sh ${backend} --full)
  endforeach()
endif()
