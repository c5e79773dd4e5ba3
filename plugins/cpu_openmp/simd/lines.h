/* Folds of many short lines, a vector's worth of lines at a time.
 *
 * Each line is first brought down to some lanes of a vector. A tree then combines neighbouring
 * lanes until one vector holds one result per line. That costs about three instructions a line,
 * where reducing each line's vector by itself would take eight. */
#ifndef CPU_SIMD_LINES_H
#define CPU_SIMD_LINES_H

#include "input.h"

/* The first `count` lanes hold the operands from `index`, and the others hold anything. */
INLINE operands load_at_least(harness_op op, kernel_input input, size_t index, size_t count)
{
    input_prefetch(op, input, (ptrdiff_t)index, LANES, true);
    if (__builtin_expect(index + LANES <= input.n, 1))
        return operands_load(op, input, (ptrdiff_t)index);
    return operands_load_part(op, input, index, 0, count);
}

INLINE operands keep_where(harness_op op, lane_mask chosen, operands all)
{
    return op == HARNESS_SUM ? (operands){.value = mask_keep(chosen, all.value)}
                             : operands_select(chosen, all, identity(op));
}

INLINE operands load_first(harness_op op, kernel_input input, size_t index, size_t count)
{
    return keep_where(op, mask_of_first(count), load_at_least(op, input, index, count));
}

/* A vector whose lanes combine to the fold of the operands from `index` up to `end`. Not affine. */
INLINE operands line_to_vector(harness_op op, const kernel_lines_job *job, size_t index, size_t end)
{
    kernel_input input = job->input;
    if (end - index <= LANES)
        return load_first(op, input, index, end - index);
    if (__builtin_expect(end - index >= job->long_length, 0)) {
        kernel_input line = {(const element *)input.in + index, .n = end - index,
                             .prefetch = input.prefetch};
        operands folded = {.value = vector_of_value(job->flat->summarise(&line).value)};
        return keep_where(op, mask_of_first(1), folded);
    }
    operands all = identity(op);
    for (; end - index > LANES; index += LANES) {
        input_prefetch(op, input, (ptrdiff_t)index, LANES, true);
        all = combine_keeping_nan(op, all, operands_load(op, input, (ptrdiff_t)index));
    }
    return combine_keeping_nan(op, all, load_first(op, input, index, end - index));
}

/* Combines neighbouring lanes of `count` vectors, a power of two, until one vector is left. The
 * tree is stored as a heap, so they are nodes `count` up to twice that. */
INLINE operands combine_tree(harness_op op, operands *nodes, size_t count)
{
    UNROLL
    for (size_t i = LANES - 1; i > 0; i--)
        if (i < count)
            nodes[i] = combine_neighbours(op, nodes[2 * i], nodes[2 * i + 1]);
    return nodes[1];
}

/* Fills `vectors` with `count` rows from row number `row`, as the pattern says. */
INLINE void load_short_rows(harness_op op, const kernel_lines_job *job, size_t row, size_t count,
                            operands *vectors)
{
    size_t lanes_per_row = job->pattern->lanes_per_row;
    size_t advance = (LANES >> __builtin_ctzl(lanes_per_row)) * job->length;
    size_t index = job->first + row * job->length, end = index + count * job->length;
    lanes sources = (lanes)words_load(&job->pattern->sources);
    lane_mask is_used = mask_of_disjoint(words_load(&job->pattern->padding), ~(words){0});
    for (size_t i = 0; i < lanes_per_row; i++, index = MIN(index + advance, end)) {
        operands rows = load_at_least(op, job->input, index, MIN(end - index, LANES));
        vectors[i] = keep_where(op, is_used, operands_permute(rows, sources));
    }
}

/* Fills `vectors` with one for each of `count` lines from line number `line`. */
INLINE void load_lines(harness_op op, const kernel_lines_job *job, size_t line, size_t count,
                       vector *vectors)
{
    const int64_t *offsets = job->offsets;
    size_t index = offsets ? (size_t)offsets[line] : job->first + line * job->length;
    for (size_t i = 0; i < count; i++) {
        size_t end = offsets ? (size_t)offsets[line + i + 1] : index + job->length;
        vectors[i] = line_to_vector(op, job, index, end).value;
        index = end;
    }
    for (size_t i = count; i < LANES; i++)
        vectors[i] = identity(op).value;
}

INLINE void fold_lines(harness_op op, kernel_lines_job job)
{
    operands init = {.value = vector_of_value(job.init)}, row_nodes[2 * LANES] = {0};
    for (size_t line = 0; line < job.count; line += LANES) {
        size_t count = MIN(job.count - line, LANES);
        operands folded;
        if (op == HARNESS_AFFINE || job.pattern) {
            load_short_rows(op, &job, line, count, row_nodes + job.pattern->lanes_per_row);
            folded = combine_tree(op, row_nodes, job.pattern->lanes_per_row);
        } else {
            /* The whole tree has a constant size, and its inner nodes stay in registers. */
            vector leaves[LANES];
            operands nodes[2 * LANES];
            load_lines(op, &job, line, count, leaves);
            UNROLL
            for (size_t i = 0; i < LANES; i++)
                nodes[LANES + i] = (operands){.value = leaves[i]};
            folded = combine_tree(op, nodes, LANES);
        }
        vector results = combine_keeping_nan(op, init, folded).value;
        if (count == LANES)
            vector_store((result *)job.out + line, results);
        else
            vector_store_part((result *)job.out + line, results, 0, count);
    }
}

#endif
