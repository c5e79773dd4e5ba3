#include "panels.h"

#include "segments.h"

#include <string.h>
#include <sys/param.h>

enum {
    BUFFERED_BYTES = 4096,  /* of output, between non-temporal copies */
    LONG_BLOCK_VECTORS = 32 /* from here, narrow columns are quicker to summarise than to scan */
};

static size_t strip_start(const task_plan *plan, size_t strip)
{
    const column_tiling *tiling = &plan->columns;
    if (strip == tiling->strips)
        return plan->shape.inner;
    return plan->shape.inner / tiling->grain * strip / tiling->strips * tiling->grain;
}

size_t panels_index(const harness_task *task, panel_part part)
{
    const task_plan *plan = task->plan;
    size_t at = part.first_row * plan->shape.inner;
    return arrays_index(plan, at, at + plan->shape.inner, task->n) + strip_start(plan, part.strip);
}

static size_t strip_width(const task_plan *plan, size_t strip)
{
    return strip_start(plan, strip + 1) - strip_start(plan, strip);
}

size_t panels_vectors(const task_plan *plan, size_t strip)
{
    return howmany(strip_width(plan, strip), plan->type->lanes);
}

/* The job that does the task's own primitive on a part, as if that were a whole panel. */
static kernel_columns_job wide_job(const harness_task *task, panel_part part,
                                   kernel_lane_summaries *state)
{
    const task_plan *plan = task->plan;
    size_t index = panels_index(task, part), width = strip_width(plan, part.strip);
    ptrdiff_t stride = (ptrdiff_t)plan->shape.inner * (plan->shape.reverse ? -1 : 1);
    char *results = (char *)arrays_block_results(task, part.block) +
                    strip_start(plan, part.strip) * plan->type->result_bytes;
    return (kernel_columns_job){
        .scan.input = arrays_input_at(task, index, 0, plan->columns.prefetch),
        .scan.out = task->primitive == HARNESS_SCAN ? arrays_output_at(task, index) : results,
        .scan.inclusive = task->inclusive,
        .scan.streaming = plan->streams && !task->in_place,
        .stride = stride,
        .out_stride = stride,
        .blocks = 1,
        .rows = part.rows,
        .width = width,
        .sweep_rows = plan->columns.sweep_rows,
        .by_rows = plan->columns.by_rows,
        .init = task->init,
        .state = state,
    };
}

/* Runs a job of a few rows into a buffer, and copies that out with non-temporal stores. */
static void scan_through_buffer(const task_plan *plan, kernel_columns_job job)
{
    alignas(CACHE_LINE_BYTES) char buffer[STRIP_SUMMARIES * sizeof(kernel_vector)];
    size_t rows = job.blocks * job.rows, row_bytes = job.width * plan->type->result_bytes;
    size_t pitch = plan->shape.inner * plan->type->result_bytes;
    size_t rows_below = plan->shape.reverse ? rows - 1 : 0;
    char *out = (char *)job.scan.out - rows_below * pitch;
    bool are_adjacent = pitch == row_bytes;
    size_t copies = are_adjacent ? 1 : rows, bytes = are_adjacent ? rows * row_bytes : row_bytes;
    /* The ends of each copy are ordinary stores, which would hold up the others. */
    for (size_t copy = 0; copy < copies; copy++) {
        __builtin_prefetch(out + copy * pitch, 1);
        __builtin_prefetch(out + copy * pitch + bytes - 1, 1);
    }
    job.scan.out = buffer + rows_below * row_bytes;
    job.scan.streaming = false;
    job.out_stride = (ptrdiff_t)job.width * (plan->shape.reverse ? -1 : 1);
    plan->op->scan_columns(&job);
    for (size_t copy = 0; copy < copies; copy++)
        plan->kernels->stream_copy(out + copy * pitch, buffer + copy * bytes, bytes);
}

/* Non-temporal stores need aligned rows. Other rows go through a buffer, a few at a time.
 * `first_index` is where the job starts in memory. */
