/* Segmented scan: many short lines at once, with no branch that depends on their lengths.
 *
 * Each vector is scanned by doubling (Hillis and Steele), and then joined to the previous vector. A
 * step leaves out the lanes whose line starts within its reach. The steps come from a
 * kernel_scan_pattern, so the same code scans rows, ragged lines and interleaved narrow columns. */
#ifndef CPU_SIMD_SEGMENTS_H
#define CPU_SIMD_SEGMENTS_H

#include "input.h"
#include "summary.h"

#define SCAN_LEVELS ((size_t)__builtin_ctz(LANES))

typedef struct scan_step {
    lanes sources;
    words blockers;
} scan_step;

typedef struct segment_scanner {
    scan_step levels[KERNEL_MOST_LEVELS], carry;
    size_t level_count;
    bool is_adjacent;
    vector init;
    summaries previous; /* the previous vector's prefixes */
} segment_scanner;

INLINE scan_step scan_step_load(const kernel_scan_step *stored)
{
    return (scan_step){(lanes)words_load(&stored->sources), words_load(&stored->blockers)};
}

/* Permutes by `sources`, which equals the constant `usual` if a line's elements are adjacent. SSE2
 * has instructions for constant permutations only. */
INLINE vector step_permute(const segment_scanner *state, vector values, lanes sources, lanes usual)
{
    if (!HAS_TABLE_PERMUTE && __builtin_expect(state->is_adjacent, 1))
        return vector_shuffle(values, values, usual);
    return vector_permute(values, sources);
}

/* The operands that a level of the scan combines with. */
INLINE operands level_sources(const segment_scanner *state, size_t level, operands all)
{
    lanes sources = state->levels[level].sources;
    lanes usual = (lane_numbers() - (lane_number)(1 << level)) & (lane_number)(LANES - 1);
    return (operands){step_permute(state, all.value, sources, usual),
                      step_permute(state, all.scale, sources, usual)};
}

/* For each lane, the previous vector's last prefix in the same column. */
INLINE summaries carry_sources(const segment_scanner *state)
{
    lanes sources = state->carry.sources, last = (lanes){0} + (lane_number)(LANES - 1);
    summaries all = state->previous;
    return (summaries){{step_permute(state, all.folded.value, sources, last),
                        step_permute(state, all.folded.scale, sources, last)},
                       step_permute(state, all.error, sources, last)};
}

/* `later`, combined with `earlier` in the chosen lanes. */
INLINE operands combine_where(harness_op op, lane_mask chosen, operands earlier, operands later)
{
    if (op == HARNESS_SUM && !HAS_MASK_REGISTERS)
        return (operands){.value = later.value + mask_keep(chosen, earlier.value)};
    return operands_select(chosen, combine_keeping_nan(op, earlier, later), later);
}

/* The bits of the vector at position `at`, in every word. */
INLINE words heads_load(const uint8_t *heads, size_t at)
{
    uint16_t piece;
    memcpy(&piece, heads + at / 16 * sizeof piece, sizeof piece);
    return (words){0} + ((uint32_t)piece >> (LANES < 16 ? at % 16 : 0) | KERNEL_ALWAYS_BLOCKED);
}

/* Gives the outputs of the next vector of operands. */
INLINE vector segments_step(harness_op op, segment_scanner *state, const kernel_segments_job *job,
                            operands next, words heads)
{
    UNROLL
    for (size_t level = 0; level < SCAN_LEVELS; level++) {
        if (level >= state->level_count)
            break;

        next = combine_where(op, mask_of_disjoint(heads, state->levels[level].blockers),
                             level_sources(state, level, next), next);
    }

    /* What precedes each lane's part of its line: the previous vector's prefix, or `init`. */
    lane_mask continues = mask_of_disjoint(heads, state->carry.blockers);
    summaries before = carry_sources(state);
    before.folded.value = mask_select(continues, before.folded.value, state->init);
    before.error = mask_keep(continues, before.error);

    vector scale = state->previous.folded.scale;
    state->previous = summaries_extend(op, before, next);
    state->previous.folded.scale = op == HARNESS_AFFINE && job->keeps_scale
                                       ? flush_subnormal(state->previous.folded.scale)
                                       : scale;
    if (job->scan.inclusive)
        return summaries_value(op, state->previous);

    summaries lagged = summaries_extend(op, before, level_sources(state, 0, next));
    return mask_select(mask_of_disjoint(heads, state->levels[0].blockers),
                       summaries_value(op, lagged), summaries_value(op, before));
}

/* The last LANES of the lanes of `earlier` followed by the first `count` lanes of `later`. */
INLINE vector vector_advance(vector earlier, vector later, size_t count)
{
    words source = (words)lane_numbers();
    if (LANE_BITS == 64)
        source |= (words)((bits)source << 32);
    lanes sources = (lanes)(source + (uint32_t)count);
    return mask_select(mask_of_first(LANES - count), vector_permute(earlier, sources),
                       vector_permute(later, sources));
}

INLINE void scan_segments(harness_op op, kernel_segments_job job)
{
    segment_scanner state = {
        .carry = scan_step_load(&job.pattern->carry),
        .level_count = job.pattern->level_count,
        .is_adjacent = job.pattern->stride == 1,
        .init = vector_of_value(job.init),
        .previous = job.resumes ? summaries_load(op, job.state, 0) : summaries_of(identity(op)),
    };
    UNROLL
    for (size_t level = 0; level < SCAN_LEVELS; level++)
        state.levels[level] = scan_step_load(&job.pattern->levels[level]);

    kernel_input input = job.scan.input;
    size_t at = 0;
    for (; at + LANES <= input.n; at += LANES) {
        input_prefetch(op, input, (ptrdiff_t)input_index(input, at, LANES), LANES, false);
        operands outputs = {.value = segments_step(op, &state, &job, input_load(op, input, at),
                                                   heads_load(job.heads, at))};
        output_store_vectors(&job.scan, at, &outputs, 1);
    }
    summaries last = state.previous;
    if (at < input.n) {
        size_t count = input.n - at;
        vector outputs = segments_step(op, &state, &job, input_load_part(op, input, at, 0, count),
                                       heads_load(job.heads, at));
        output_store_part(&job.scan, at, outputs, 0, count);
        last.folded.value = vector_advance(last.folded.value, state.previous.folded.value, count);
        last.folded.scale = vector_advance(last.folded.scale, state.previous.folded.scale, count);
        last.error = vector_advance(last.error, state.previous.error, count);
    }
    if (is_compensated(op))
        compensate(&last.folded.value, &last.error, ~(lanes){0});
    summaries_store(op, job.state, 0, last);
}

#endif
