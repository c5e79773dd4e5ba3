#include "tuning.h"

#include <omp.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    THREAD_BYTES = 16 << 10,        /* the least work for each thread */
    LEAST_OFFLOAD_BYTES = 96 << 10, /* the least work for all but the calling thread together */
    TILE_BYTES = 128 << 10, /* a scan of memory needs three tiles of input in a core's own cache */
    CACHED_TILE_BYTES = 512 << 10, /* otherwise fewer tiles are better: each costs a microsecond */
    MOST_TILES = 32, /* per thread, outside a scan: enough for all to finish together */
    FEW_THREADS = 4, /* with more, stealing from a slow thread is worth moving cached data */
    CORE_CACHE_BYTES = 1 << 20,
    USUAL_CACHE_BYTES = 32 << 20, /* the shared cache, where the system does not say */
    MOST_CACHE_BYTES = 64 << 20,  /* a larger one is shared with other jobs, and hardly faster */
    LEAST_STRIP_BYTES = 512,      /* of input; narrower strips waste the memory's bandwidth */
    LEAST_PIECE_ROWS = 16,        /* or the carry would be as much work as the piece */
    RAGGED_LINE_WORK = 12,        /* a ragged line costs about as much as this many elements */
    CACHED_STRIP_BYTES = 4096,    /* in lanes; the summaries then stay in the first-level cache */
    WIDE_ROW_VECTORS = 16, /* from here, a row hides the latency of reloading the summaries */
    /* From these lengths, the kernels for one line are faster than those for short lines. */
    LONG_CACHED_ROW = 96,      /* elements, instead of the segmented scan */
    LONG_SEGMENT_VECTORS = 24, /* the same, if ragged or written with non-temporal stores */
    LONG_FOLD_VECTORS = 32,    /* instead of the tree */
    TILE_GRAIN = 256 /* tiles start a multiple of this many elements in, so all are aligned alike */
};

bool tuning_exceeds_cache(size_t bytes)
{
    long cache_bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
    cache_bytes = cache_bytes > 0 ? MIN(cache_bytes, MOST_CACHE_BYTES) : USUAL_CACHE_BYTES;
    return bytes > (size_t)cache_bytes / 2; /* other cores and programs use it too */
}

size_t tuning_threads_for(size_t bytes)
{
    size_t allowed = (size_t)MIN(omp_get_max_threads(), omp_get_thread_limit());
    size_t threads = MAX(1, MIN(bytes / THREAD_BYTES, allowed));
    return bytes - bytes / threads >= LEAST_OFFLOAD_BYTES ? threads : 1;
}

static void tile_lines(task_plan *plan, size_t n, size_t tiles)
{
    const task_shape *shape = &plan->shape;
    plan->line_work = shape->is_ragged ? RAGGED_LINE_WORK : shape->length == 0;
    size_t work = MAX(n + shape->outer * plan->line_work, 1), even = howmany(work, tiles);
    plan->tile_work = roundup(even, TILE_GRAIN);
    /* Tiles of whole rows need nothing from each other. Take them if they are nearly as even. */
    if (shape->outer > 1 && plan->line_work == 0) {
        size_t whole_rows = roundup(MAX(even, TILE_GRAIN), shape->length);
        if (whole_rows <= plan->tile_work + plan->tile_work / 32)
            plan->tile_work = whole_rows;
    }
    plan->tile_count = howmany(work, plan->tile_work);
}

/* Whether threads that get whole panels would be busy for four fifths of the time or more. */
static bool is_balanced(size_t panels, size_t threads)
{
    return 5 * panels >= 4 * roundup(panels, threads);
}

