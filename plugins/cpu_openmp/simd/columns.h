/* Fold and scan of columns that fill a vector or more. Each lane follows one column.
 *
 * Memory is swept a few rows at a time, with the columns' summaries in an array that stays in the
 * first-level cache. If the width is not a whole number of vectors, the last vector overlaps the
 * one before it, and both compute the same values for the columns that they share. */
#ifndef CPU_SIMD_COLUMNS_H
#define CPU_SIMD_COLUMNS_H

#include "input.h"
#include "summary.h"

/* Takes `rows` rows of the vector of columns at `index`, whose summaries are number `slot`. */
INLINE void columns_step(harness_op op, bool scans, const kernel_columns_job *job, size_t slot,
                         ptrdiff_t index, size_t rows, operands *outputs)
{
    summaries all = summaries_load(op, job->state, slot);
    vector before = summaries_value(op, all);
    if (job->scan.input.prefetch) {
        UNROLL
        for (size_t row = 0; row < rows; row++)
            input_prefetch(op, job->scan.input, index + (ptrdiff_t)row * job->stride, LANES, true);
    }
    UNROLL
    for (size_t row = 0; row < rows; row++) {
        operands next = operands_load(op, job->scan.input, index + (ptrdiff_t)row * job->stride);
        all = summaries_extend(op, all, next);
        outputs[row].value = summaries_value(op, all);
    }
    if (scans && !job->scan.inclusive) {
        UNROLL
        for (size_t row = rows - 1; row > 0; row--)
            outputs[row].value = outputs[row - 1].value;
        outputs[0].value = before;
    }
    /* Only what has changed, and will be used, is stored. */
    vector *stored = stored_summaries(job->state, slot);
    if (is_compensated(op))
        stored[1] = all.error;
    else
        stored[0] = all.folded.value;
    if (op == HARNESS_AFFINE && !scans && !job->scan.out)
        stored[1] = flush_subnormal(all.folded.scale);
}

/* Takes `rows` whole rows, from the one at `index`. */
INLINE void columns_sweep(harness_op op, bool scans, const kernel_columns_job *job, ptrdiff_t index,
                          size_t rows)
{
    /* The last vector is read first and written last, because a scan may be in place. */
    size_t last_slot = (job->width - 1) / LANES;
    ptrdiff_t last_index = index + (ptrdiff_t)(job->width - LANES);
    operands last[KERNEL_SWEEP_ROWS], outputs[KERNEL_SWEEP_ROWS];
    columns_step(op, scans, job, last_slot, last_index, rows, last);
    for (size_t slot = 0; slot < last_slot; slot++, index += LANES) {
        columns_step(op, scans, job, slot, index, rows, outputs);
        if (scans)
            results_store((result *)job->scan.out + index, job->stride, outputs, rows,
                          job->scan.streaming);
    }
    if (scans)
        results_store((result *)job->scan.out + last_index, job->stride, last, rows,
                      job->scan.streaming);
}

/* Takes one block, whose first row is at `index`. */
INLINE void columns_block(harness_op op, bool scans, const kernel_columns_job *job, ptrdiff_t index)
{
    for (size_t left = job->rows; left > 0;) {
        size_t rows = is_compensated(op) ? MIN(left, KERNEL_CHAIN_STEPS) : left;
        left -= rows;
        for (; !job->by_single_rows && rows >= KERNEL_SWEEP_ROWS;
             rows -= KERNEL_SWEEP_ROWS, index += KERNEL_SWEEP_ROWS * job->stride)
            columns_sweep(op, scans, job, index, KERNEL_SWEEP_ROWS);
        for (; rows > 0; rows--, index += job->stride)
            columns_sweep(op, scans, job, index, 1);
        for (size_t slot = 0; is_compensated(op) && left > 0 && slot * LANES < job->width; slot++) {
            vector *stored = stored_summaries(job->state, slot);
            compensate(&stored[0], &stored[1], ~(lanes){0});
        }
    }
}

INLINE void columns(harness_op op, bool scans, kernel_columns_job job)
{
    size_t slots = howmany(job.width, LANES);
    summaries start = job.scan.out ? summaries_from_init(op, job.init) : summaries_of(identity(op));
    for (ptrdiff_t block = 0; block < (ptrdiff_t)job.blocks; block++) {
        for (size_t slot = 0; !job.resumes && slot < slots; slot++)
            summaries_store(op, job.state, slot, start);
        columns_block(op, scans, &job, block * (ptrdiff_t)job.rows * job.stride);
        for (size_t slot = 0; !scans && job.scan.out && slot < slots; slot++)
            vector_store((result *)job.scan.out + block * job.stride +
                             MIN(slot * LANES, job.width - LANES),
                         summaries_value(op, summaries_load(op, job.state, slot)));
    }
}

INLINE void join_columns(harness_op op, kernel_lane_summaries *carry,
                         const kernel_lane_summaries *later, size_t count,
                         const harness_value *init)
{
    for (size_t slot = 0; slot < count; slot++) {
        summaries earlier = init ? summaries_from_init(op, *init) : summaries_load(op, carry, slot);
        /* Nothing comes before a carry, so its scale is never used. */
        earlier.folded.scale = vector_of(0);
        summaries_store(op, carry, slot, join(op, earlier, summaries_load(op, later, slot)));
    }
}

#endif
