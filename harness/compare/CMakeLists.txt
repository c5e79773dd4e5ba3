harness_add_stage(compare
  SOURCES compare.c interleaved.c match.c print.c separate.c
  LINKS harness_experiment harness_report harness_stats)
