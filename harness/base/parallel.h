/* Threads for the harness's own bulk work. They end with each call, so none is left to disturb a
 * measurement, and no OpenMP runtime enters a process unless a plugin brings it. */
#ifndef HARNESS_BASE_PARALLEL_H
#define HARNESS_BASE_PARALLEL_H

#include <stdint.h>

typedef void parallel_fn(void *argument, uint64_t begin, uint64_t end);

/* Calls `body` on contiguous shares of [0, count), one per thread. Shares start at multiples of
 * `grain`, which should be worth about 100 microseconds. Share k runs on the k-th allowed CPU, so
 * pages that are first touched here lie where a statically scheduled loop will want them. */
void parallel_for(uint64_t count, uint64_t grain, parallel_fn *body, void *argument);

/* The same without waiting: the caller may do other work until parallel_finish. */
struct thread_group *parallel_start(uint64_t count, uint64_t grain, parallel_fn *body,
                                    void *argument);
void parallel_finish(struct thread_group *threads);

#endif
