harness_add_stage(check
  SOURCES check.c checked.c reproduce.c segments.c shrink.c suite.c suite_builder.c suite_features.c suite_huge.c test.c
  LINKS harness_input harness_results harness_validate)
