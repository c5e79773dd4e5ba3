/* Folds of many short lines, a vector's worth of lines at a time.
 *
 * Each line is first brought down to some lanes of a vector. A tree then combines neighbouring
 * lanes until one vector holds one result per line. That costs about three instructions a line,
 * where reducing each line's vector by itself would take eight. */
#ifndef CPU_SIMD_LINES_H
#define CPU_SIMD_LINES_H

#include "input.h"

INLINE operands keep_where(harness_op op, lane_mask chosen, operands all)
{
    return op == HARNESS_SUM ? (operands){.value = mask_keep(chosen, all.value)}
                             : operands_select(chosen, all, identity(op));
}

/* The `count` operands from `index`, and then the identity. */
INLINE operands load_first(harness_op op, kernel_input input, size_t index, size_t count)
{
    if (__builtin_expect(index + LANES > input.n, 0))
        return operands_load_part(op, input, index, 0, count);
    return keep_where(op, mask_of_first(count), operands_load(op, input, (ptrdiff_t)index));
}

/* The `count` operands from `index`, at most four vectors, combined lane by lane with no branch. */
INLINE operands load_four(harness_op op, kernel_input input, size_t index, size_t count)
{
    operands parts[4];
    UNROLL
    for (size_t i = 0; i < 4; i++) {
        lanes places = lane_numbers() + (lane_number)(i * LANES);
        parts[i] = keep_where(op, mask_of_less(places, (lanes){0} + (lane_number)count),
                              operands_load(op, input, (ptrdiff_t)(index + i * LANES)));
    }
    return combine_keeping_nan(op, combine_keeping_nan(op, parts[0], parts[1]),
                               combine_keeping_nan(op, parts[2], parts[3]));
}

/* A vector whose lanes combine to the fold of the operands from `index` up to `end`. Not affine. */
INLINE operands line_to_vector(harness_op op, const kernel_lines_job *job, size_t index, size_t end)
{
    kernel_input input = job->input;
    const element *in = input.in;
    if (job->loads_four && end - index <= 4 * LANES && index + 4 * LANES <= input.n) {
        prefetch_ahead(in + index, 4 * sizeof(packed));
        return load_four(op, input, index, end - index);
    }
    prefetch_ahead(in + index, 1);
    if (__builtin_expect(end - index <= LANES, 1))
        return load_first(op, input, index, end - index);
    if (end - index >= job->long_length) {
        kernel_input line = {in + index, .n = end - index, .prefetch = input.prefetch};
        operands folded = {.value = vector_of_value(job->flat->summarise(&line).value)};
        return keep_where(op, mask_of_first(1), folded);
    }
    /* A partial vector comes first, and whole ones after it. */
    size_t count = (end - index - 1) % LANES + 1;
    operands all = keep_where(op, mask_of_first(count), operands_load(op, input, (ptrdiff_t)index));
    index += count;
    do {
        prefetch_ahead(in + index, 1);
        all = combine_keeping_nan(op, all, operands_load(op, input, (ptrdiff_t)index));
        index += LANES;
    } while (index < end);
    return all;
}

/* Fills a tree's leaves with the rows from `index` up to `end`, as the pattern says. */
INLINE void load_short_rows(harness_op op, const kernel_lines_job *job, size_t index, size_t end,
                            operands *leaves)
{
    size_t advance = (LANES >> __builtin_ctzl(job->pattern->lanes_per_row)) * job->length;
    if (__builtin_expect(index + LANES * advance + LANES <= job->input.n, 1)) {
        for (size_t at = index; at < end; at += LANES)
            input_prefetch(op, job->input, (ptrdiff_t)at, LANES, true);
        UNROLL
        for (size_t i = 0; i < LANES; i++)
            leaves[i] = operands_load(op, job->input, (ptrdiff_t)(index + i * advance));
    } else {
        operands parts[LANES];
        DO_NOT_UNROLL
        for (size_t i = 0; i < LANES; i++, index = MIN(index + advance, end))
            parts[i] = operands_load_part(op, job->input, index, 0, MIN(end - index, LANES));
        UNROLL
        for (size_t i = 0; i < LANES; i++)
            leaves[i] = parts[i];
    }
    lanes sources = (lanes)words_load(&job->pattern->sources);
    lane_mask is_used = mask_load(&job->pattern->used_lanes, 0);
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        leaves[i] = keep_where(op, is_used, operands_permute(leaves[i], sources));
}

/* Fills a tree's leaves with one for each of `count` lines from line number `line`. */
INLINE void load_lines(harness_op op, const kernel_lines_job *job, size_t line, size_t count,
                       operands *leaves)
{
    int64_t row_offsets[LANES + 1];
    const int64_t *offsets = job->offsets ? job->offsets + line : row_offsets;
    for (size_t i = 0; !job->offsets && i <= LANES; i++)
        row_offsets[i] = (int64_t)(job->first + (line + i) * job->length);
    if (job->offsets)
        prefetch_ahead(offsets, LANES * sizeof *offsets);
    vector folded[LANES];
    DO_NOT_UNROLL
    for (size_t i = 0; i < count; i++)
        folded[i] = line_to_vector(op, job, (size_t)offsets[i], (size_t)offsets[i + 1]).value;
    for (size_t i = count; i < LANES; i++)
        folded[i] = identity(op).value;
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        leaves[i].value = vector_in_register(folded[i]);
}

/* Combines neighbouring lanes of LANES vectors, until `lanes_per_line` have become one, and then
 * `init` with those. */
INLINE void combine_tree(harness_op op, operands *nodes, size_t lanes_per_line, operands init,
                         vector *results)
{
    UNROLL
    for (size_t level = 0; level <= (size_t)__builtin_ctz(LANES); level++) {
        size_t count = LANES >> level;
        if (count == 1 || lanes_per_line >> level == 1) {
            UNROLL
            for (size_t i = 0; i < count; i++)
                results[i] = combine_keeping_nan(op, init, nodes[i]).value;
            return;
        }
        UNROLL
        for (size_t i = 0; i < count / 2; i++)
            nodes[i] = combine_neighbours(op, nodes[2 * i], nodes[2 * i + 1]);
    }
}

INLINE void fold_lines(harness_op op, kernel_lines_job job)
{
    operands init = {.value = vector_of_value(job.init)};
    size_t lanes_per_line = job.pattern ? job.pattern->lanes_per_row : LANES;
    size_t lines_per_tree = LANES * LANES >> __builtin_ctzl(lanes_per_line);
    for (size_t line = 0; line < job.count;) {
        size_t end = MIN(line + lines_per_tree, job.count);
        operands nodes[LANES];
        if (op == HARNESS_AFFINE || job.pattern)
            load_short_rows(op, &job, job.first + line * job.length, job.first + end * job.length,
                            nodes);
        else
            load_lines(op, &job, line, end - line, nodes);
        vector results[LANES], *next = results;
        combine_tree(op, nodes, lanes_per_line, init, results);
        for (; line + LANES <= end; line += LANES)
            vector_store((result *)job.out + line, *next++);
        if (line < end)
            vector_store_part((result *)job.out + line, *next, 0, end - line);
        line = end;
    }
}

#endif
