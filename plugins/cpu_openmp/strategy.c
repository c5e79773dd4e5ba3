#include "strategy.h"

#include "cpu_model.h"
#include "tuning.h"

#include <sys/param.h>

enum {
    WIDE_ROW_VECTORS = 16, /* from here, a row hides the latency of reloading the summaries */
    /* From these lengths, the kernels for one line are faster than those for many. */
    LONG_SCAN_VECTORS = 24,
    LONG_FOLD_VECTORS = 64,
    LONG_SCAN_BYTES = 256 /* for 8-bit types, whose partial vectors are slow */
};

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
        cpu_is_amd() && !plan->uncached && repays_setup && (tiling->strips == 1 || is_very_wide);
    tiling->sweep_rows = KERNEL_CHAIN_STEPS;
    if (!plan->uncached)
        return;
    if (is_very_wide && !scans) {
        tiling->sweep_rows = 8; /* Hardware prefetchers do best by themselves on these. */
        return;
    }
    if (!is_one_group)
        tiling->sweep_rows = vectors < WIDE_ROW_VECTORS ? 16 : cpu_is_amd() ? 1 : 4;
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

/* The mean length of lines from which non-temporal stores repay their stalls. */
static size_t least_streamed_length(const task_plan *plan)
{
    if (plan->shape.is_ragged)
        return 6144;
    if (plan->type->result_bytes == 8)
        return 0;
    bool is_8_bit_on_avx512 =
        plan->type->result_bytes == 1 && plan->type->lanes == KERNEL_MOST_LANES;
    return is_8_bit_on_avx512 ? 512 : 2048;
}

/* Whether to scan an uncached array like a cached one: line by line, with ordinary stores.
 * Non-temporal stores stall at both ends of each line, which only many threads can hide. The
 * segmented scan avoids the stalls, but is quick only if a vector of results fills a cache line. */
static bool scans_as_if_cached(const task_plan *plan, size_t mean_length)
{
    const kernel_type *type = plan->type;
    bool streams_well = type->lanes * type->result_bytes == CACHE_LINE_BYTES;
    return plan->threads <= FEW_THREADS && !streams_well &&
           mean_length >= LONG_SCAN_VECTORS / 2 * type->lanes &&
           mean_length < least_streamed_length(plan);
}

/* Which kernels take rows and ragged lines. */
static void choose_line_kernels(task_plan *plan, const harness_task *task)
{
    const task_shape *shape = &plan->shape;
    size_t lanes = plan->type->lanes, mean_length = task->n / MAX(shape->outer, 1);
    bool is_8_bit = plan->op != plan->flat; /* only these have separate kernels for short lines */
    /* Without mask registers, or with NaN to keep, a segmented scan costs twice as much. */
    bool keeps_nan =
        plan->type->is_floating && (task->op == HARNESS_MIN || task->op == HARNESS_MAX);
    bool masks_are_cheap = lanes * plan->type->lane_bytes == sizeof(kernel_vector) && !keeps_nan;
    if (scans_as_if_cached(plan, mean_length))
        plan->streams = false;
    /* On a few threads, making the masks for rows takes longer than reading the rows. */
    bool masks_are_bottleneck = !shape->is_ragged && plan->threads <= FEW_THREADS && !is_8_bit;
    bool prefers_masks = plan->streams && masks_are_cheap && !masks_are_bottleneck;
    size_t long_vectors = LONG_FOLD_VECTORS;
    if (task->primitive == HARNESS_SCAN)
        long_vectors = prefers_masks ? KERNEL_CHAIN_STEPS : LONG_SCAN_VECTORS;
    else if (task->op == HARNESS_AFFINE)
        long_vectors = shape->is_ragged ? LONG_SCAN_VECTORS : LONG_SCAN_VECTORS / 2;
    /* The kernels for one line take bytes four times as quickly. */
    plan->long_length = long_vectors * lanes / (is_8_bit ? 4 : 1);
    if (is_8_bit && task->primitive == HARNESS_SCAN)
        plan->long_length = MAX(plan->long_length, LONG_SCAN_BYTES);
    /* So many lengths that the core cannot learn them, and many of them over a vector. */
    plan->loads_four = shape->is_ragged && plan->uncached && 2 * mean_length >= 3 * lanes;

    /* Line by line, part of each line's last vector is wasted. */
    size_t least_quarters = masks_are_cheap ? 3 : 2;
    bool fills_vectors = shape->is_ragged
                             ? mean_length >= (masks_are_cheap ? 2 : 1) * lanes
                             : 4 * shape->length > least_quarters * roundup(shape->length, lanes);
    plan->scans_line_by_line = (fills_vectors && !plan->streams) ||
                               (!shape->is_ragged && shape->length >= plan->long_length);
}

void strategy_choose(task_plan *plan, const harness_task *task)
{
    plan->streams = plan->uncached;
    if (plan_is_flat(plan)) {
        plan->scans_line_by_line = true;
    } else if (plan_has_narrow_columns(plan)) {
        plan->chunk_length = chunk_length(plan);
        if (plan->shape.inner == 1)
            choose_line_kernels(plan, task);
    } else {
        choose_sweeps(plan, task->primitive == HARNESS_SCAN);
    }
}