/* `free_tiles` is how many to aim for if they are independent, and `ordered_tiles` if not. */
static void tile_columns(task_plan *plan, size_t threads, size_t free_tiles, size_t ordered_tiles)
{
    const task_shape *shape = &plan->shape;
    const kernel_type *type = plan->type;
    column_tiling *tiling = &plan->columns;
    tiling->grain = MAX(type->lanes, CACHE_LINE_BYTES / type->result_bytes);
    size_t grains = MAX(shape->inner / tiling->grain, 1);
    size_t strip_bytes = plan->uncached ? MOST_STRIP_BYTES : CACHED_STRIP_BYTES;
    size_t fewest = howmany(grains, strip_bytes / type->lane_bytes / tiling->grain);
    size_t most = MAX(fewest, shape->inner * plan->operand_bytes / LEAST_STRIP_BYTES);
    tiling->strips = fewest;
    while (tiling->strips < most && !is_balanced(shape->outer * tiling->strips, threads))
        tiling->strips++;
    if (is_balanced(shape->outer * tiling->strips, threads) || shape->length <= LEAST_PIECE_ROWS) {
        tiling->pieces = 1;
        plan->tile_count = MIN(shape->outer * tiling->strips, free_tiles);
        return;
    }
    tiling->strips = fewest;
    size_t panels = MAX(shape->outer * fewest, 1), pieces = MAX(howmany(ordered_tiles, panels), 2);
    while (panels * pieces % threads != 0)
        pieces++;
    tiling->piece_rows = MAX(howmany(shape->length, pieces), LEAST_PIECE_ROWS);
    tiling->pieces = howmany(shape->length, tiling->piece_rows);
    plan->tile_count = panels * tiling->pieces;
}

static size_t long_length(const task_plan *plan, bool uses_segmented_scan)
{
    size_t lanes = plan->type->lanes;
    if (!uses_segmented_scan)
        return LONG_FOLD_VECTORS * MAX(lanes, KERNEL_MOST_LANES / 2);
    if (plan->shape.is_ragged || plan->uncached)
        return MAX(LONG_SEGMENT_VECTORS * lanes, LONG_CACHED_ROW);
    return LONG_CACHED_ROW;
}

void tuning_choose_tiles(task_plan *plan, const harness_task *task)
{
    const task_shape *shape = &plan->shape;
    bool scans = task->primitive == HARNESS_SCAN, is_affine = task->op == HARNESS_AFFINE;
    bool is_flat = plan_is_flat(plan);
    size_t in_bytes = task->n * plan->type->element_bytes * (is_affine ? 2 : 1) +
                      (shape->is_ragged ? shape->outer * sizeof(int64_t) : 0);
    size_t results = scans || task->primitive == HARNESS_SAXPY ? task->n
                     : is_flat                                 ? 0
                                                               : shape->outer * shape->inner;
    size_t bytes = in_bytes + results * plan->type->result_bytes;
    plan->uncached = tuning_exceeds_cache(bytes);
    plan->long_length = is_flat ? 0 : long_length(plan, scans || is_affine);

    int64_t asked = task->params[HOST_PARAM_THREADS];
    /* These take about twice as long for each byte as a flat sum. */
    bool is_costly = plan->type->element_bytes < plan->type->lane_bytes || is_affine || !is_flat;
    size_t threads = asked == HARNESS_AUTO ? tuning_threads_for(is_costly ? 2 * bytes : bytes)
                                           : (size_t)MAX(asked, 1);
    plan->exceeds_core_caches = bytes > threads * CORE_CACHE_BYTES;
    plan->steals_tiles =
        threads > 1 && plan->exceeds_core_caches && (plan->uncached || threads > FEW_THREADS);

    size_t free_tiles =
        threads * (plan->steals_tiles ? MIN(bytes / threads / TILE_BYTES, MOST_TILES) : 1);
    size_t scan_tiles = roundup(
        howmany(MAX(in_bytes, 1), plan->uncached ? TILE_BYTES : CACHED_TILE_BYTES), threads);
    if (shape->inner > 1)
        tile_columns(plan, threads, free_tiles, scans ? scan_tiles : free_tiles);
    else
        tile_lines(plan, task->n, scans ? scan_tiles : free_tiles);
    /* Hardware prefetchers do best on one stream of addresses. */
    plan->columns.by_single_rows = plan->exceeds_core_caches && plan->columns.strips == 1 &&
                                   shape->inner >= WIDE_ROW_VECTORS * plan->type->lanes;
    plan->threads = MIN(threads, plan->tile_count);
}
