/* One thread's work on a run of rows, ragged lines or blocks of narrow columns. Long lines go
 * through the kernels for one line, and the rest through those for many. */
#ifndef CPU_SEGMENTS_H
#define CPU_SEGMENTS_H

#include "arrays.h"

/* Scans from the start of `block` up to position `end`, which may lie within a block. */
void segments_scan(const harness_task *task, size_t block, size_t end, ptrdiff_t prefetch);

/* Folds the blocks from `block` up to `end_block`. */
void segments_fold(const harness_task *task, size_t block, size_t end_block);

/* For whole rows within one block of narrow columns, from position `at` up to `end`. The last lanes
 * of `state` hold the columns' summaries: it gets those of these rows, or the scan resumes from
 * those of all earlier rows. */
void segments_summarise_rows(const harness_task *task, size_t at, size_t end,
                             kernel_lane_summaries *state);
void segments_scan_rows(const harness_task *task, size_t at, size_t end, ptrdiff_t prefetch,
                        kernel_lane_summaries *state);

#endif
