foreach(script answers failures loading records scaffold)
  harness_add_script_test(python.${script} ${script}.sh)
endforeach()
foreach(backend numpy torch_cpu jax_cpu torch cupy jax triton)
  harness_add_script_test(python.rival.${backend} rival.sh ${backend})
endforeach()
foreach(primitive reduce scan)
  harness_add_script_test(python.gpu.${primitive} gpu.sh ${primitive})
endforeach()
harness_add_script_test(python.numba numba.sh)

harness_add_script_test(python.pip pip.sh "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}"
                        "-DINIH_LIBRARY=${INIH_LIBRARY}" "-DINIH_INCLUDE_DIR=${INIH_INCLUDE_DIR}"
                        "-DCSV_LIBRARY=${CSV_LIBRARY}" "-DCSV_INCLUDE_DIR=${CSV_INCLUDE_DIR}")
set_tests_properties(python.pip PROPERTIES LABELS install)
