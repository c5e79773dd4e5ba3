/* One thread's work on columns. A panel is one strip of adjacent columns in one block. Wide ones go
 * through the kernels for columns, and narrow ones through the segmented scan. */
#ifndef CPU_PANELS_H
#define CPU_PANELS_H

#include "arrays.h"

/* Some rows of one panel. Rows are numbered through all the blocks. */
typedef struct panel_part {
    size_t strip, block, first_row, rows;
} panel_part;

/* Where the part's first row starts in memory. */
size_t panels_index(const harness_task *task, panel_part part);

/* How many vectors of summaries a strip has. */
size_t panels_vectors(const task_plan *plan, size_t strip);

/* Does the task on one strip of the blocks from `block` up to `end_block`. */
void panels_run_whole(const harness_task *task, size_t strip, size_t block, size_t end_block);

/* Leaves the summaries of a piece, without `init`, in `state`. */
void panels_summarise(const harness_task *task, panel_part piece, kernel_lane_summaries *state);

/* If it `resumes`, `state` holds the summaries of the block's earlier rows. */
void panels_scan(const harness_task *task, panel_part piece, kernel_lane_summaries *state,
                 bool resumes, ptrdiff_t prefetch);

/* Stores the results of a fold from the summaries of the whole panel that has this piece. */
void panels_store_results(const harness_task *task, panel_part piece, kernel_lane_summaries *state);

#endif
