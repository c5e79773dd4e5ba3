harness_add_unit_test(model harness_model)
harness_add_unit_test(stats harness_stats)
harness_add_unit_test(reference cpu_reference)
harness_add_unit_test(probe harness_validate)

add_library(pretend MODULE pretend.c)
target_link_libraries(pretend PRIVATE harness_base)

foreach(script first_sweep figures modes memory stopping command_line)
  harness_add_script_test(run.${script} ${script}.sh $<TARGET_FILE:pretend>)
endforeach()
harness_add_script_test(gpu.modes gpu_modes.sh)
harness_add_script_test(helpers helpers.sh)
