/* The operators, lane by lane. `op` is a constant wherever these are inlined. */
#ifndef CPU_SIMD_OPERATOR_H
#define CPU_SIMD_OPERATOR_H

#include "extreme.h"

/* One operand per lane. For affine it is the map s -> scale * s + value. The other operators do not
 * use `scale`, so the compiler drops it. */
typedef struct operands {
    vector value, scale;
} operands;

INLINE size_t elements_per_operand(harness_op op)
{
    return op == HARNESS_AFFINE ? 2 : 1;
}

INLINE operands identity(harness_op op)
{
    scalar value = op == HARNESS_MIN ? (scalar)HIGHEST : op == HARNESS_MAX ? (scalar)LOWEST : 0;
    return (operands){vector_of(value), vector_of(1)};
}

INLINE operands combine(harness_op op, operands earlier, operands later)
{
    if (op == HARNESS_AFFINE)
        return (operands){vector_multiply_add(later.scale, earlier.value, later.value),
                          vector_multiply(later.scale, earlier.scale)};
    if (op == HARNESS_SUM)
        earlier.value += later.value;
    else
        earlier.value = vector_extreme(op == HARNESS_MAX, earlier.value, later.value);
    return earlier;
}

/* As vector_load_by_block(), for affine. */
INLINE operands operands_load_by_block(const element *from, size_t part, size_t parts)
{
    vector low = vector_load_by_block(from, 2 * part, 2 * parts);
    vector high = vector_load_by_block(from, 2 * part + 1, 2 * parts);
    return (operands){vector_alternate(low, high, 1), vector_alternate(low, high, 0)};
}

INLINE operands operands_load(harness_op op, const element *from)
{
    return op == HARNESS_AFFINE ? operands_load_by_block(from, 0, 1)
                                : (operands){.value = vector_load(from)};
}

/* Loads `count` operands into the lanes from `first` on, and the identity into the others. */
INLINE operands operands_load_part(harness_op op, const element *from, size_t first, size_t count)
{
    if (op != HARNESS_AFFINE)
        return (operands){.value = vector_load_part(identity(op).value, from, first, count)};
    vector low = vector_select((lane_numbers() & 1) == 0, vector_of(1), vector_of(0)), high = low;
    size_t begin = 2 * first, end = 2 * (first + count);
    size_t middle = begin > LANES ? begin : end < LANES ? end : LANES;
    if (begin < middle)
        low = vector_load_part(low, from, begin, middle - begin);
    if (middle < end)
        high = vector_load_part(high, from + (middle - begin), middle - LANES, end - middle);
    element pairs[2 * LANES];
    vector_store(pairs, low);
    vector_store(pairs + LANES, high);
    return operands_load(op, pairs);
}

INLINE operands operands_shift_in(operands previous, operands current, size_t distance)
{
    return (operands){vector_shift_in(previous.value, current.value, distance),
                      vector_shift_in(previous.scale, current.scale, distance)};
}

/* A sliding window over a sequence of vectors. The first level folds FIRST_SPAN neighbours, and
 * each later one doubles that. On AVX2 the first level spans 4, because its shifts can share one
 * move between blocks. */
#define FIRST_SPAN (BLOCK_LANES == 4 && LANES == 8 ? (size_t)4 : 2)
#define WINDOW_LEVELS (1 + (size_t)__builtin_ctz(LANES / FIRST_SPAN))
typedef struct scan_window {
    operands levels[6]; /* the previous vector at the input of each level */
} scan_window;

INLINE void window_start(harness_op op, scan_window *history)
{
    UNROLL
    for (size_t level = 0; level < WINDOW_LEVELS; level++)
        history->levels[level] = identity(op);
}

/* Gives each lane of `count` consecutive vectors the fold of the LANES operands that end `lag`
 * lanes, 0 or 1, before it. Combined with the prefixes of the vector before, lane by lane, these
 * are the next prefixes: nothing has to be broadcast. Going level by level keeps the core's queue
 * free of instructions that wait for each other. */
