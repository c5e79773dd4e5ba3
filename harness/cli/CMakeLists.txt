harness_add_stage(
    cli SOURCES check.c commands.c compare.c dry_run.c list.c new_backend.c plot.c report.c run.c LINKS
        harness_check harness_compare harness_report harness_run harness_scaffold)
