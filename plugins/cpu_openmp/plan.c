#include "plan.h"

#include "patterns.h"
#include "strategy.h"
#include "tuning.h"

#include <stdlib.h>
#include <string.h>

const kernel_set *plan_kernels(host_isa isa)
{
    static const kernel_set *const sets[HOST_ISA_COUNT] = {HOST_EACH_ISA(kernels)};
    return sets[isa];
}

static task_shape shape_of(const harness_task *task)
{
    uint32_t features = harness_task_features(task);
    task_shape shape = {
        .outer = 1,
        .length = task->n,
        .inner = 1,
        .is_ragged = features & HARNESS_FEATURE_RAGGED,
        .is_split = features & HARNESS_FEATURE_SPLIT,
        .reverse = features & HARNESS_FEATURE_REVERSE &&
                   (task->primitive == HARNESS_SCAN || task->op == HARNESS_AFFINE),
    };
    if (!(features & (HARNESS_FEATURE_ROWS | HARNESS_FEATURE_COLUMNS | HARNESS_FEATURE_RAGGED)))
        return shape;
    if (task->n == 0) /* Whatever the shape, it is so many empty rows. */
        return (task_shape){.outer = task->segments, .inner = 1};
    if (shape.is_ragged)
        shape.outer = task->segments;
    else
        shape.outer = task->outer, shape.length = task->length, shape.inner = task->inner;
    return shape;
}

static void choose_kernels(task_plan *plan, const harness_task *task)
{
    const kernel_set *kernels = plan->kernels = plan_kernels(task->params[HOST_PARAM_ISA]);
    bool widens = harness_task_features(task) & HARNESS_FEATURE_WIDEN;
    harness_type type = task->type;
    if (!widens && (task->op == HARNESS_SUM || task->op == HARNESS_AFFINE))
        type = type == HARNESS_U8    ? HARNESS_I8
               : type == HARNESS_U32 ? HARNESS_I32
               : type == HARNESS_U64 ? HARNESS_I64
                                     : type;
    plan->type = (widens ? kernels->widening : kernels->types)[type];
    plan->flat = &plan->type->operators[task->op];
    const task_shape *shape = &plan->shape;
    if (!plan->flat->scan_segments && !plan_is_flat(plan) && shape->inner < plan->type->lanes)
        plan->type = kernels->in_words[type];
    plan->op = &plan->type->operators[task->op];
    plan->operand_bytes =
        plan->type->element_bytes * (task->op == HARNESS_AFFINE && !shape->is_split ? 2 : 1);
    plan->prefetch =
        (ptrdiff_t)(KERNEL_AHEAD_BYTES / plan->operand_bytes) * (shape->reverse ? -1 : 1);
}

task_plan plan_make(const harness_task *task)
{
    task_plan plan = {.shape = shape_of(task)};
    const task_shape *shape = &plan.shape;
    choose_kernels(&plan, task);
    tuning_choose_tiles(&plan, task);
    strategy_choose(&plan, task);
    plan.is_one_call =
        plan_is_flat(&plan) && plan.threads == 1 && !shape->reverse && !shape->is_split;
    if (!plan_is_flat(&plan) && plan_has_narrow_columns(&plan))
        patterns_make_scan(&plan.scan_pattern, plan.type, shape->inner, shape->length);
    if (!plan_is_flat(&plan) && plan_has_short_rows(&plan))
        patterns_make_rows(&plan.row_pattern, plan.type, shape->length, shape->reverse);
    return plan;
}

task_plan *plan_allocate(const task_plan *draft)
{
    size_t slots = draft->threads > 1 ? draft->tile_count : 0;
    size_t queues = draft->threads > 1 ? draft->threads : 0;
    size_t zeroed_bytes = slots * sizeof(summary_slot) + queues * sizeof(tile_queue);
    size_t carry_bytes =
        draft->columns.carry_count * draft->columns.strip_vectors * sizeof(kernel_lane_summaries);
    task_plan *plan = aligned_alloc(alignof(task_plan), sizeof *plan + zeroed_bytes + carry_bytes);
    if (!plan)
        return NULL;
    *plan = *draft;
    memset(plan->slots, 0, zeroed_bytes);
    plan->queues = (tile_queue *)(plan->slots + slots);
    plan->carries = (kernel_lane_summaries *)(plan->queues + queues);
    return plan;
}

harness_status plan_prepare(harness_context *context, harness_task *task)
{
    harness_status status = host_choose_isa(context, task);
    if (status != HARNESS_OK)
        return status;
    task_plan draft = plan_make(task);
    task_plan *plan = plan_allocate(&draft);
    if (!plan)
        return harness_fail(context, HARNESS_NO_MEMORY, "no memory for the tiles' summaries");
    plan->pool = draft.threads > 1 ? thread_pool_start(draft.threads) : NULL;
    if (draft.threads > 1 && !plan->pool) {
        free(plan);
        return harness_fail(context, HARNESS_UNAVAILABLE,
                            "%zu threads could not be started; is OMP_THREAD_LIMIT lower?",
                            draft.threads);
    }
    task->params[HOST_PARAM_THREADS] = (int64_t)draft.threads;
    task->plan = plan;
    return HARNESS_OK;
}

void plan_finish(harness_context *context, harness_task *task)
{
    (void)context;
    task_plan *plan = task->plan;
    if (plan->pool)
        thread_pool_stop(plan->pool);
    free(plan);
    task->plan = NULL;
}
