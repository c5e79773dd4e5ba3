harness_add_stage(stats SOURCES paired.c series.c stats.c stopping.c LINKS harness_base)
