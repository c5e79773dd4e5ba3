/* How many threads a task gets, and how it is cut into tiles. */
#ifndef CPU_TUNING_H
#define CPU_TUNING_H

#include "plan.h"

/* Up to this many threads are bound by their instructions more than by the memory's bandwidth, and
 * lose by stealing cached tiles from each other. */
enum { FEW_THREADS = 4 };

/* Whether arrays of this size in all are too large to stay in the cache between calls. */
bool tuning_exceeds_cache(size_t bytes);

/* How many threads are worth using to read and write this many bytes. */
size_t tuning_threads_for(size_t bytes);

/* Fills in the threads and tiles of a plan that has its shape and kernels. */
void tuning_choose_tiles(task_plan *plan, const harness_task *task);

#endif
