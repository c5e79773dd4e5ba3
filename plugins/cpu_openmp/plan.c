#include "plan.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    THREAD_BYTES = 16 << 10,        /* the least work for each thread */
    LEAST_OFFLOAD_BYTES = 96 << 10, /* the least work for all but the calling thread together */
    TILE_BYTES = 128 << 10, /* a scan of memory needs three tiles of input in a core's own cache */
    CACHED_TILE_BYTES = 512 << 10, /* otherwise fewer tiles are better: each costs a microsecond */
    MOST_TILES = 32, /* per thread, outside a scan: enough for all to finish together */
    FEW_THREADS = 4, /* with more, stealing from a slow thread is worth moving cached data */
    CORE_CACHE_BYTES = 1 << 20,
    USUAL_CACHE_BYTES = 32 << 20, /* the shared cache, where the system does not say */
    MOST_CACHE_BYTES = 64 << 20,  /* a larger one is shared with other jobs, and hardly faster */
    TILE_GRAIN = 256 /* tiles start a multiple of this many elements in, so all are aligned alike */
};

const kernel_set *plan_kernels(host_isa isa)
{
    static const kernel_set *const sets[HOST_ISA_COUNT] = {HOST_EACH_ISA(kernels)};
    return sets[isa];
}

bool plan_exceeds_cache(size_t bytes)
{
    long cache_bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);
    cache_bytes = cache_bytes > 0 ? MIN(cache_bytes, MOST_CACHE_BYTES) : USUAL_CACHE_BYTES;
    return bytes > (size_t)cache_bytes / 2; /* other cores and programs use it too */
}

size_t plan_threads_for(size_t bytes)
{
    size_t allowed = (size_t)MIN(omp_get_max_threads(), omp_get_thread_limit());
    size_t threads = MAX(1, MIN(bytes / THREAD_BYTES, allowed));
    return bytes - bytes / threads >= LEAST_OFFLOAD_BYTES ? threads : 1;
}

static task_plan make_plan(const harness_task *task)
{
    task_plan plan = {.type = plan_kernels(task->params[HOST_PARAM_ISA])->types[task->type]};
    plan.op = &plan.type->operators[task->op];
    plan.operand_bytes = plan.type->element_bytes * (task->op == HARNESS_AFFINE ? 2 : 1);
    size_t in_bytes = task->n * plan.operand_bytes;
    bool writes = task->primitive == HARNESS_SCAN || task->primitive == HARNESS_SAXPY;
    size_t bytes = in_bytes + (writes ? task->n * plan.type->element_bytes : 0);
    plan.uncached = plan_exceeds_cache(bytes);

    int64_t asked = task->params[HOST_PARAM_THREADS];
    /* 16-bit types are worked on as f32, and affine multiplies. */
    bool is_costly = plan.type->element_bytes == 2 || task->op == HARNESS_AFFINE;
    size_t threads =
        asked == HARNESS_AUTO ? plan_threads_for(is_costly ? 2 * bytes : bytes) : (size_t)asked;
    plan.exceeds_core_caches = bytes > threads * CORE_CACHE_BYTES;
    size_t length = MAX(task->n, 1);
    plan.steals_tiles = plan.exceeds_core_caches && (plan.uncached || threads > FEW_THREADS);
    size_t waves = plan.steals_tiles ? MIN(bytes / threads / TILE_BYTES, MOST_TILES) : 1;
    if (task->primitive == HARNESS_SCAN)
        waves =
            howmany(MAX(in_bytes, 1), threads * (plan.uncached ? TILE_BYTES : CACHED_TILE_BYTES));
    plan.tile_length = roundup(howmany(length, threads * waves), TILE_GRAIN);
    plan.tile_count = howmany(length, plan.tile_length);
    plan.threads = MIN(threads, plan.tile_count);
    return plan;
}

harness_status plan_prepare(harness_context *context, harness_task *task)
{
    harness_status status = host_choose_isa(context, task);
    if (status != HARNESS_OK)
        return status;
    task_plan cut = make_plan(task);
    size_t shared_bytes = cut.tile_count * sizeof(summary_slot) + cut.threads * sizeof(tile_queue);
    shared_bytes = cut.threads > 1 ? shared_bytes : 0;
    task_plan *plan = aligned_alloc(alignof(task_plan), sizeof cut + shared_bytes);
    if (!plan)
        return harness_fail(context, HARNESS_NO_MEMORY, "no memory for the tiles' summaries");
    *plan = cut;
    memset(plan->slots, 0, shared_bytes);
    plan->queues = cut.threads > 1 ? (tile_queue *)(plan->slots + cut.tile_count) : NULL;
    plan->pool = cut.threads > 1 ? thread_pool_start(cut.threads) : NULL;
    if (cut.threads > 1 && !plan->pool) {
        free(plan);
        return harness_fail(context, HARNESS_UNAVAILABLE,
                            "%zu threads could not be started; is OMP_THREAD_LIMIT lower?",
                            cut.threads);
    }
    task->params[HOST_PARAM_THREADS] = (int64_t)cut.threads;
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
