add_library(experiment_fixtures STATIC catalog.c scratch.c)
target_link_libraries(experiment_fixtures PUBLIC harness_experiment)

foreach(name syntax plan shapes generate text_input text_tables binary_input)
  harness_add_unit_test(${name} experiment_fixtures)
endforeach()

foreach(script bad_input data_files shaped_runs)
  harness_add_script_test(experiment.${script} ${script}.sh)
endforeach()
foreach(backend cpu_openmp cuda cpu_vendor:serial)
  string(REGEX REPLACE ":.*" "" name ${backend})
  harness_add_script_test(experiment.numpy_agrees.${name} numpy_agrees.sh ${backend})
endforeach()

# The fuzzers share the fixtures.
add_subdirectory(../fuzz ../fuzz)
