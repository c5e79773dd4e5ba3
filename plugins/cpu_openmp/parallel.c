#include "parallel.h"

#include "arrays.h"
#include "columns.h"
#include "lines.h"
#include "tiles.h"

#include <sys/param.h>

harness_status parallel_fold(harness_context *context, const harness_task *task)
{
    (void)context;
    const task_plan *plan = task->plan;
    if (plan->is_one_call)
        plan->flat->fold(arrays_init(task), task->in, task->n, plan->uncached, task->out);
    else if (plan->shape.inner > 1)
        columns_run(task);
    else
        lines_fold(task);
    return HARNESS_OK;
}

harness_status parallel_scan(harness_context *context, const harness_task *task)
{
    (void)context;
    const task_plan *plan = task->plan;
    if (plan->is_one_call && !plan->prefetches) {
        kernel_scan_job job = {{task->in, .n = task->n}, task->out, .inclusive = task->inclusive};
        plan->flat->scan(arrays_init(task), &job);
    } else if (plan->shape.inner > 1) {
        columns_run(task);
    } else {
        lines_scan(task);
    }
    return HARNESS_OK;
}

static void saxpy_tile(const harness_task *task, size_t tile, uint64_t call, tile_summaries *out)
{
    (void)call, (void)out;
    const task_plan *plan = task->plan;
    size_t at = tile * plan->tile_work;
    plan->type->saxpy(task->alpha, (const char *)task->in + at * plan->operand_bytes,
                      arrays_output_at(task, at), MIN(task->n - at, plan->tile_work),
                      plan->uncached);
}

harness_status parallel_saxpy(harness_context *context, const harness_task *task)
{
    (void)context;
    const task_plan *plan = task->plan;
    if (plan->pool)
        tiles_run(task, saxpy_tile);
    else
        plan->type->saxpy(task->alpha, task->in, task->out, task->n, plan->uncached);
    return HARNESS_OK;
}
