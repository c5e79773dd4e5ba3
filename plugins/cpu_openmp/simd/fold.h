/* Reduce and fold on one thread. */
#ifndef CPU_SIMD_FOLD_H
#define CPU_SIMD_FOLD_H

#include "affine_scalar.h"

enum {
    ACCUMULATORS = FLOATING ? 8 : 4, /* enough to hide the latency of an operation */
    CHUNK_STEPS = 64 /* the longest chain of roundings before a chunk is joined to the total */
};

typedef struct accumulators {
    operands sums[ACCUMULATORS];
    nan_check nans;
} accumulators;

INLINE void accumulate_one(harness_op op, accumulators *state, size_t which, operands next)
{
    state->sums[which] = combine(op, state->sums[which], next);
    nan_check_all(op, &state->nans, &next, 1);
}

/* Adds vector number `which` of a group to its accumulator, and returns it for the NaN check. */
INLINE vector accumulate_loaded(harness_op op, accumulators *state, size_t which, const element *in)
{
    operands next = operands_load(op, in + which * LANES);
    if (needs_nan_check(op))
        next.value = vector_in_register(next.value);
    state->sums[which] = combine(op, state->sums[which], next);
    return next.value;
}

INLINE void accumulate_groups(harness_op op, accumulators *state, const element *in,
                              const element *end, bool uncached)
{
    for (; in != end; in += ACCUMULATORS * LANES) {
        if (uncached)
            vectors_prefetch_ahead(in, ACCUMULATORS);
        /* Two at a time, so that AVX2 has registers enough. */
        nan_check these = NO_NAN_SEEN;
        UNROLL
        for (size_t i = 0; i < ACCUMULATORS; i += 2) {
            vector first = accumulate_loaded(op, state, i, in);
            vector second = accumulate_loaded(op, state, i + 1, in);
            these = needs_nan_check(op) ? nan_check_two(these, first, second) : these;
        }
        state->nans &= these;
    }
}

/* Without masked loads, part of a vector is slow to load. If the result does not depend on which
 * lane an element is in, and there are at least LANES elements, an overlapping whole vector is
 * loaded instead. */
INLINE bool loads_whole_ends(harness_op op, size_t n)
{
    return VECTOR_BYTES < 64 && !is_compensated(op) && n >= LANES;
}

INLINE operands load_chosen(harness_op op, const element *from, lanes chosen)
{
    return (operands){.value = vector_select(chosen, vector_load(from), identity(op).value)};
}

/* The elements before the first aligned vector. */
INLINE operands load_unaligned_start(harness_op op, const element *in, size_t n)
{
    size_t count = length_to_alignment(in, n);
    return loads_whole_ends(op, n) ? load_chosen(op, in, lane_numbers() < (lane_number)count)
                                   : operands_load_part(op, in, lane_of(in), count);
}

/* The last `count` of the `n` elements before `end`. */
INLINE operands load_end(harness_op op, const element *end, size_t count, size_t n)
{
    return loads_whole_ends(op, n)
               ? load_chosen(op, end - LANES, lane_numbers() >= (lane_number)(LANES - count))
               : operands_load_part(op, end - count, 0, count);
}

/* Accumulates a last, incomplete group of `n` elements. `part` holds those past its whole vectors.
 */
INLINE void accumulate_rest(harness_op op, accumulators *state, const element *in, size_t n,
                            operands part)
{
    UNROLL
    for (size_t i = 0; i < ACCUMULATORS; i++) {
        if (n < (i + 1) * LANES) {
            accumulate_one(op, state, i, part);
            return;
        }
        accumulate_one(op, state, i, operands_load(op, in + i * LANES));
    }
}

