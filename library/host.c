/* The host library: runs jobs on cpu_openmp's kernels, and keeps their plans and threads.
 *
 * A job for one thread runs on its caller, with no lock. Larger ones take turns on the process's
 * one pool, so they never compete for cores, and their results do not depend on other callers. */
#include "job.h"
#include "parallel.h"

#include <inttypes.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

/* What a plan was made for. */
typedef struct plan_key {
    harness_task task;
    int allowed_threads; /* 0 if there is no plan yet */
} plan_key;

static struct {
    pthread_mutex_t lock;
    thread_pool *pool;
    size_t pool_threads;
    task_plan *plan; /* of the last job on the pool */
    plan_key key;
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool keys_equal(const plan_key *one, const plan_key *other)
{
    return one->allowed_threads == other->allowed_threads &&
           job_shares_plan(&one->task, &other->task);
}

static void lock_pool(void)
{
    pthread_mutex_lock(&shared.lock);
}

static void unlock_pool(void)
{
    pthread_mutex_unlock(&shared.lock);
}

/* The child of a fork has none of the pool's threads, so it can neither use nor stop the pool. */
static void forget_pool(void)
{
    shared.pool = NULL;
    shared.pool_threads = 0;
    shared.key.allowed_threads = 0;
    unlock_pool();
}

__attribute__((constructor)) static void handle_forks(void)
{
    pthread_atfork(lock_pool, unlock_pool, forget_pool);
}

/* The first of the offsets from `first` up to `end` that is greater than the next, or NO_LINE. */
#ifdef __x86_64__
__attribute__((target_clones("avx512f", "avx2", "default")))
#endif
static size_t
find_fall(const int64_t *offsets, size_t first, size_t end)
{
    /* If no offset and no difference is negative, none falls. This form is vectorised. */
    uint64_t signs = 0;
#pragma omp simd reduction(| : signs)
    for (size_t i = first; i < end; i++)
        signs |= (uint64_t)offsets[i + 1] | ((uint64_t)offsets[i + 1] - (uint64_t)offsets[i]);
    for (size_t i = first; signs >> 63 && i < end; i++)
        if (offsets[i] > offsets[i + 1])
            return i;
    return NO_LINE;
}

static void find_fall_in_share(const harness_task *task, size_t thread, uint64_t call,
                               tile_summaries *out)
{
    (void)call;
    const size_t threads = ((const task_plan *)task->plan)->threads;
    out->closed_line = find_fall(task->offsets, task->segments * thread / threads,
                                 task->segments * (thread + 1) / threads);
}

static harness_status check_offsets(const harness_task *task)
{
    const task_plan *plan = task->plan;
    const int64_t *offsets = task->offsets;
    if (offsets[0] != 0 || offsets[task->segments] != (int64_t)task->n)
        return harness_fail(job_context(), HARNESS_ERROR,
                            "the offsets must run from 0 to %" PRIu64 ", not from %" PRId64
                            " to %" PRId64,
                            task->n, offsets[0], offsets[task->segments]);
    size_t fall = NO_LINE;
    if (plan->pool && task->segments > 1 << 12) {
        const summary_slot *found = thread_pool_run(plan->pool, find_fall_in_share, task);
        for (size_t thread = 0; thread < plan->threads && fall == NO_LINE; thread++)
            fall = found[thread].summaries.closed_line;
    } else {
        fall = find_fall(offsets, 0, task->segments);
    }
    if (fall == NO_LINE)
        return HARNESS_OK;
    return harness_fail(job_context(), HARNESS_ERROR,
                        "the offsets fall from %" PRId64 " to %" PRId64 " at index %zu",
                        offsets[fall], offsets[fall + 1], fall + 1);
}

static harness_status run_plan(task_plan *plan, harness_task *task, bool checks_offsets)
{
    task->plan = plan;
    if (checks_offsets && check_offsets(task) != HARNESS_OK)
        return HARNESS_ERROR;
    if (job_output_count(task) == 0)
        return HARNESS_OK;
    harness_primitive_fn *run = task->primitive == HARNESS_SCAN    ? parallel_scan
                                : task->primitive == HARNESS_SAXPY ? parallel_saxpy
                                                                   : parallel_fold;
    return run(job_context(), task);
}

/* Makes `shared.plan` a copy of the draft with threads to run it. The lock is held. */
static harness_status share_plan(const task_plan *draft, const plan_key *key)
{
    shared.key.allowed_threads = 0;
    if (shared.pool_threads < draft->threads) {
        if (shared.pool)
            thread_pool_stop(shared.pool);
        shared.pool = thread_pool_start(draft->threads);
        shared.pool_threads = shared.pool ? draft->threads : 0;
        if (!shared.pool)
            return harness_fail(job_context(), HARNESS_UNAVAILABLE,
                                "%zu threads could not be started", draft->threads);
        thread_pool_sleep_early(shared.pool);
    }
    free(shared.plan);
    shared.plan = plan_allocate(draft);
    if (!shared.plan)
        return harness_fail(job_context(), HARNESS_NO_MEMORY, "no memory for the job's plan");
    shared.plan->pool = shared.pool;
    thread_pool_use(shared.pool, draft->threads);
    shared.key = *key;
    return HARNESS_OK;
}

static harness_status run_job(const harness_job *job, harness_primitive primitive, bool inclusive)
{
    static _Thread_local plan_key draft_key;
    static _Thread_local task_plan draft;

    plan_key key;
    harness_task *task = &key.task;
    harness_status status = job_to_task(job, primitive, inclusive, task);
    if (status != HARNESS_OK || (job_output_count(task) == 0 && !task->offsets))
        return status;
    key.allowed_threads = omp_get_max_threads();
    if (!keys_equal(&key, &draft_key)) {
        task->params[HOST_PARAM_THREADS] = HARNESS_AUTO;
        task->params[HOST_PARAM_ISA] = host_widest_isa();
        draft = plan_make(task);
        draft_key = key;
    }
    const bool checks_offsets = task->offsets && !job->trust_offsets;
    if (draft.threads <= 1)
        return run_plan(&draft, task, checks_offsets);

    lock_pool();
    if (!keys_equal(&key, &shared.key))
        status = share_plan(&draft, &key);
    if (status == HARNESS_OK)
        status = run_plan(shared.plan, task, checks_offsets);
    unlock_pool();
    return status;
}

harness_status harness_reduce(const harness_job *job)
{
    return run_job(job, HARNESS_REDUCE, false);
}

harness_status harness_fold(const harness_job *job)
{
    return run_job(job, HARNESS_FOLD, false);
}

harness_status harness_inclusive_scan(const harness_job *job)
{
    return run_job(job, HARNESS_SCAN, true);
}

harness_status harness_exclusive_scan(const harness_job *job)
{
    return run_job(job, HARNESS_SCAN, false);
}

harness_status harness_saxpy(const harness_job *job)
{
    return run_job(job, HARNESS_SAXPY, false);
}

const char *harness_error(void)
{
    return job_context()->message;
}
