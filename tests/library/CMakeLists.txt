find_package(Threads REQUIRED)
harness_add_unit_test(library harness_primitives Threads::Threads)
set_tests_properties(unit.library PROPERTIES ENVIRONMENT OMP_NUM_THREADS=4 TIMEOUT 300)

# Neither Python nor a plain program can load a library that needs the sanitizers' runtime.
if(NOT HARNESS_SANITIZE)
  harness_add_script_test(library.linking linking.sh "${CMAKE_C_COMPILER}")
  harness_add_script_test(library.examples examples.sh)
  foreach(arrays numpy torch_cpu torch cupy)
    harness_add_script_test(library.${arrays} python.sh ${arrays})
  endforeach()
endif()
