/* Fold and scan of columns that fill a vector or more. Each lane follows one column.
 *
 * Memory is swept some rows at a time, and between sweeps the columns' summaries stay in the
 * first-level cache. If the width is not a whole number of vectors, the last vector overlaps the
 * one before it, and both compute the same values for the columns that they share. A scan may be in
 * place, so it reads both of those before it writes either. */
#ifndef CPU_SIMD_COLUMNS_H
#define CPU_SIMD_COLUMNS_H

#include "input.h"
#include "summary.h"

/* Loops over `i` from 0 up to `count`, which is at least 1, with a constant `i` in each pass. */
#define FOR_GROUP(count)                                                                           \
    UNROLL for (size_t i = 0; i < KERNEL_GROUP_VECTORS; i++) if (i == 0 || i < (count))

typedef struct column_sweep {
    summaries start;
    ptrdiff_t index; /* of the first row in the input */
    result *out;     /* a scan's outputs for that row, or a fold's results */
    size_t rows;
    stored_summaries state;
    /* Flags. As bools, GCC would store them one by one and load them together, which stalls. */
    int starts, compensates, stores_state;
} column_sweep;

/* Takes the vector of operands at `index`, and gives a scan's outputs for it. */
INLINE vector column_step(harness_op op, bool scans, const kernel_scan_job *job, summaries *all,
                          ptrdiff_t index)
{
    summaries before = *all;
    *all = summaries_extend(op, before, operands_load(op, job->input, index));
    all->folded.scale = op == HARNESS_AFFINE && !scans && !job->out
                            ? flush_subnormal(all->folded.scale)
                            : before.folded.scale;
    return job->inclusive ? summaries_value(op, *all) : summaries_value(op, before);
}

/* Stores only what steps change, and later steps use, unless `is_whole`. */
INLINE void column_store(harness_op op, bool scans, const kernel_columns_job *job,
                         stored_summaries state, size_t slot, summaries all, bool is_whole)
{
    if (is_whole || (op == HARNESS_AFFINE && !scans && !job->scan.out))
        summaries_store(op, state, slot, all);
    else if (is_compensated(op))
        state.seconds[slot] = all.error;
    else
        state.values[slot] = all.folded.value;
}

/* Takes `count` adjacent vectors, from number `slot`, down the rows of a sweep, with their
 * summaries in registers. */
INLINE void sweep_group(harness_op op, bool scans, const kernel_columns_job *job,
                        column_sweep sweep, size_t slot, size_t count)
{
    ptrdiff_t columns[KERNEL_GROUP_VECTORS];
    summaries all[KERNEL_GROUP_VECTORS];
    UNROLL
    for (size_t i = 0; i < KERNEL_GROUP_VECTORS; i++) {
        size_t column = (slot + i) * LANES;
        columns[i] = (ptrdiff_t)(i + 1 < count ? column : MIN(column, job->width - LANES));
        all[i] = sweep.start;
    }
    if (!sweep.starts)
        FOR_GROUP (count)
            all[i] = summaries_load(op, sweep.state, slot + i);

    for (ptrdiff_t row = 0; row < (ptrdiff_t)sweep.rows; row++) {
        ptrdiff_t index = sweep.index + row * job->stride;
        input_prefetch(op, job->scan.input, index + columns[0], KERNEL_GROUP_VECTORS * LANES, true);
        vector outputs[KERNEL_GROUP_VECTORS] = {0};
        FOR_GROUP (count)
            outputs[i] = column_step(op, scans, &job->scan, &all[i], index + columns[i]);
        if (scans && job->scan.streaming) {
            FOR_GROUP (count)
                vector_stream(sweep.out + row * job->out_stride + columns[i], outputs[i]);
        } else if (scans) {
            FOR_GROUP (count)
                vector_store(sweep.out + row * job->out_stride + columns[i], outputs[i]);
        }
    }

    if (is_compensated(op) && sweep.compensates)
        FOR_GROUP (count)
            compensate(&all[i].folded.value, &all[i].error, ~(lanes){0});
    if (sweep.stores_state) {
        FOR_GROUP (count)
            column_store(op, scans, job, sweep.state, slot + i, all[i], is_compensated(op));
    } else if (!scans) {
        FOR_GROUP (count)
            vector_store(sweep.out + columns[i], summaries_value(op, all[i]));
    }
}

