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
    LEAST_STRIP_BYTES = 128,      /* of input: a pair of cache lines */
    TALL_STRIP_BYTES = 512,       /* the same, for a cached scan that could be cut into pieces */
    BLOCK_STRIP_BYTES = 1 << 10,  /* the same, for a cached scan with a block for each thread */
    LEAST_PIECE_ROWS = 16,        /* or the carry would be as much work as the piece */
    JOINED_PIECE_ROWS = 32, /* times the threads, so that joining is a small part of the time */
    RAGGED_LINE_WORK = 12,  /* a ragged line costs about as much as this many elements */
    WIDE_ROW_VECTORS = 16,  /* from here, a row hides the latency of reloading the summaries */
    /* From these lengths, the kernels for one line are faster than those for many. */
    LONG_SCAN_VECTORS = 24,
    LONG_FOLD_VECTORS = 64,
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

static bool is_amd(void)
{
#ifdef __x86_64__
    return __builtin_cpu_is("amd");
#else
    return false;
#endif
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

/* How the kernels for wide columns go through memory. No choice here changes a result. */
static void choose_sweeps(task_plan *plan, bool scans)
{
    const task_shape *shape = &plan->shape;
    column_tiling *tiling = &plan->columns;
    size_t width = shape->inner / tiling->strips, vectors = howmany(width, plan->type->lanes);
    bool is_one_group = vectors <= KERNEL_GROUP_VECTORS;
    bool is_very_wide = width * plan->operand_bytes >= KERNEL_AHEAD_BYTES;
    /* Only loads in order get the whole bandwidth of AMD's second-level cache. On Intel cores,
     * storing the summaries after every row costs more than that gains. */
    bool repays_setup =
        scans ? vectors >= 6 && shape->length > 3 : vectors >= 12 && shape->length > 8;
    tiling->by_rows =
        is_amd() && !plan->uncached && repays_setup && (tiling->strips == 1 || is_very_wide);
    tiling->sweep_rows = KERNEL_CHAIN_STEPS;
    if (!plan->uncached)
        return;
    if (is_very_wide && !scans) {
        tiling->sweep_rows = 8; /* Hardware prefetchers do best by themselves on these. */
        return;
    }
    if (!is_one_group)
        tiling->sweep_rows = vectors < WIDE_ROW_VECTORS ? 16 : is_amd() ? 1 : 4;
    size_t rows_ahead = MAX(is_one_group ? 1 : tiling->sweep_rows,
                            KERNEL_AHEAD_BYTES / (width * plan->operand_bytes));
    bool is_in_order = tiling->strips == 1 && tiling->sweep_rows == 1 && !shape->reverse;
    tiling->prefetch = is_in_order
                           ? plan->prefetch
                           : (ptrdiff_t)(rows_ahead * shape->inner) * (shape->reverse ? -1 : 1);
}

/* Whole rows, so that a block's results lie in one chunk. Whole blocks too if they fit, so that
 * every chunk has the same masks. */
static size_t chunk_length(const task_plan *plan)
{
    const task_shape *shape = &plan->shape;
    size_t lanes = plan->type->lanes;
    size_t period = shape->is_ragged ? 1 : MAX(shape->length * shape->inner, 1);
    size_t period_vectors = period / MIN(period & -period, lanes); /* until blocks line up again */
    size_t grain = period_vectors <= KERNEL_CHAIN_STEPS ? period_vectors : shape->inner;
    return KERNEL_CHAIN_STEPS / MAX(grain, 1) * grain * lanes;
}

/* Which kernels take rows and ragged lines. */
static void choose_line_kernels(task_plan *plan, const harness_task *task)
{
    const task_shape *shape = &plan->shape;
    size_t lanes = plan->type->lanes, mean_length = task->n / MAX(shape->outer, 1);
    /* Without mask registers, or with NaN to keep, a segmented scan costs twice as much. */
    bool keeps_nan =
        plan->type->is_floating && (task->op == HARNESS_MIN || task->op == HARNESS_MAX);
    bool masks_are_cheap = lanes * plan->type->lane_bytes == sizeof(kernel_vector) && !keeps_nan;
    size_t long_vectors = LONG_FOLD_VECTORS;
    if (task->primitive == HARNESS_SCAN)
        long_vectors = plan->uncached && masks_are_cheap ? KERNEL_CHAIN_STEPS : LONG_SCAN_VECTORS;
    else if (task->op == HARNESS_AFFINE)
        long_vectors = shape->is_ragged ? LONG_SCAN_VECTORS : LONG_SCAN_VECTORS / 2;
    /* The kernels for one line take bytes four times as quickly. */
    plan->long_length = long_vectors * lanes / (plan->op == plan->flat ? 1 : 4);
    /* So many lengths that the core cannot learn them, and many of them over a vector. */
    plan->loads_four = shape->is_ragged && plan->uncached && 2 * mean_length >= 3 * lanes;

    /* Line by line, part of each line's last vector is wasted. */
    size_t least_quarters = masks_are_cheap ? 3 : 2;
    bool fills_vectors = shape->is_ragged
                             ? mean_length >= (masks_are_cheap ? 2 : 1) * lanes
                             : 4 * shape->length > least_quarters * roundup(shape->length, lanes);
    plan->scans_line_by_line = (fills_vectors && !plan->uncached) ||
                               (!shape->is_ragged && shape->length >= plan->long_length);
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
    plan->exceeds_core_caches = bytes > threads * CORE_CACHE_BYTES;
    plan->steals_tiles =
        threads > 1 && plan->exceeds_core_caches && (plan->uncached || threads > FEW_THREADS);

    size_t free_tiles =
        threads * (plan->steals_tiles ? MIN(bytes / threads / TILE_BYTES, MOST_TILES) : 1);
    size_t scan_tiles = roundup(
        howmany(MAX(in_bytes, 1), plan->uncached ? TILE_BYTES : CACHED_TILE_BYTES), threads);
    if (shape->inner > 1) {
        tile_columns(plan, scans, threads, free_tiles, scan_tiles);
    } else {
        plan->has_whole_rows = tile_lines(plan, task->n, free_tiles);
        if (scans && !plan->has_whole_rows)
            tile_lines(plan, task->n, scan_tiles);
    }
    plan->threads = MIN(threads, plan->tile_count);

    if (is_flat) {
        plan->scans_line_by_line = true;
    } else if (plan_has_narrow_columns(plan)) {
        plan->chunk_length = chunk_length(plan);
        if (shape->inner == 1)
            choose_line_kernels(plan, task);
    } else {
        choose_sweeps(plan, scans);
    }
}
