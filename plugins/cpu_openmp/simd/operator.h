/* The operators, lane by lane. `op` is a constant wherever these are inlined. */
#ifndef CPU_SIMD_OPERATOR_H
#define CPU_SIMD_OPERATOR_H

#include "extreme.h"
#include "mask.h"

/* One operand per lane. For affine it is the map s -> scale * s + value. The other operators do not
 * use `scale`, so the compiler drops it. */
typedef struct operands {
    vector value, scale;
} operands;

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

INLINE operands operands_select(lane_mask chosen, operands then, operands otherwise)
{
    return (operands){mask_select(chosen, then.value, otherwise.value),
                      mask_select(chosen, then.scale, otherwise.scale)};
}

INLINE operands operands_permute(operands all, lanes source)
{
    return (operands){vector_permute(all.value, source), vector_permute(all.scale, source)};
}

/* The same, for a constant `source`. */
INLINE operands operands_shuffle(operands all, lanes source)
{
    return (operands){vector_shuffle(all.value, all.value, source),
                      vector_shuffle(all.scale, all.scale, source)};
}

INLINE operands operands_shift_in(operands previous, operands current, size_t distance)
{
    return (operands){vector_shift_in(previous.value, current.value, distance),
                      vector_shift_in(previous.scale, current.scale, distance)};
}

/* Whether `combine` may lose a NaN. */
INLINE bool needs_nan_check(harness_op op)
{
    return FLOATING && (op == HARNESS_MIN || op == HARNESS_MAX);
}

/* `combine` that loses no NaN, for kernels in which a vector holds several lines. */
INLINE operands combine_keeping_nan(harness_op op, operands earlier, operands later)
{
    operands both = combine(op, earlier, later);
    if (needs_nan_check(op))
        both.value = mask_select(mask_of_numbers(earlier.value), both.value, earlier.value);
    return both;
}

/* Combines each operand of two vectors with its neighbour, which leaves one vector. Each block of
 * it has the results from that block of `low`, and then those from that block of `high`. */
INLINE operands combine_neighbours_by_block(harness_op op, operands low, operands high)
{
    operands even = {vector_alternate(low.value, high.value, 0),
                     vector_alternate(low.scale, high.scale, 0)};
    operands odd = {vector_alternate(low.value, high.value, 1),
                    vector_alternate(low.scale, high.scale, 1)};
    return combine_keeping_nan(op, even, odd);
}

/* The same, with all the results from `low` first. */
INLINE operands combine_neighbours(harness_op op, operands low, operands high)
{
    operands both = combine_neighbours_by_block(op, low, high);
    return (operands){vector_merge_blocks(both.value), vector_merge_blocks(both.scale)};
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

#endif
