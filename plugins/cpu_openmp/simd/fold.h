/* Reduce and fold of one line. */
#ifndef CPU_SIMD_FOLD_H
#define CPU_SIMD_FOLD_H

#include "affine_scalar.h"
#include "summary.h"
#include "window.h"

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
    operands next = {.value = vector_load(in + which * LANES)};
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
    size_t count = length_to_alignment(lane_of(in, sizeof *in), n);
    return loads_whole_ends(op, n) ? load_chosen(op, in, lane_numbers() < (lane_number)count)
                                   : elements_load_part(op, in, lane_of(in, sizeof *in), count);
}

/* The last `count` of the `n` elements before `end`. */
INLINE operands load_end(harness_op op, const element *end, size_t count, size_t n)
{
    return loads_whole_ends(op, n)
               ? load_chosen(op, end - LANES, lane_numbers() >= (lane_number)(LANES - count))
               : elements_load_part(op, end - count, 0, count);
}

/* Accumulates a last, incomplete group of `n` elements. `part` holds those past its whole vectors.
 */
INLINE void accumulate_rest(harness_op op, accumulators *state, const element *in, size_t n,
                            operands part)
{
    UNROLL
    for (size_t i = 0; i < ACCUMULATORS; i++) {
        /* With an early return, GCC indexes the accumulators and so keeps them on the stack. */
        if (n >= i * LANES) {
            bool is_whole = n >= (i + 1) * LANES;
            accumulate_one(op, state, i,
                           is_whole ? (operands){.value = vector_load(in + i * LANES)} : part);
        }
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
    if (__builtin_expect(lane_of(in, sizeof *in) != 0, 0)) {
        accumulate_one(op, &state, ACCUMULATORS - 1, load_unaligned_start(op, in, n));
        in += length_to_alignment(lane_of(in, sizeof *in), n);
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

/* One half of the four vectors of affine operands from position `at`, each combined with its
 * neighbour. Plain input is loaded by block, which saves AVX2 every move between blocks. */
INLINE operands load_half_combined(kernel_input input, size_t at, size_t half)
{
    const harness_op op = HARNESS_AFFINE;
    if (!input_is_plain(input))
        return combine_neighbours(op, input_load(op, input, at + 2 * half * LANES),
                                  input_load(op, input, at + (2 * half + 1) * LANES));
    const element *pairs = (const element *)input.in + 2 * at;
    return combine_neighbours_by_block(op, pairs_load_by_block(pairs, 2 * half, 4),
                                       pairs_load_by_block(pairs, 2 * half + 1, 4));
}

/* Takes four vectors at a time from position `at`, as far as they go before `end`. */
INLINE size_t fold_ordered_groups(scan_window *history, operands *all, kernel_input input,
                                  size_t at, size_t end)
{
    const harness_op op = HARNESS_AFFINE;
    for (; at + 4 * LANES <= end; at += 4 * LANES) {
        input_prefetch(op, input, (ptrdiff_t)input_index(input, at, 4 * LANES), 4 * LANES, true);
        operands low = load_half_combined(input, at, 0), high = load_half_combined(input, at, 1);
        operands next = input_is_plain(input) ? combine_neighbours_by_block(op, low, high)
                                              : combine_neighbours(op, low, high);
        window_slide(op, history, &next, 1, 0, NO_WINDOW_MEMORY);
        *all = combine(op, *all, next);
    }
    return at;
}

/* A scan of which only the last lane is kept, after a tree has cut its input to a quarter. */
INLINE operands summarise_ordered(kernel_input input, size_t at, size_t end)
{
    const harness_op op = HARNESS_AFFINE;
    scan_window history;
    window_start(op, &history);
    operands all = identity(op);
    if (input_is_plain(input))
        at = fold_ordered_groups(&history, &all, input_as_plain(input), at, end);
    else
        at = fold_ordered_groups(&history, &all, input, at, end);
    for (; at < end; at += LANES) {
        operands next = input_load_part(op, input, at, 0, MIN(end - at, LANES));
        window_slide(op, &history, &next, 1, 0, NO_WINDOW_MEMORY);
        all = combine(op, all, next);
    }
    return operands_shift_in(all, all, 1);
}

/* Joins the summary of the input to `all`, in lane 0. Only affine depends on the direction. */
INLINE summaries fold(harness_op op, summaries all, kernel_input input)
{
    if (is_scalar(op))
        return join(op, all,
                    summaries_of(input_is_plain(input) ? scalar_summarise(input_as_plain(input))
                                                       : scalar_summarise(input)));
    bool rounds = FLOATING && (op == HARNESS_SUM || op == HARNESS_AFFINE);
    for (size_t at = 0, count; at < input.n; at += count) {
        count = rounds ? MIN(input.n - at, LANES * ACCUMULATORS * CHUNK_STEPS) : input.n;
        operands chunk = op == HARNESS_AFFINE
                             ? summarise_ordered(input, at, at + count)
                             : summarise_unordered(op, (const element *)input.in + at, count,
                                                   input.prefetch != 0);
        all = join(op, all, summaries_of(chunk));
    }
    return all;
}

#endif
