/* How a task is run: which kernels, how many threads, and what tiles. */
#ifndef CPU_PLAN_H
#define CPU_PLAN_H

#include "thread_pool.h"

/* A run of tiles that any thread may claim from the front. */
typedef struct tile_queue {
    alignas(SHARED_LINE_BYTES) _Atomic ptrdiff_t left; /* none if 0 or less */
} tile_queue;

typedef struct task_plan {
    const kernel_type *type;
    const kernel_operator *op;
    thread_pool *pool; /* NULL for one thread */
    size_t threads;
    bool exceeds_core_caches; /* the arrays are too large for the cores' own caches */
    bool uncached;            /* they are too large for any cache */
    bool steals_tiles;        /* outside a scan, idle threads take tiles from slower ones */
    size_t operand_bytes;     /* input per element of `n` */
    size_t tile_length;       /* in elements of `n`; the last tile may be shorter */
    size_t tile_count;        /* one per thread, except in a scan or if `steals_tiles` */
    /* With a pool only. */
    tile_queue *queues;   /* one per thread */
    summary_slot slots[]; /* one per tile */
} task_plan;

const kernel_set *plan_kernels(host_isa isa);

/* Whether arrays of this size in all are too large to stay in the cache between calls. */
bool plan_exceeds_cache(size_t bytes);

/* How many threads are worth using to read and write this many bytes. */
size_t plan_threads_for(size_t bytes);

/* The `prepare` and `finish` slots. */
harness_status plan_prepare(harness_context *context, harness_task *task);
void plan_finish(harness_context *context, harness_task *task);

#endif