static void scan_wide(const harness_task *task, kernel_columns_job job, size_t first_index)
{
    const task_plan *plan = task->plan;
    size_t result_bytes = plan->type->result_bytes;
    bool is_aligned =
        ((uintptr_t)task->out | plan->shape.inner * result_bytes) % CACHE_LINE_BYTES == 0;
    if (!job.scan.streaming || is_aligned) {
        plan->op->scan_columns(&job);
        return;
    }
    size_t room = MAX(BUFFERED_BYTES / MAX(job.width * result_bytes, 1), 1);
    kernel_columns_job step = job;
    step.stores_state = job.rows > room;
    for (size_t block = 0; block < job.blocks; block += step.blocks) {
        step.blocks = MIN(MAX(room / MAX(job.rows, 1), 1), job.blocks - block);
        for (step.first_row = 0; step.first_row < job.rows; step.first_row += step.rows) {
            step.rows = MIN(job.rows - step.first_row, room);
            step.resumes = job.resumes || step.first_row > 0;
            size_t index = first_index + (block * job.rows + step.first_row) * (size_t)job.stride;
            step.scan.input = arrays_input_at(task, index, 0, job.scan.input.prefetch);
            step.scan.out = arrays_output_at(task, index);
            scan_through_buffer(plan, step);
        }
    }
}

void panels_summarise(const harness_task *task, panel_part piece, kernel_lane_summaries *state)
{
    const task_plan *plan = task->plan;
    size_t at = piece.first_row * plan->shape.inner;
    if (plan_has_narrow_columns(plan)) {
        segments_summarise_rows(task, at, at + piece.rows * plan->shape.inner, state);
    } else {
        kernel_columns_job job = wide_job(task, piece, state);
        job.scan.out = NULL;
        job.stores_state = true;
        plan->op->fold_columns(&job);
    }
}

void panels_scan(const harness_task *task, panel_part piece, kernel_lane_summaries *state,
                 bool resumes, ptrdiff_t prefetch)
{
    const task_plan *plan = task->plan;
    size_t at = piece.first_row * plan->shape.inner, end = at + piece.rows * plan->shape.inner;
    if (!plan_has_narrow_columns(plan)) {
        kernel_columns_job job = wide_job(task, piece, state);
        job.resumes = resumes;
        job.scan.input.prefetch = prefetch;
        scan_wide(task, job, panels_index(task, piece));
    } else if (resumes) {
        segments_scan_rows(task, at, end, prefetch, state);
    } else {
        segments_scan(task, piece.block, end, prefetch);
    }
}

void panels_store_results(const harness_task *task, panel_part piece, kernel_lane_summaries *state)
{
    const task_plan *plan = task->plan;
    kernel_columns_job job = wide_job(task, piece, state);
    job.rows = 0;
    job.sweep_rows = 1;
    job.by_rows = false;
    job.resumes = true;
    if (!plan_has_narrow_columns(plan)) {
        plan->op->fold_columns(&job);
        return;
    }
    /* Narrow columns are in the last lanes, in the direction of the work. */
    char *out = job.scan.out, lanes[sizeof(kernel_vector)];
    size_t inner = plan->shape.inner, bytes = plan->type->result_bytes;
    job.scan.out = lanes;
    job.width = plan->type->lanes;
    plan->op->fold_columns(&job);
    for (size_t column = 0; column < inner; column++)
        memcpy(out + arrays_index(plan, column, column + 1, inner) * bytes,
               lanes + (job.width - inner + column) * bytes, bytes);
}

void panels_run_whole(const harness_task *task, size_t strip, size_t block, size_t end_block)
{
    const task_plan *plan = task->plan;
    bool scans = task->primitive == HARNESS_SCAN;
    size_t length = plan->shape.length;
    panel_part part = {strip, block, block * length, length};
    kernel_lane_summaries state[STRIP_SUMMARIES];
    if (!plan_has_narrow_columns(plan)) {
        kernel_columns_job job = wide_job(task, part, state);
        job.blocks = end_block - block;
        if (scans)
            scan_wide(task, job, panels_index(task, part));
        else
            plan->op->fold_columns(&job);
    } else if (scans) {
        segments_scan(task, block, arrays_block_start(task, end_block), arrays_prefetch(task));
    } else if (task->op == HARNESS_AFFINE ||
               length * plan->shape.inner < LONG_BLOCK_VECTORS * plan->type->lanes) {
        segments_fold(task, block, end_block);
    } else {
        for (; part.block < end_block; part.block++, part.first_row += length) {
            panels_summarise(task, part, state);
            plan->op->join_columns(state, state, 1, &task->init);
            panels_store_results(task, part, state);
        }
    }
}
