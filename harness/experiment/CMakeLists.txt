harness_add_stage(experiment
  SOURCES cases.c entry.c experiment.c ini_file.c keys.c list.c numbers.c param_values.c params.c
          plan.c resolved.c setting.c sizes.c values.c variants.c
  LINKS harness_input harness::inih)
