#include "tuning.h"

#include "cpu_model.h"

#include <omp.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    THREAD_BYTES = 16 << 10,        /* the least work for each thread */
    LEAST_OFFLOAD_BYTES = 96 << 10, /* the least work for all but the calling thread together */
    TILE_BYTES = 128 << 10, /* a scan of memory needs three tiles of input in a core's own cache */
    CACHED_TILE_BYTES = 512 << 10, /* otherwise fewer tiles are better: each costs a microsecond */
    RAGGED_TILE_BYTES = 384 << 10, /* on Zen 5: larger tiles need fewer searches of the offsets */
    MOST_TILES = 32, /* per thread, outside a scan: enough for all to finish together */
    CORE_CACHE_BYTES = 1 << 20,
    USUAL_CACHE_BYTES = 32 << 20, /* the shared cache, where the system does not say */
    MOST_CACHE_BYTES = 64 << 20,  /* a larger one is shared with other jobs, and hardly faster */
    LEAST_STRIP_BYTES = 128,      /* of input: a pair of cache lines */
    TALL_STRIP_BYTES = 512,       /* the same, for a cached scan that could be cut into pieces */
    BLOCK_STRIP_BYTES = 1 << 10,  /* the same, for a cached scan with a block for each thread */
    LEAST_PIECE_ROWS = 16,        /* or the carry would be as much work as the piece */
    JOINED_PIECE_ROWS = 32, /* times the threads, so that joining is a small part of the time */
    RAGGED_LINE_WORK = 12,  /* a ragged line costs about as much as this many elements */
    TILE_GRAIN = 256 /* tiles start a multiple of this many elements in, so all are aligned alike */
};

bool tuning_exceeds_cache(size_t bytes)
{
    long cache_bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
    cache_bytes = cache_bytes > 0 ? MIN(cache_bytes, MOST_CACHE_BYTES) : USUAL_CACHE_BYTES;
    return bytes > (size_t)cache_bytes / 2; /* other cores and programs use it too */
}

static size_t most_threads_for(size_t bytes)
{
    size_t allowed = (size_t)MIN(omp_get_max_threads(), omp_get_thread_limit());
    return MAX(1, MIN(bytes / THREAD_BYTES, allowed));
}

size_t tuning_threads_for(size_t bytes)
{
    size_t threads = most_threads_for(bytes);
    return bytes - bytes / threads >= LEAST_OFFLOAD_BYTES ? threads : 1;
}

static size_t choose_threads(const task_plan *plan, const harness_task *task, size_t bytes)
{
    int64_t asked = task->params[HOST_PARAM_THREADS];
    if (asked != HARNESS_AUTO)
        return (size_t)asked;
    const kernel_type *type = plan->type;
    bool is_widened = type->element_bytes < type->lane_bytes;
    bool is_plain = task->op != HARNESS_AFFINE && plan_is_flat(plan);
    /* The others take about twice as long for each byte as a flat sum. */
    size_t work = is_plain && !is_widened ? bytes : 2 * bytes;
    size_t usual = tuning_threads_for(work), most = most_threads_for(work);
    if (usual > 1 || most < FEW_THREADS)
        return usual;
    /* The array is just too small for the usual rule. Threads would shorten its cold time, but
     * lengthen the warm time of the quickest tasks, so those get fewer threads, or one. */
    if (!is_plain)
        return most;
    if (task->primitive == HARNESS_SCAN)
        return type->is_floating ? most : 1;
    bool is_float_sum = type->is_floating && !is_widened && task->op == HARNESS_SUM;
    return task->primitive == HARNESS_SAXPY || is_float_sum ? most / 2 : 1;
}

/* Returns whether each tile is whole rows. */
static bool tile_lines(task_plan *plan, size_t n, size_t tiles)
{
    const task_shape *shape = &plan->shape;
    plan->line_work = shape->is_ragged ? RAGGED_LINE_WORK : shape->length == 0;
    size_t work = MAX(n + shape->outer * plan->line_work, 1), even = howmany(work, tiles);
    plan->tile_work = roundup(even, TILE_GRAIN);
    /* Tiles of whole rows need nothing from each other. Take them if they are nearly as even. */
    bool has_rows = shape->outer > 1 && plan->line_work == 0;
    size_t whole_rows = has_rows ? roundup(MAX(even, TILE_GRAIN), shape->length) : SIZE_MAX;
    bool are_whole = whole_rows <= plan->tile_work + plan->tile_work / 32;
    if (are_whole)
        plan->tile_work = whole_rows;
    plan->tile_count = howmany(work, plan->tile_work);
    return are_whole;
}

/* Whether threads that get whole panels would be busy for four fifths of the time or more. */
static bool is_balanced(size_t panels, size_t threads)
{
    return 5 * panels >= 4 * roundup(panels, threads);
}

