/* Chooses the kernel for a task, and keeps its scratch memory valid from call to call. */
#include "plan.cuh"
#include "select.cuh"
#include "tuning.cuh"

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

template <harness_type... Type>
unsigned bytes_of(harness_type type, Types<Type...>)
{
    return ((type == Type ? sizeof(Element<Type>) : 0) + ...);
}

/* NULL unless the task's equal lines have a kernel of their own. */
template <harness_op Op>
Planner *planner_for_shape(const harness_task &task)
{
    const Shape shape = {task.outer,           task.length,
                         task.inner,           bytes_of(task.type, AllTypes{}),
                         Op == HARNESS_AFFINE, task.primitive == HARNESS_SCAN};
    if (shape.suits_row_fold())
        return plan_row_fold<Op>;
    if (shape.suits_short_line_fold())
        return plan_short_line_fold<Op>;
    if (shape.suits_short_columns())
        return plan_short_columns<Op>;
    if (shape.suits_column_fold())
        return plan_column_fold<Op>;
    return shape.inner > 1 ? plan_columns<Op> : nullptr;
}

template <harness_op Op>
Planner *planner_for(const harness_task &task)
{
    const bool scans = task.primitive == HARNESS_SCAN;
    if (is_flat(task))
        return scans ? plan_scan<Op> : plan_fold;
    /* Any shape without elements is so many empty lines. */
    if (task.n > 0 && !has_feature(task, HARNESS_FEATURE_RAGGED))
        if (Planner *planner = planner_for_shape<Op>(task))
            return planner;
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
