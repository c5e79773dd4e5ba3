#include "segments.h"

#include "chunks.h"

#include <stdlib.h>
#include <sys/param.h>

static bool has_long_rows(const task_plan *plan)
{
    const task_shape *shape = &plan->shape;
    return !shape->is_ragged && shape->inner == 1 && shape->length >= plan->long_length;
}

static void scan_long_line(const harness_task *task, size_t at, size_t end, ptrdiff_t prefetch)
{
    kernel_scan_job job = arrays_scan_job(task, at, end, prefetch);
    ((const task_plan *)task->plan)->flat->scan(arrays_init(task), &job);
}

static void scan_line_by_line(const harness_task *task, size_t line, size_t end, ptrdiff_t prefetch)
{
    const task_plan *plan = task->plan;
    const task_shape *shape = &plan->shape;
    kernel_scan_lines_job job = {
        .length = shape->length, .long_length = plan->long_length, .init = task->init};
    for (size_t at; (at = arrays_block_start(task, line)) < end;) {
        size_t line_end = MIN(arrays_block_start(task, line + 1), end);
        if (line_end - at >= plan->long_length) {
            scan_long_line(task, at, line_end, prefetch);
            line++;
            continue;
        }
        job.scan = arrays_scan_job(task, at, end, 0);
        if (shape->is_ragged)
            job.offsets = task->offsets + arrays_index(plan, line, line, shape->outer);
        line += plan->op->scan_lines(&job);
    }
}

void segments_scan(const harness_task *task, size_t block, size_t end, ptrdiff_t prefetch)
{
    const task_plan *plan = task->plan;
    if (plan->scans_line_by_line) {
        scan_line_by_line(task, block, end, prefetch);
        return;
    }
    size_t at = arrays_block_start(task, block);
    chunk_scanner scanner;
    kernel_lane_summaries state;
    chunks_start(&scanner, task, &state, CHUNK_TO_TASK, prefetch);
    while (at < end) {
        chunk_bounds chunk = chunks_scan_next(&scanner, block, at, end);
        if (chunk.end < chunk.long_end)
            scan_long_line(task, chunk.end, chunk.long_end, prefetch);
        at = chunk.long_end, block = chunk.next_block;
    }
}

static void fold_long_line(const harness_task *task, size_t line)
{
    const task_plan *plan = task->plan;
    kernel_input input = arrays_input(task, arrays_block_start(task, line),
                                      arrays_block_start(task, line + 1), arrays_prefetch(task));
    void *out = arrays_block_results(task, line);
    if (input.reverse || input.in_b)
        plan->flat->fold(plan->flat->join(arrays_init(task), plan->flat->summarise(&input)), NULL,
                         0, false, out);
    else
        plan->flat->fold(arrays_init(task), input.in, input.n, plan->uncached, out);
}

/* For what `fold_lines` cannot do: narrow columns, and affine, whose order matters. */
static void fold_by_scan(const harness_task *task, size_t block, size_t end_block)
{
    chunk_scanner scanner;
    kernel_lane_summaries state;
    chunks_start(&scanner, task, &state, CHUNK_TO_PREFIXES, arrays_prefetch(task));
    size_t at = arrays_block_start(task, block), end = arrays_block_start(task, end_block);
    for (size_t unscanned = block; block < end_block;) {
        chunk_bounds chunk = {at, at, unscanned};
        if (at < end)
            chunk = chunks_scan_next(&scanner, unscanned, at, end);
        block = chunks_copy_results(&scanner, block, end_block, at, chunk.end);
        if (chunk.end < chunk.long_end)
            fold_long_line(task, block++);
        at = chunk.long_end, unscanned = chunk.next_block;
    }
}

void segments_fold(const harness_task *task, size_t block, size_t end_block)
{
    const task_plan *plan = task->plan;
    if (has_long_rows(plan)) {
        for (; block < end_block; block++)
            fold_long_line(task, block);
    } else if (plan->shape.inner > 1 ||
               (task->op == HARNESS_AFFINE && !plan_has_short_rows(plan))) {
        fold_by_scan(task, block, end_block);
    } else {
        size_t first = arrays_index(plan, block, end_block, plan->shape.outer);
        kernel_lines_job job = {
            .input = arrays_input_at(task, 0, task->n, labs(plan->prefetch)),
            .offsets = plan->shape.is_ragged ? task->offsets + first : NULL,
            .first = first * plan->shape.length,
            .length = plan->shape.length,
            .pattern = plan_has_short_rows(plan) ? &plan->row_pattern : NULL,
            .count = end_block - block,
            .init = task->init,
            .out = arrays_output_at(task, first),
            .long_length = plan->long_length,
            .loads_four = plan->loads_four,
            .flat = plan->flat,
        };
        plan->op->fold_lines(&job);
    }
}

void segments_summarise_rows(const harness_task *task, size_t at, size_t end,
                             kernel_lane_summaries *state)
{
    chunk_scanner scanner;
    chunks_start(&scanner, task, state, CHUNK_NO_OUTPUT, arrays_prefetch(task));
    chunks_scan_without_heads(&scanner, at, end);
}

void segments_scan_rows(const harness_task *task, size_t at, size_t end, ptrdiff_t prefetch,
                        kernel_lane_summaries *state)
{
    chunk_scanner scanner;
    chunks_start(&scanner, task, state, CHUNK_TO_TASK, prefetch);
    scanner.job.resumes = true;
    chunks_scan_without_heads(&scanner, at, end);
}
