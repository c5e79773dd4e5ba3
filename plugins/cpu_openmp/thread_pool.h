/* OpenMP threads that stay inside one parallel region from call to call.
 *
 * Opening a region costs two barriers and their system calls, which take as long as summing a
 * megabyte. A pool instead learns of a call by spinning on one cache line, and each thread reports
 * its result in a cache line of its own. */
#ifndef CPU_THREAD_POOL_H
#define CPU_THREAD_POOL_H

#include "kernels.h"

#include <stdalign.h>
#include <stdatomic.h>

/* Cores fetch cache lines in pairs. Data that one thread writes and others read are aligned to a
 * pair, to avoid false sharing. */
#define SHARED_LINE_BYTES 128

typedef struct thread_pool thread_pool;

#define NO_LINE SIZE_MAX

/* A tile's parts of the lines that it shares with other tiles. */
typedef struct tile_summaries {
    kernel_summary open;    /* of the line that goes on past the tile */
    kernel_summary closing; /* of `closed_line` */
    size_t closed_line;     /* a line that began earlier and ends in the tile, or NO_LINE */
} tile_summaries;

/* Where one thread publishes summaries to the others. It starts as zeros, and need not be cleared
 * between calls. */
typedef struct summary_slot {
    alignas(SHARED_LINE_BYTES) tile_summaries summaries;
    _Atomic uint64_t call; /* the call that the summaries belong to */
} summary_slot;

/* The part of a task for one thread, or for one tile. The caller is thread 0, and `call` is never 0
 * or repeated. Work that has no summaries leaves `out` alone. */
typedef void thread_pool_work(const harness_task *task, size_t number, uint64_t call,
                              tile_summaries *out);

/* `threads` includes the caller. Returns NULL if the system or OpenMP grants fewer. */
thread_pool *thread_pool_start(size_t threads);

/* Ends the threads and frees the pool. */
void thread_pool_stop(thread_pool *pool);

/* Later calls give work to the first `threads` threads only. At first they give it to all. */
void thread_pool_use(thread_pool *pool, size_t threads);

/* Idle threads then spin for a fraction of a millisecond, as suits a program with other work. */
void thread_pool_sleep_early(thread_pool *pool);

/* Runs `work` on each thread and waits. Returns their results, valid until the next call. */
const summary_slot *thread_pool_run(thread_pool *pool, thread_pool_work *work,
                                    const harness_task *task);

/* Publishes the slot, and all that this thread has written before, to threads that wait for it. */
void thread_pool_post(summary_slot *slot, uint64_t call);

/* Returns once each of `count` slots has been posted in this call. */
void thread_pool_wait(const thread_pool *pool, const summary_slot *slots, size_t count,
                      uint64_t call);

#endif
