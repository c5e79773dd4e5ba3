/* What each variant of cpu_vendor gives to backend.c. */
#ifndef VENDOR_RIVALS_H
#define VENDOR_RIVALS_H

#include "host.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { RIVAL_LINES = HARNESS_FEATURE_ROWS | HARNESS_FEATURE_COLUMNS | HARNESS_FEATURE_RAGGED };

/* Whether the task uses any of these features. */
static inline bool rival_uses(const harness_task *task, uint32_t features)
{
    return harness_task_features(task) & features;
}

/* A flat array is one line. */
static inline uint64_t rival_line_count(const harness_task *task)
{
    return rival_uses(task, RIVAL_LINES) ? task->segments : 1;
}

typedef struct line_range {
    size_t first, end;
} line_range;

/* Does those lines of a prepared task. */
typedef void rival_kernel(const harness_task *task, line_range lines);

/* Finds the kernel for a task that the rival supports, in one instruction set. */
typedef rival_kernel *rival_finder(const harness_task *task);

rival_finder serial_find_baseline, serial_find_avx2, serial_find_avx512;
rival_finder columns_find_baseline, columns_find_avx2, columns_find_avx512;
rival_finder simd_find_baseline, simd_find_avx2, simd_find_avx512;
rival_finder threaded_find_baseline, threaded_find_avx2, threaded_find_avx512;
rival_finder pstl_find_baseline, pstl_find_avx2, pstl_find_avx512;

typedef struct rival {
    /* NULL for a rival that supports every task. */
    harness_status (*supports)(harness_context *context, const harness_task *task);
    /* Chooses `threads` if that is `auto`, gets the threads ready and gives the kernel. */
    rival_kernel *(*start)(harness_task *task);
    /* Leaves no thread spinning. May be NULL. */
    void (*stop)(void);
    /* The library's version, if it was built in. May be NULL. */
    void (*facts)(harness_fact_fn *emit, void *sink);
    /* Shares two or more lines among threads. NULL if the kernel takes them all in one call. */
    void (*run_lines)(const harness_task *task, rival_kernel *kernel);
} rival;

extern const rival rival_serial, rival_omp, rival_pstl, rival_openblas;

/* Replaces `auto` in the task's `threads` with `usual`, and returns the number. */
static inline int rival_choose_threads(harness_task *task, int usual)
{
    if (task->params[HOST_PARAM_THREADS] == HARNESS_AUTO)
        task->params[HOST_PARAM_THREADS] = usual;
    return (int)task->params[HOST_PARAM_THREADS];
}

#ifdef __cplusplus
}
#endif

#endif
