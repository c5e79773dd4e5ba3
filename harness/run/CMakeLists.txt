harness_add_stage(run
  SOURCES case.c devices.c facts.c progress.c rounds.c rows.c run.c speedup.c
  LINKS harness_experiment harness_results harness_stats harness_validate)
