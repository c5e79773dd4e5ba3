/* How a task is run: which kernels, how many threads, and what tiles. */
#ifndef CPU_PLAN_H
#define CPU_PLAN_H

#include "thread_pool.h"

/* A run of tiles that any thread may claim from the front. */
typedef struct tile_queue {
    alignas(SHARED_LINE_BYTES) _Atomic ptrdiff_t left; /* none if 0 or less */
} tile_queue;

/* The task's shape, with the fields that an older caller lacks filled in. The array is `outer`
 * blocks of `length` rows of `inner` columns. If `inner` is 1, a block is a line. */
typedef struct task_shape {
    size_t outer, length, inner; /* `length` is unused if ragged */
    bool is_ragged, is_split;
    bool reverse; /* false for a fold whose operator is commutative */
} task_shape;

/* Columns are cut into strips of adjacent ones. A panel is one strip of one block. */
typedef struct column_tiling {
    size_t strips;        /* per block */
    size_t grain;         /* strips start at multiples of this many columns */
    size_t strip_vectors; /* no strip has more */
    size_t pieces;        /* per panel */
    size_t piece_rows;    /* the last piece may be shorter */
    size_t carry_count;   /* a fold's pieces, or a scan's panels; 0 if panels are not cut */
    /* For wide columns, as in kernel_columns_job. */
    size_t sweep_rows;
    ptrdiff_t prefetch;
    bool by_rows;
} column_tiling;

enum {
    MOST_STRIP_BYTES = 16 << 10, /* in lanes; the last strip of a block may be a grain wider */
    STRIP_SUMMARIES = MOST_STRIP_BYTES / sizeof(kernel_vector) + 4 /* holds the widest strip's */
};

typedef struct task_plan {
    const kernel_operator *flat; /* the kernels for one line */
    bool is_one_call;            /* one plain line on one thread: a kernel does the whole task */
    bool uncached;               /* the arrays are too large for any cache */
    bool prefetches;             /* the first read of the input is prefetched */
    bool streams;                /* a scan uses non-temporal stores, unless it is in place */
    bool steals_tiles;           /* idle threads take tiles from slower ones, where order is free */
    thread_pool *pool;           /* NULL for one thread */
    size_t threads, tile_count;

    const kernel_set *kernels;
    const kernel_type *type;   /* for shapes; only for bytes may it differ from that of `flat` */
    const kernel_operator *op; /* of `type` */
    size_t operand_bytes;      /* in `in`, per element of `n` */
    ptrdiff_t prefetch;        /* KERNEL_AHEAD_BYTES in operands; negative in reverse */
    task_shape shape;

    /* If `inner` is 1, each tile but the last has `tile_work` units of work. An element is one
     * unit, and a line `line_work` more. */
    size_t tile_work, line_work;
    size_t long_length;      /* lines of this length or more go through `flat`, one at a time */
    size_t chunk_length;     /* of each call of the segmented scan */
    bool has_whole_rows;     /* no line spans two tiles */
    bool scans_line_by_line; /* not through the segmented scan */
    bool loads_four;         /* as in kernel_lines_job */
    column_tiling columns;   /* if `inner` is not 1 */

    kernel_scan_pattern scan_pattern; /* unless the array is one line, or has wide columns */
    kernel_row_pattern row_pattern;   /* if the array is rows that fit a vector */

    /* With a pool only. */
    thread_pool_work *on_tile;      /* what threads that steal do with a tile */
    kernel_lane_summaries *carries; /* `strip_vectors` for each of `carry_count` */
    tile_queue *queues;             /* one per thread */
    summary_slot slots[];           /* one per tile */
} task_plan;

const kernel_set *plan_kernels(host_isa isa);

/* For a task whose instruction set is chosen. A plan for one thread can be run as it is. */
task_plan plan_make(const harness_task *task);

/* A copy of the plan, followed by what its threads share. NULL if there is no memory. */
task_plan *plan_allocate(const task_plan *draft);

/* The `prepare` and `finish` slots. */
harness_status plan_prepare(harness_context *context, harness_task *task);
void plan_finish(harness_context *context, harness_task *task);

static inline bool plan_is_flat(const task_plan *plan)
{
    return plan->shape.outer == 1 && plan->shape.inner == 1 && !plan->shape.is_ragged;
}

/* Whether a vector holds more than one row of the columns. */
static inline bool plan_has_narrow_columns(const task_plan *plan)
{
    return plan->shape.inner < plan->type->lanes;
}

static inline bool plan_has_short_rows(const task_plan *plan)
{
    const task_shape *shape = &plan->shape;
    return !shape->is_ragged && shape->inner == 1 && shape->length <= plan->type->lanes;
}

#endif