/* The two vectors that overlap must be in one group, so the incomplete group comes first. */
INLINE void sweep_by_groups(harness_op op, bool scans, const kernel_columns_job *job,
                            column_sweep sweep)
{
    size_t slots = howmany(job->width, LANES), incomplete = slots % KERNEL_GROUP_VECTORS;
    if (incomplete)
        sweep_group(op, scans, job, sweep, 0, incomplete);
    for (size_t slot = incomplete; slot < slots; slot += KERNEL_GROUP_VECTORS)
        sweep_group(op, scans, job, sweep, slot, KERNEL_GROUP_VECTORS);
}

/* Takes the rows in the order of their addresses, which doubles the bandwidth of some second-level
 * caches. It leaves the summaries in `state`, and neither prefetches nor streams. */
INLINE void sweep_by_rows(harness_op op, bool scans, const kernel_columns_job *job,
                          column_sweep sweep)
{
    size_t last_slot = (job->width - 1) / LANES;
    ptrdiff_t last_column = (ptrdiff_t)(job->width - LANES);
    for (size_t slot = 0; sweep.starts && slot <= last_slot; slot++)
        column_store(op, scans, job, sweep.state, slot, sweep.start, is_compensated(op));
    summaries last = summaries_load(op, sweep.state, last_slot);
    for (ptrdiff_t row = 0; row < (ptrdiff_t)sweep.rows; row++) {
        ptrdiff_t index = sweep.index + row * job->stride;
        vector last_outputs = column_step(op, scans, &job->scan, &last, index + last_column);
        UNROLL_TWICE
        for (size_t slot = 0; slot < last_slot; slot++) {
            ptrdiff_t column = (ptrdiff_t)(slot * LANES);
            summaries all = summaries_load(op, sweep.state, slot);
            vector outputs = column_step(op, scans, &job->scan, &all, index + column);
            column_store(op, scans, job, sweep.state, slot, all, false);
            if (scans)
                vector_store(sweep.out + row * job->out_stride + column, outputs);
        }
        if (scans)
            vector_store(sweep.out + row * job->out_stride + last_column, last_outputs);
    }
    column_store(op, scans, job, sweep.state, last_slot, last, false);
}

INLINE void columns(harness_op op, bool scans, kernel_columns_job job)
{
    column_sweep sweep = {.out = job.scan.out,
                          .state = summaries_at(job.state, howmany(job.width, LANES)),
                          .start = job.scan.out ? summaries_from_init(op, job.init)
                                                : summaries_of(identity(op))};
    for (size_t block = 0; block < job.blocks; block++) {
        size_t row = job.first_row, end = row + job.rows;
        sweep.starts = !job.resumes;
        do {
            size_t stop = MIN((row | (job.sweep_rows - 1)) + 1, end);
            ptrdiff_t rows = (ptrdiff_t)(stop - row);
            sweep.rows = stop - row;
            sweep.stores_state = stop < end || job.stores_state;
            sweep.compensates = sweep.stores_state && stop % KERNEL_CHAIN_STEPS == 0;
            if (job.by_rows) {
                sweep_by_rows(op, scans, &job, sweep);
                /* A sweep of no rows does the rest. */
                sweep.rows = 0, sweep.starts = false;
            }
            if (!job.by_rows || !scans || (is_compensated(op) && sweep.compensates))
                sweep_by_groups(op, scans, &job, sweep);
            sweep.starts = false;
            sweep.index += rows * job.stride;
            sweep.out += scans ? rows * job.out_stride : 0;
            row = stop;
        } while (row < end);
        if (!scans && job.scan.out)
            sweep.out += job.out_stride;
    }
}

INLINE void join_columns(harness_op op, kernel_lane_summaries *carry,
                         const kernel_lane_summaries *later, size_t count,
                         const harness_value *init)
{
    stored_summaries carries = summaries_at(carry, count);
    for (size_t slot = 0; slot < count; slot++) {
        summaries earlier =
            init ? summaries_from_init(op, *init) : summaries_load(op, carries, slot);
        /* Nothing comes before a carry, so its scale is never used. */
        earlier.folded.scale = vector_of(0);
        summaries_store(op, carries, slot,
                        join(op, earlier, summaries_load(op, summaries_at(later, count), slot)));
    }
}

#endif
