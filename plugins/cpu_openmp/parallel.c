#include "parallel.h"

#include <sys/param.h>

static size_t tile_length(const harness_task *task, size_t tile)
{
    const task_plan *plan = task->plan;
    size_t left = task->n - tile * plan->tile_length;
    return MIN(left, plan->tile_length);
}

static const void *tile_input(const harness_task *task, size_t tile)
{
    const task_plan *plan = task->plan;
    return (const char *)task->in + tile * plan->tile_length * plan->operand_bytes;
}

static void *tile_output(const harness_task *task, size_t tile)
{
    const task_plan *plan = task->plan;
    return (char *)task->out + tile * plan->tile_length * plan->type->element_bytes;
}

static kernel_summary start_of(const harness_task *task)
{
    return (kernel_summary){.value = task->init, .error.u64 = 0};
}

/* Takes the first tile of a queue that ends before tile `end`. Returns `end` or more if the queue
 * is empty. */
static size_t claim_tile(tile_queue *queue, size_t end)
{
    return end - (size_t)atomic_fetch_sub_explicit(&queue->left, 1, memory_order_relaxed);
}

/* Work stealing, because cores differ in the bandwidth that they get. A thread first empties its
 * own queue, whose tiles its cache may hold from the last call, and then takes from the others.
 * Every queue is empty between calls. */
static void steal_tiles(const harness_task *task, size_t thread, uint64_t call,
                        thread_pool_work *on_tile)
{
    task_plan *plan = task->plan;
    for (size_t step = 0; step < plan->threads; step++) {
        size_t owner = (thread + step) % plan->threads;
        size_t first = plan->tile_count * owner / plan->threads;
        size_t end = plan->tile_count * (owner + 1) / plan->threads;
        tile_queue *queue = &plan->queues[owner];
        if (owner == thread)
            queue->left = (ptrdiff_t)(end - first);
        for (size_t tile; queue->left > 0 && (tile = claim_tile(queue, end)) < end;)
            plan->slots[tile].summary = on_tile(task, tile, call);
    }
}

static kernel_summary summarise_tile(const harness_task *task, size_t tile, uint64_t call)
{
    (void)call;
    const task_plan *plan = task->plan;
    return plan->op->summarise(tile_input(task, tile), tile_length(task, tile), plan->uncached);
}

static kernel_summary summarise_tiles(const harness_task *task, size_t thread, uint64_t call)
{
    steal_tiles(task, thread, call, summarise_tile);
    return NO_SUMMARY;
}

static kernel_summary join_all(const task_plan *plan, kernel_summary carry,
                               const summary_slot *slots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        carry = plan->op->join(carry, slots[i].summary);
    return carry;
}

/* Out of line, so that the path for one thread saves no registers. */
__attribute__((noinline)) static void fold_in_parallel(const harness_task *task)
{
    const task_plan *plan = task->plan;
    const summary_slot *summaries = plan->slots;
    if (plan->steals_tiles)
        thread_pool_run(plan->pool, summarise_tiles, task);
    else
        summaries = thread_pool_run(plan->pool, summarise_tile, task);
    kernel_summary all = join_all(plan, start_of(task), summaries, plan->tile_count);
    plan->op->fold(all, task->in, 0, false, task->out);
}

harness_status parallel_fold(harness_context *context, const harness_task *task)
{
    (void)context;
    const task_plan *plan = task->plan;
    if (plan->pool)
        fold_in_parallel(task);
    else
        plan->op->fold(start_of(task), task->in, task->n, plan->uncached, task->out);
    return HARNESS_OK;
}

static void post_summary(const harness_task *task, size_t tile, uint64_t call)
{
    task_plan *plan = task->plan;
    if (tile + 1 < plan->tile_count)
        thread_pool_post(&plan->slots[tile], call,
                         plan->op->summarise(tile_input(task, tile), plan->tile_length, false));
}

/* A scan's tiles must start in order. If the arrays fit in a cache, threads get them round-robin,
 * the same way in every call; otherwise from one queue. The result may be past the last tile. */
static size_t next_tile(const task_plan *plan, size_t tile)
{
    return plan->uncached ? claim_tile(plan->queues, plan->tile_count) : tile + plan->threads;
}

/* A pipeline of three tiles per thread: it summarises the second, then scans the first while
 * prefetching the third. So memory is read once, and a summary is published one step before another
 * thread needs it. */
static kernel_summary scan_own_tiles(const harness_task *task, size_t thread, uint64_t call)
{
    task_plan *plan = task->plan;
    kernel_summary carry = start_of(task);
    size_t tile = thread, second = next_tile(plan, tile), joined = 0;
    post_summary(task, tile, call);
    while (tile < plan->tile_count) {
        post_summary(task, second, call);
        thread_pool_wait(plan->pool, plan->slots + joined, tile - joined, call);
        carry = join_all(plan, carry, plan->slots + joined, tile - joined);
        size_t third = next_tile(plan, second);
        bool fetches = plan->exceeds_core_caches && third + 1 < plan->tile_count;
        kernel_scan_job job = {
            .in = tile_input(task, tile),
            .out = tile_output(task, tile),
            .n = tile_length(task, tile),
            .upcoming = fetches ? tile_input(task, third) : NULL,
            .inclusive = task->inclusive,
            .streaming = plan->uncached && !task->in_place,
        };
        plan->op->scan(carry, &job);
        joined = tile, tile = second, second = third;
    }
    return NO_SUMMARY;
}

harness_status parallel_scan(harness_context *context, const harness_task *task)
{
    (void)context;
    const task_plan *plan = task->plan;
    if (plan->pool) {
        if (plan->uncached)
            plan->queues->left = (ptrdiff_t)(plan->tile_count - plan->threads);
        thread_pool_run(plan->pool, scan_own_tiles, task);
    } else {
        kernel_scan_job job = {
            .in = task->in,
            .out = task->out,
            .n = task->n,
            .upcoming =
                plan->exceeds_core_caches ? (const char *)task->in + KERNEL_AHEAD_BYTES : NULL,
            .inclusive = task->inclusive,
            .streaming = plan->uncached && !task->in_place,
        };
        plan->op->scan(start_of(task), &job);
    }
    return HARNESS_OK;
}

static kernel_summary saxpy_tile(const harness_task *task, size_t tile, uint64_t call)
{
    (void)call;
    const task_plan *plan = task->plan;
    plan->type->saxpy(task->alpha, tile_input(task, tile), tile_output(task, tile),
                      tile_length(task, tile), plan->uncached);
    return NO_SUMMARY;
}

static kernel_summary saxpy_tiles(const harness_task *task, size_t thread, uint64_t call)
{
    steal_tiles(task, thread, call, saxpy_tile);
    return NO_SUMMARY;
}

harness_status parallel_saxpy(harness_context *context, const harness_task *task)
{
    (void)context;
    const task_plan *plan = task->plan;
    if (plan->pool)
        thread_pool_run(plan->pool, plan->steals_tiles ? saxpy_tiles : saxpy_tile, task);
    else
        plan->type->saxpy(task->alpha, task->in, task->out, task->n, plan->uncached);
    return HARNESS_OK;
}
