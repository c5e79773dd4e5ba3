harness_add_stage(check
  SOURCES check.c checked.c reproduce.c shrink.c suite.c test.c
  LINKS harness_input harness_results harness_validate)
