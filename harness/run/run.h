/* Runs a plan's cases, and writes each to the run's folder as it ends. */
#ifndef HARNESS_RUN_RUN_H
#define HARNESS_RUN_RUN_H

#include "experiment/plan.h"
#include "pool/pool.h"
#include "results/folder.h"

struct shard {
    unsigned number, count; /* from 1 */
};

/* `index` is a case's place in the plan, from 0. */
bool run_shard_has(struct shard shard, size_t index);

/* Fails if some case has too many rows to keep track of in the memory that is free. */
bool run_fits_in_memory(const struct plan *plan, struct error *error);

/* Runs the shard's cases that the folder lacks. After a signal it drops the case in hand and
 * returns true. It fails only if the folder cannot take the results. */
bool run_plan(const struct plan *plan, struct shard shard, struct pool *pool, struct folder *folder,
              bool show_progress, struct error *error);

#endif
