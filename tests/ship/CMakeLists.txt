harness_add_script_test(ship.header header.sh "${CMAKE_C_COMPILER}")
harness_add_script_test(ship.first_release first_release.sh "${CMAKE_C_COMPILER}")
harness_add_script_test(ship.rows_example rows_example.sh "${CMAKE_C_COMPILER}")
harness_add_script_test(ship.loading loading.sh "${CMAKE_C_COMPILER}")
harness_add_script_test(ship.scaffold scaffold.sh)
harness_add_script_test(ship.wrap wrap.sh "${CMAKE_C_COMPILER}")
harness_add_script_test(ship.manual manual.sh)

if(TARGET harness_cuda)
  harness_add_script_test(ship.scaffold_cuda scaffold_cuda.sh "${CMAKE_CUDA_COMPILER}")
endif()

harness_add_script_test(ship.install install.sh "${CMAKE_C_COMPILER}")
harness_add_script_test(ship.clone clone.sh "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}"
                        "-DINIH_LIBRARY=${INIH_LIBRARY}" "-DINIH_INCLUDE_DIR=${INIH_INCLUDE_DIR}"
                        "-DCSV_LIBRARY=${CSV_LIBRARY}" "-DCSV_INCLUDE_DIR=${CSV_INCLUDE_DIR}")
set_tests_properties(ship.install ship.clone PROPERTIES LABELS install)
