/* What `--dry-run` prints: each section's variants and cases, and the totals. */
#ifndef HARNESS_CLI_DRY_RUN_H
#define HARNESS_CLI_DRY_RUN_H

#include "run/run.h"

void dry_run_print(const struct plan *plan, struct shard shard);

#endif
