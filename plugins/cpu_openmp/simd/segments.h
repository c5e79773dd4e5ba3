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

typedef struct scan_steps {
    lanes sources[KERNEL_MOST_LEVELS];
    size_t level_count;
    const kernel_scan_masks *masks;
    vector init;
} scan_steps;

/* The operands that a level combines with. If a line's elements are adjacent the permutation is a
 * constant, which is the only kind that SSE2 has instructions for. */
INLINE operands level_sources(const scan_steps *steps, size_t level, operands all, bool is_adjacent)
{
    lanes rotation = (lane_numbers() - (lane_number)(1 << level)) & (lane_number)(LANES - 1);
    return is_adjacent ? operands_shuffle(all, rotation)
                       : operands_permute(all, steps->sources[level]);
}

/* `later`, combined with `earlier` in the chosen lanes. */
INLINE operands combine_where(harness_op op, lane_mask chosen, operands earlier, operands later)
{
    if (op == HARNESS_SUM && !HAS_MASK_REGISTERS)
        return (operands){.value = later.value + mask_keep(chosen, earlier.value)};
    return operands_select(chosen, combine_keeping_nan(op, earlier, later), later);
}

/* Scans each of `count` vectors by itself. `number` is that of the first in the job. */
INLINE void scan_within_vectors(harness_op op, const scan_steps *steps, size_t number,
                                operands *next, size_t count, bool is_adjacent)
{
    UNROLL
    for (size_t level = 0; level < SCAN_LEVELS; level++) {
        if (level >= steps->level_count)
            break;
        UNROLL
        for (size_t i = 0; i < count; i++)
            next[i] = combine_where(op, mask_load(steps->masks->levels[level], number + i),
                                    level_sources(steps, level, next[i], is_adjacent), next[i]);
    }
}

/* `before` is what precedes each lane's part of its line. */
INLINE vector exclusive_prefixes(const scan_steps *steps, size_t number, vector inclusive,
                                 vector before, bool is_adjacent)
{
    operands lagged = level_sources(steps, 0, (operands){.value = inclusive}, is_adjacent);
    return mask_select(mask_load(steps->masks->levels[0], number), lagged.value, before);
}

/* The loop for rows and ragged lines. It takes batches of vectors as far as they go, and
 * returns where it stopped. Its carry has one value in all lanes, so no permutation lies between
 * one carry and the next. Sums are not compensated, because long lines never get here. */
