#include "team.h"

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
    return (kernel_summary){task->init, {.u64 = 0}};
}

/* Takes the first tile of a share that stops before tile `end`. Gives `end` or more if none is
 * left. */
static size_t claim_tile(plan_share *share, size_t end)
{
    return end - (size_t)atomic_fetch_sub_explicit(&share->left, 1, memory_order_relaxed);
}

/* Cores differ in the bandwidth that they get. So a member does its own share, which its cache may
 * hold from the last call, and then helps the others. Every share is empty between calls. */
static void share_tiles(const harness_task *task, size_t member, uint64_t call, crew_work *on_tile)
{
    task_plan *plan = task->plan;
    for (size_t step = 0; step < plan->threads; step++) {
        size_t owner = (member + step) % plan->threads;
        size_t first = plan->tile_count * owner / plan->threads;
        size_t end = plan->tile_count * (owner + 1) / plan->threads;
        plan_share *share = &plan->shares[owner];
        if (owner == member)
            share->left = (ptrdiff_t)(end - first);
        for (size_t tile; share->left > 0 && (tile = claim_tile(share, end)) < end;)
            plan->mailboxes[tile].summary = on_tile(task, tile, call);
    }
}

static kernel_summary summarise_tile(const harness_task *task, size_t tile, uint64_t call)
{
    (void)call;
    const task_plan *plan = task->plan;
    return plan->op->summarise(tile_input(task, tile), tile_length(task, tile), plan->is_far);
}

static kernel_summary summarise_tiles(const harness_task *task, size_t member, uint64_t call)
{
    share_tiles(task, member, call, summarise_tile);
    return CREW_NO_ANSWER;
}

static kernel_summary join_all(const task_plan *plan, kernel_summary carry,
                               const crew_mailbox *mailboxes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        carry = plan->op->join(carry, mailboxes[i].summary);
    return carry;
}

/* Out of line, so that the path for one thread saves no registers. */
__attribute__((noinline)) static void fold_in_parallel(const harness_task *task)
{
    const task_plan *plan = task->plan;
    const crew_mailbox *summaries = plan->mailboxes;
    if (plan->shares_tiles)
        crew_run(plan->crew, summarise_tiles, task);
    else
        summaries = crew_run(plan->crew, summarise_tile, task);
    kernel_summary all = join_all(plan, start_of(task), summaries, plan->tile_count);
    plan->op->fold(all, task->in, 0, false, task->out);
}

harness_status team_fold(harness_context *context, const harness_task *task)
{
    (void)context;
    const task_plan *plan = task->plan;
    if (plan->crew)
        fold_in_parallel(task);
    else
        plan->op->fold(start_of(task), task->in, task->n, plan->is_far, task->out);
    return HARNESS_OK;
}

static void post_summary(const harness_task *task, size_t tile, uint64_t call)
{
    task_plan *plan = task->plan;
    if (tile + 1 < plan->tile_count)
        crew_post(&plan->mailboxes[tile], call,
                  plan->op->summarise(tile_input(task, tile), plan->tile_length, false));
}

/* A scan's tiles must start in order. Arrays that fit in a cache are dealt out in turn, the same
 * way in every call; others come from one share. The tile after `tile` may be past the last. */
static size_t next_tile(const task_plan *plan, size_t tile)
{
    return plan->is_far ? claim_tile(plan->shares, plan->tile_count) : tile + plan->threads;
}

/* A thread has three tiles in hand. It sums the second, then scans the first while it fetches the
 * third. So memory is read once, and a summary is posted a turn before it is needed. */
static kernel_summary scan_own_tiles(const harness_task *task, size_t member, uint64_t call)
{
    task_plan *plan = task->plan;
    kernel_summary carry = start_of(task);
    size_t tile = member, second = next_tile(plan, tile), joined = 0;
    post_summary(task, tile, call);
    while (tile < plan->tile_count) {
        post_summary(task, second, call);
        crew_await(plan->crew, plan->mailboxes + joined, tile - joined, call);
        carry = join_all(plan, carry, plan->mailboxes + joined, tile - joined);
        size_t third = next_tile(plan, second);
        bool fetches = plan->is_long && third + 1 < plan->tile_count;
        kernel_scan_job job = {
            .in = tile_input(task, tile),
            .out = tile_output(task, tile),
            .n = tile_length(task, tile),
            .upcoming = fetches ? tile_input(task, third) : NULL,
            .inclusive = task->inclusive,
            .streaming = plan->is_far && !task->in_place,
        };
        plan->op->scan(carry, &job);
        joined = tile, tile = second, second = third;
    }
    return CREW_NO_ANSWER;
}

harness_status team_scan(harness_context *context, const harness_task *task)
{
    (void)context;
    const task_plan *plan = task->plan;
    if (plan->crew) {
        if (plan->is_far)
            plan->shares->left = (ptrdiff_t)(plan->tile_count - plan->threads);
        crew_run(plan->crew, scan_own_tiles, task);
    } else {
        kernel_scan_job job = {
            .in = task->in,
            .out = task->out,
            .n = task->n,
            .upcoming = plan->is_long ? (const char *)task->in + KERNEL_AHEAD_BYTES : NULL,
            .inclusive = task->inclusive,
            .streaming = plan->is_far && !task->in_place,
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
                      tile_length(task, tile), plan->is_far);
    return CREW_NO_ANSWER;
}

static kernel_summary saxpy_tiles(const harness_task *task, size_t member, uint64_t call)
{
    share_tiles(task, member, call, saxpy_tile);
    return CREW_NO_ANSWER;
}

harness_status team_saxpy(harness_context *context, const harness_task *task)
{
    (void)context;
    const task_plan *plan = task->plan;
    if (plan->crew)
        crew_run(plan->crew, plan->shares_tiles ? saxpy_tiles : saxpy_tile, task);
    else
        plan->type->saxpy(task->alpha, task->in, task->out, task->n, plan->is_far);
    return HARNESS_OK;
}