INLINE void window_slide(harness_op op, scan_window *history, operands *next, size_t count,
                         size_t lag)
{
    UNROLL
    for (size_t i = 0; i < count; i++) {
        operands before = history->levels[0], current = history->levels[0] = next[i];
        next[i] = operands_shift_in(before, current, lag);
        UNROLL
        for (size_t back = 1; back < FIRST_SPAN; back++)
            next[i] = combine(op, operands_shift_in(before, current, lag + back), next[i]);
    }
    UNROLL
    for (size_t level = 1; level < WINDOW_LEVELS; level++) {
        UNROLL
        for (size_t i = 0; i < count; i++) {
            operands before =
                operands_shift_in(history->levels[level], next[i], FIRST_SPAN << (level - 1));
            history->levels[level] = next[i];
            next[i] = combine(op, before, next[i]);
        }
    }
}

/* Whether `combine` may lose a NaN. */
INLINE bool needs_nan_check(harness_op op)
{
    return FLOATING && (op == HARNESS_MIN || op == HARNESS_MAX);
}

/* Checks `count` vectors for NaN. A separate mask for them keeps the dependency chain short. */
INLINE void nan_check_all(harness_op op, nan_check *nans, const operands *next, size_t count)
{
    if (!needs_nan_check(op))
        return;
    nan_check these = NO_NAN_SEEN;
    UNROLL
    for (size_t i = 0; i < count; i += 2)
        these = nan_check_two(these, next[i].value, next[i + 1 < count ? i + 1 : i].value);
    *nans &= these;
}

/* Floating sums are kept as `total + recent`, so that small terms never meet a large sum. */
INLINE bool is_compensated(harness_op op)
{
    return FLOATING && op == HARNESS_SUM;
}

/* In the chosen lanes, moves as much of `recent` into `total` as that can hold (Kahan). */
INLINE void compensate(vector *total, vector *recent, lanes chosen)
{
    vector sum = *total + *recent;
    vector lost = *recent - (sum - *total);
    lanes is_finite = lost * 0 == 0;
    *total = vector_select(chosen, sum, *total);
    *recent = vector_select(chosen, (vector)((lanes)lost & is_finite), *recent);
}

/* A kernel_summary in each lane. */
typedef struct summaries {
    operands folded;
    vector error; /* floating sums: what rounding has left out of `folded.value` */
} summaries;

INLINE summaries summaries_of(operands folded)
{
    return (summaries){folded, vector_of(0)};
}

INLINE summaries summary_load(harness_op op, kernel_summary summary)
{
    summaries loaded = summaries_of(identity(op));
    loaded.folded.value = vector_of_value(summary.value);
    if (op == HARNESS_AFFINE)
        loaded.folded.scale = vector_of_value(summary.scale);
    if (is_compensated(op))
        loaded.error = vector_of_value(summary.error);
    return loaded;
}

/* The summary in lane 0. */
INLINE kernel_summary summary_store(harness_op op, summaries all)
{
    kernel_summary summary = {.value = vector_first(all.folded.value), .error.u64 = 0};
    if (op == HARNESS_AFFINE)
        summary.scale = vector_first(all.folded.scale);
    if (is_compensated(op))
        summary.error = vector_first(all.error);
    return summary;
}

/* Combines two summaries. Unlike `combine`, it keeps the rounding error and any NaN in lane 0. */
INLINE summaries join(harness_op op, summaries earlier, summaries later)
{
    if (is_compensated(op)) {
        earlier.error += later.error + later.folded.value;
        compensate(&earlier.folded.value, &earlier.error, ~(lanes){0});
        return earlier;
    }
    if (needs_nan_check(op) && vector_is_nan(earlier.folded.value)[0])
        return earlier;
    return summaries_of(combine(op, earlier.folded, later.folded));
}

#endif
