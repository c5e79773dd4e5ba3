/* Chooses the kernel for a task, and keeps its scratch memory valid from call to call. */
#include "plan.cuh"
#include "select.cuh"

namespace tuned
{
namespace
{

/* Whether the kernels for one flat array can do the task. A fold whose operator commutes gives the
 * same in both directions. */
bool is_flat(const harness_task &task)
{
    uint32_t harmless = HARNESS_FEATURE_U8;
    if (has_feature(task, HARNESS_FEATURE_ROWS) && task.outer == 1)
        harmless |= HARNESS_FEATURE_ROWS;
    if (task.primitive != HARNESS_SCAN && task.op != HARNESS_AFFINE)
        harmless |= HARNESS_FEATURE_REVERSE;
    return !has_feature(task, ~harmless);
}

template <harness_op Op>
Planner *planner_for(const harness_task &task)
{
    const bool scans = task.primitive == HARNESS_SCAN;
    if (is_flat(task))
        return scans ? plan_scan<Op> : plan_fold;
    /* Columns without elements are so many empty lines. */
    if (task.inner > 1 && task.n > 0)
        return plan_columns<Op>;
    return scans ? plan_line_scan<Op> : plan_line_fold<Op>;
}

} // namespace

cudaError_t plan_task(Plan &plan, const harness_task &task, unsigned multiprocessors)
{
    plan = {};
    plan.multiprocessors = multiprocessors;
    if (task.primitive == HARNESS_SAXPY)
        return plan_saxpy(plan, task);
    return with_op(task,
                   [&](auto op) { return planner_for<decltype(op)::value>(task)(plan, task); });
}

/* Whatever the scratch area holds might pass for a slot that a coming launch has published. */
cudaError_t clear_scratch(Plan &plan, cudaStream_t stream)
{
    plan.epoch = 0;
    return cudaMemsetAsync(plan.scratch, 0, plan.scratch_bytes, stream);
}

cudaError_t run_task(Plan &plan, const harness_task &task, cudaStream_t stream)
{
    if (plan.epoch == std::numeric_limits<decltype(plan.epoch)>::max())
        if (cudaError_t error = clear_scratch(plan, stream))
            return error;
    plan.epoch++;
    return plan.launcher(plan, task, stream);
}

} // namespace tuned