INLINE size_t scan_adjacent_batches(harness_op op, const scan_steps *steps,
                                    const kernel_scan_job *job, summaries *previous)
{
    enum { MOST = VECTOR_BYTES == 64 ? 4 : 2 };
    const size_t count = op == HARNESS_AFFINE && VECTOR_BYTES < 64 ? 1 : MOST;
    const lanes last_lane = (lanes){0} + (lane_number)(LANES - 1);
    operands carry = {.value = summaries_value(op, *previous)};
    carry = operands_shuffle(carry, last_lane);
    size_t number = 0;
    for (; (number + count) * LANES <= job->input.n; number += count) {
        operands next[MOST];
        size_t at = number * LANES, index = input_index(job->input, at, count * LANES);
        input_load_vectors(op, job->input, at, next, count);
        input_prefetch(op, job->input, (ptrdiff_t)index, count * LANES, false);
        scan_within_vectors(op, steps, number, next, count, true);
        operands before[MOST];
        UNROLL
        for (size_t i = 0; i < count; i++) {
            lane_mask continues = mask_load(steps->masks->continues, number + i);
            lane_mask has_no_head = mask_load(steps->masks->has_no_head, number + i);
            before[i] = (operands){.value = mask_select(continues, carry.value, steps->init)};
            carry.value = mask_select(has_no_head, carry.value, steps->init);
            carry = combine_keeping_nan(op, carry, operands_shuffle(next[i], last_lane));
            next[i] = combine_keeping_nan(op, before[i], next[i]);
        }
        if (!job->inclusive) {
            UNROLL
            for (size_t i = 0; i < count; i++)
                next[i].value =
                    exclusive_prefixes(steps, number + i, next[i].value, before[i].value, true);
        }
        output_store_vectors(job, at, next, count);
    }
    *previous = summaries_of((operands){carry.value, previous->folded.scale});
    return number * LANES;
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

/* Folds most of the input from position `*at`, lane by lane, moving on `advance` operands at a
 * time. Not affine. */
INLINE operands fold_steps(harness_op op, kernel_input input, size_t *at, size_t advance)
{
    operands even = identity(op), odd = even;
    for (; *at + advance + LANES <= input.n; *at += 2 * advance) {
        input_prefetch(op, input, (ptrdiff_t)input_index(input, *at, LANES), 2 * LANES, true);
        even = combine_keeping_nan(op, even, input_load(op, input, *at));
        odd = combine_keeping_nan(op, odd, input_load(op, input, *at + advance));
    }
    return combine_keeping_nan(op, even, odd);
}

/* Takes vector `number`, whose first `count` lanes are in use, and gives its outputs. */
INLINE vector segments_step(harness_op op, const scan_steps *steps, const kernel_segments_job *job,
                            size_t number, operands next, size_t count, summaries *previous)
{
    scan_within_vectors(op, steps, number, &next, 1, false);
    lane_mask continues = mask_load(steps->masks->continues, number);
    lanes sources = (lanes)words_load(&job->pattern->carry_sources);
    summaries before = {operands_permute(previous->folded, sources),
                        mask_keep(continues, vector_permute(previous->error, sources))};
    before.folded.value = mask_select(continues, before.folded.value, steps->init);

    summaries after = summaries_extend(op, before, next);
    vector outputs = summaries_value(op, after);
    after.folded.scale = op == HARNESS_AFFINE && !job->scan.out
                             ? flush_subnormal(after.folded.scale)
                             : previous->folded.scale;
    if (__builtin_expect(count < LANES, 0)) {
        after.folded.value = vector_advance(previous->folded.value, after.folded.value, count);
        after.folded.scale = vector_advance(previous->folded.scale, after.folded.scale, count);
        after.error = vector_advance(previous->error, after.error, count);
    }
    *previous = after;
    return job->scan.inclusive
               ? outputs
               : exclusive_prefixes(steps, number, outputs, summaries_value(op, before), false);
}

INLINE void scan_segments(harness_op op, kernel_segments_job job)
{
    scan_steps steps = {.level_count = job.pattern->level_count,
                        .masks = job.masks,
                        .init = vector_of_value(job.init)};
    UNROLL
    for (size_t level = 0; level < SCAN_LEVELS; level++)
        steps.sources[level] = (lanes)words_load(&job.pattern->level_sources[level]);
    summaries previous = job.resumes ? summaries_load(op, summaries_at(job.state, 1), 0)
                                     : summaries_of(identity(op));

    kernel_input input = job.scan.input;
    size_t stride = job.pattern->stride;
    size_t at = stride == 1 ? scan_adjacent_batches(op, &steps, &job.scan, &previous) : 0;
    for (size_t number = at / LANES; at < input.n; number++) {
        size_t from = at, count = LANES;
        operands next;
        if (op != HARNESS_AFFINE && !job.scan.out && input.n - at >= 2 * LANES) {
            count = LANES / stride * stride;
            next = fold_steps(op, input, &at, count);
        } else if (__builtin_expect(input.n - at >= LANES, 1)) {
            input_prefetch(op, input, (ptrdiff_t)input_index(input, at, LANES), LANES, false);
            next = input_load(op, input, at);
            at += LANES;
        } else {
            count = input.n - at;
            next = input_load_part(op, input, at, 0, count);
            at += count;
        }
        next.value = segments_step(op, &steps, &job, number, next, count, &previous);
        if (job.scan.out && count == LANES)
            output_store_vectors(&job.scan, from, &next, 1);
        else if (job.scan.out)
            output_store_part(&job.scan, from, next.value, 0, count);
    }
    if (is_compensated(op))
        compensate(&previous.folded.value, &previous.error, ~(lanes){0});
    summaries_store(op, summaries_at(job.state, 1), 0, previous);
}

#endif
