#include "tiles.h"

/* Takes the first tile of a queue that ends before tile `end`. Returns `end` or more if the queue
 * is empty. */
static size_t claim_tile(tile_queue *queue, size_t end)
{
    return end - (size_t)atomic_fetch_sub_explicit(&queue->left, 1, memory_order_relaxed);
}

/* Cores differ in the bandwidth that they get. A thread first empties its own queue, whose tiles
 * its cache may hold from the last call, and then takes from the others. Every queue is empty
 * between calls. */
static void steal_tiles(const harness_task *task, size_t thread, uint64_t call, tile_summaries *out)
{
    (void)out;
    task_plan *plan = task->plan;
    for (size_t step = 0; step < plan->threads; step++) {
        size_t owner = (thread + step) % plan->threads;
        size_t first = plan->tile_count * owner / plan->threads;
        size_t end = plan->tile_count * (owner + 1) / plan->threads;
        tile_queue *queue = &plan->queues[owner];
        if (owner == thread)
            queue->left = (ptrdiff_t)(end - first);
        for (size_t tile; queue->left > 0 && (tile = claim_tile(queue, end)) < end;)
            plan->on_tile(task, tile, call, &plan->slots[tile].summaries);
    }
}

const summary_slot *tiles_run(const harness_task *task, thread_pool_work *on_tile)
{
    task_plan *plan = task->plan;
    if (!plan->steals_tiles)
        return thread_pool_run(plan->pool, on_tile, task);
    if (plan->on_tile != on_tile) /* Writing would take the line from the other cores' caches. */
        plan->on_tile = on_tile;
    thread_pool_run(plan->pool, steal_tiles, task);
    return plan->slots;
}

void tiles_run_in_order(const harness_task *task, thread_pool_work *work)
{
    const task_plan *plan = task->plan;
    if (plan->uncached)
        plan->queues->left = (ptrdiff_t)(plan->tile_count - plan->threads);
    thread_pool_run(plan->pool, work, task);
}

/* If the arrays fit in a cache, threads get tiles round-robin, the same way in every call.
 * Otherwise they share one queue. */
size_t tiles_next(const task_plan *plan, size_t tile)
{
    return plan->uncached ? claim_tile(plan->queues, plan->tile_count) : tile + plan->threads;
}
