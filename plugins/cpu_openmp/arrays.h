/* Finding things in a prepared task's arrays.
 *
 * Positions, and the numbers of blocks and lines, count in the direction of the work: in reverse,
 * position 0 is the array's last element and line 0 its last line. So the code that cuts up and
 * joins the work is the same in both directions. */
#ifndef CPU_ARRAYS_H
#define CPU_ARRAYS_H

#include "plan.h"

/* The position of a block's first element. `block` may be one past the last. */
static inline size_t arrays_block_start(const harness_task *task, size_t block)
{
    const task_shape *shape = &((const task_plan *)task->plan)->shape;
    if (!shape->is_ragged)
        return block * shape->length * shape->inner;
    return shape->reverse ? task->n - (size_t)task->offsets[shape->outer - block]
                          : (size_t)task->offsets[block];
}

/* Where items `first` up to `end`, of `total`, start in memory. */
static inline size_t arrays_index(const task_plan *plan, size_t first, size_t end, size_t total)
{
    return plan->shape.reverse ? total - end : first;
}

/* The `count` operands from an index in memory. */
static inline kernel_input arrays_input_at(const harness_task *task, size_t index, size_t count,
                                           ptrdiff_t prefetch)
{
    const task_plan *plan = task->plan;
    size_t offset = index * plan->operand_bytes;
    const void *in_b = plan->shape.is_split ? (const char *)task->in_b + offset : NULL;
    return (kernel_input){(const char *)task->in + offset, in_b, count, prefetch,
                          plan->shape.reverse};
}

static inline void *arrays_output_at(const harness_task *task, size_t index)
{
    return (char *)task->out + index * ((const task_plan *)task->plan)->type->result_bytes;
}

/* The operands from position `at` up to `end`. */
static inline kernel_input arrays_input(const harness_task *task, size_t at, size_t end,
                                        ptrdiff_t prefetch)
{
    return arrays_input_at(task, arrays_index(task->plan, at, end, task->n), end - at, prefetch);
}

/* The scan of those operands. */
static inline kernel_scan_job arrays_scan_job(const harness_task *task, size_t at, size_t end,
                                              ptrdiff_t prefetch)
{
    const task_plan *plan = task->plan;
    return (kernel_scan_job){
        .input = arrays_input(task, at, end, prefetch),
        .out = arrays_output_at(task, arrays_index(plan, at, end, task->n)),
        .inclusive = task->inclusive,
        .streaming = plan->streams && !task->in_place,
    };
}

/* Where a fold puts the results of a block. */
static inline void *arrays_block_results(const harness_task *task, size_t block)
{
    const task_plan *plan = task->plan;
    return arrays_output_at(task, arrays_index(plan, block, block + 1, plan->shape.outer) *
                                      plan->shape.inner);
}

/* The prefetch distance for a kernel that is the first to read its input. */
static inline ptrdiff_t arrays_prefetch(const harness_task *task)
{
    const task_plan *plan = task->plan;
    return plan->prefetches ? plan->prefetch : 0;
}

static inline kernel_summary arrays_init(const harness_task *task)
{
    return (kernel_summary){.value = task->init, .error.u64 = 0};
}

#endif
