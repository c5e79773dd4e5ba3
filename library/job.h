/* Checks a caller's job, and turns it into the task that the kernels take. */
#ifndef LIBRARY_JOB_H
#define LIBRARY_JOB_H

#include <harness/primitives.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The calling thread's context, whose `message` says why its last call failed. */
harness_context *job_context(void);

/* Reads none of the job's arrays. */
harness_status job_to_task(const harness_job *job, harness_primitive primitive, bool inclusive,
                           harness_task *task);

/* How many elements the task writes. */
static inline uint64_t job_output_count(const harness_task *task)
{
    bool has_one_per_line = task->primitive == HARNESS_REDUCE || task->primitive == HARNESS_FOLD;
    return has_one_per_line ? task->segments : task->n;
}

/* Whether one plan serves both tasks: they differ only in their arrays and values. */
static inline bool job_shares_plan(const harness_task *one, const harness_task *other)
{
    return one->n == other->n && one->primitive == other->primitive && one->op == other->op &&
           one->type == other->type && one->features == other->features &&
           one->outer == other->outer && one->inner == other->inner &&
           one->segments == other->segments;
}

#ifdef __cplusplus
}
#endif

#endif
