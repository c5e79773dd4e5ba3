harness_add_unit_test(folder harness_results experiment_fixtures)
harness_add_unit_test(format harness_report)

foreach(script answer compare contents gate limits names plots rebuild saved_v1 scripts_run shapes shards single)
  harness_add_script_test(report.${script} ${script}.sh $<TARGET_FILE:pretend>)
endforeach()