/* Takes the fewest strips that keep the threads busy. If panels must be cut into pieces instead, it
 * takes the fewest whose summaries fit in the first-level cache, and returns false. */
static bool choose_strips(task_plan *plan, bool scans, size_t threads)
{
    const task_shape *shape = &plan->shape;
    const kernel_type *type = plan->type;
    column_tiling *tiling = &plan->columns;
    tiling->grain = MAX(type->lanes, CACHE_LINE_BYTES / type->result_bytes);
    size_t grains = MAX(shape->inner / tiling->grain, 1);
    size_t fewest = MAX(howmany(grains, MOST_STRIP_BYTES / type->lane_bytes / tiling->grain), 1);

    /* Pieces read memory in order, which is quicker than any strips, but their summaries must be
     * joined. A scan also reads each piece twice. */
    size_t piece_rows = (scans ? JOINED_PIECE_ROWS / 4 : JOINED_PIECE_ROWS) * threads;
    bool is_tall = shape->outer * shape->length >= piece_rows * threads;
    /* Threads that write narrow strips side by side take lines of the cache from each other. That
     * costs more than sharing out whole blocks unevenly. */
    bool prefers_whole_blocks = scans && !plan->uncached && shape->outer >= threads;
    size_t least_bytes = prefers_whole_blocks       ? BLOCK_STRIP_BYTES
                         : !is_tall                 ? LEAST_STRIP_BYTES
                         : scans && !plan->uncached ? TALL_STRIP_BYTES
                         : scans                    ? MOST_STRIP_BYTES / 2
                                                    : MOST_STRIP_BYTES;
    size_t most = MIN(shape->inner * plan->operand_bytes / least_bytes, grains);
    tiling->strips = fewest;
    while (tiling->strips < most && !is_balanced(shape->outer * tiling->strips, threads))
        tiling->strips++;
    bool suffices =
        is_balanced(shape->outer * tiling->strips, threads) || shape->length <= LEAST_PIECE_ROWS;
    if (!suffices)
        tiling->strips = fewest;
    tiling->strip_vectors = (howmany(grains, tiling->strips) + 1) * tiling->grain / type->lanes;
    return suffices || prefers_whole_blocks;
}

/* `free_tiles` is how many to aim for if they are independent, and `scan_tiles` if not. */
static void tile_columns(task_plan *plan, bool scans, size_t threads, size_t free_tiles,
                         size_t scan_tiles)
{
    const task_shape *shape = &plan->shape;
    column_tiling *tiling = &plan->columns;
    bool are_whole = choose_strips(plan, scans, threads);
    size_t panels = MAX(shape->outer * tiling->strips, 1);
    if (are_whole) {
        tiling->pieces = 1;
        plan->tile_count = MIN(panels, free_tiles);
        return;
    }
    size_t pieces =
        scans ? howmany(scan_tiles, panels)
              : MIN(howmany(free_tiles, panels), shape->length / (JOINED_PIECE_ROWS * threads));
    pieces = MAX(pieces, 2);
    while (panels * pieces % threads != 0)
        pieces++;
    tiling->piece_rows = MAX(howmany(shape->length, pieces), LEAST_PIECE_ROWS);
    tiling->pieces = howmany(shape->length, tiling->piece_rows);
    tiling->carry_count = scans ? panels : panels * tiling->pieces;
    plan->tile_count = MIN(panels * tiling->pieces, scans ? SIZE_MAX : free_tiles);
}

static size_t scan_tile_bytes(const task_plan *plan)
{
    if (!plan->uncached)
        return CACHED_TILE_BYTES;
    return plan->shape.is_ragged && cpu_has_fast_shared_cache() ? RAGGED_TILE_BYTES : TILE_BYTES;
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

    size_t threads = choose_threads(plan, task, bytes);
    threads = MAX(threads, 1);
    bool exceeds_core_caches = bytes > threads * CORE_CACHE_BYTES;
    plan->steals_tiles =
        threads > 1 && exceeds_core_caches && (plan->uncached || threads > FEW_THREADS);
    plan->prefetches = scans && !cpu_has_fast_shared_cache() ? exceeds_core_caches : plan->uncached;

    size_t free_tiles =
        threads * (plan->steals_tiles ? MIN(bytes / threads / TILE_BYTES, MOST_TILES) : 1);
    size_t scan_tiles = roundup(howmany(MAX(in_bytes, 1), scan_tile_bytes(plan)), threads);
    if (shape->inner > 1) {
        tile_columns(plan, scans, threads, free_tiles, scan_tiles);
    } else {
        plan->has_whole_rows = tile_lines(plan, task->n, free_tiles);
        if (scans && !plan->has_whole_rows)
            tile_lines(plan, task->n, scan_tiles);
    }
    plan->threads = MIN(threads, plan->tile_count);
}