/* Combining by halves gives the same bits however the elements are rotated among the lanes. */
INLINE operands accumulated(harness_op op, accumulators *state)
{
    if (needs_nan_check(op) && nan_check_failed(state->nans))
        return (operands){.value = vector_of(NOT_A_NUMBER)};
    UNROLL
    for (size_t i = 0; i < ACCUMULATORS - 1; i++) {
        size_t last = ACCUMULATORS - 1 - i;
        size_t half = (size_t)1 << (31 - __builtin_clz(last));
        state->sums[last - half] = combine(op, state->sums[last - half], state->sums[last]);
    }
    operands all = {.value = state->sums[0].value};
    UNROLL
    for (size_t distance = LANES / 2; distance > 0; distance /= 2)
        all = combine(op, all, (operands){.value = vector_upper_half(all.value, distance)});
    return all;
}

/* Loads are aligned, so the address rotates the elements among the accumulators' lanes. */
INLINE operands summarise_unordered(harness_op op, const element *in, size_t n, bool uncached)
{
    accumulators state;
    state.nans = NO_NAN_SEEN;
    UNROLL
    for (size_t i = 0; i < ACCUMULATORS; i++)
        state.sums[i] = identity(op);

    const element *end = in + n;
    if (__builtin_expect(lane_of(in) != 0, 0)) {
        accumulate_one(op, &state, ACCUMULATORS - 1, load_unaligned_start(op, in, n));
        in += length_to_alignment(in, n);
    }
    size_t left = (size_t)(end - in) % (ACCUMULATORS * LANES);
    if (__builtin_expect(uncached, 0))
        accumulate_groups(op, &state, in, end - left, true);
    else
        accumulate_groups(op, &state, in, end - left, false);
    if (__builtin_expect(left != 0, 0))
        accumulate_rest(op, &state, end - left, left, load_end(op, end, left % LANES, n));
    return accumulated(op, &state);
}

/* Combines each operand of two vectors with its neighbour, which leaves one vector, in order. */
INLINE operands combine_neighbours(harness_op op, operands low, operands high)
{
    operands even = {vector_alternate(low.value, high.value, 0),
                     vector_alternate(low.scale, high.scale, 0)};
    operands odd = {vector_alternate(low.value, high.value, 1),
                    vector_alternate(low.scale, high.scale, 1)};
    return combine(op, even, odd);
}

/* One half of four vectors' worth of affine operands, each combined with its neighbour. */
INLINE operands load_half_combined(const element *in, size_t half)
{
    return combine_neighbours(HARNESS_AFFINE, operands_load_by_block(in, 2 * half, 4),
                              operands_load_by_block(in, 2 * half + 1, 4));
}

/* A scan of which only the last lane is kept, after a tree has cut its input to a quarter. */
INLINE operands summarise_ordered(harness_op op, const element *in, size_t n, bool uncached)
{
    if (is_scalar(op))
        return scalar_summarise(in, n, uncached);
    size_t stride = LANES * elements_per_operand(op);
    scan_window history;
    window_start(op, &history);
    operands all = identity(op);
    for (; n >= 4 * LANES; n -= 4 * LANES, in += 4 * stride) {
        if (uncached)
            prefetch_ahead(in, 4 * stride * sizeof *in);
        operands next =
            combine_neighbours(op, load_half_combined(in, 0), load_half_combined(in, 1));
        window_slide(op, &history, &next, 1, 0);
        all = combine(op, all, next);
    }
    for (size_t done = 0; done < n; done += LANES) {
        size_t count = n - done < LANES ? n - done : LANES;
        operands next = operands_load_part(op, in + done * elements_per_operand(op), 0, count);
        window_slide(op, &history, &next, 1, 0);
        all = combine(op, all, next);
    }
    return operands_shift_in(all, all, 1);
}

/* Joins the summary of `n` elements to `all`. */
INLINE summaries fold(harness_op op, summaries all, const element *in, size_t n, bool uncached)
{
    bool rounds = FLOATING && (op == HARNESS_SUM || op == HARNESS_AFFINE);
    while (n > 0) {
        size_t count = rounds ? MIN(n, LANES * ACCUMULATORS * CHUNK_STEPS) : n;
        all =
            join(op, all,
                 summaries_of(op == HARNESS_AFFINE ? summarise_ordered(op, in, count, uncached)
                                                   : summarise_unordered(op, in, count, uncached)));
        in += count * elements_per_operand(op);
        n -= count;
    }
    return all;
}

#endif
