/* Tiles hold equal work whatever the lines' lengths, so they start and end anywhere. A tile has up
 * to three parts: the rest of a line that began earlier, whole lines, and the start of a line that
 * ends later. Only the first and the last involve other tiles. */
#include "lines.h"

#include "segments.h"
#include "tiles.h"

#include <sys/param.h>

typedef struct tile_edge {
    size_t line; /* the first that earlier tiles do not finish */
    size_t at;   /* a position in that line, or at its end */
} tile_edge;

typedef struct tile_span {
    size_t number;
    tile_edge begin, end;
} tile_span;

static size_t work_before_line(const harness_task *task, size_t line)
{
    return arrays_block_start(task, line) + line * ((const task_plan *)task->plan)->line_work;
}

/* The last line before `beyond`, from `line` up, that starts within `work`. Each round probes many
 * offsets, so that their cache misses overlap. */
static size_t search_lines(const harness_task *task, size_t work, size_t line, size_t beyond)
{
    enum { WAYS = 16 };
    while (beyond - line > 1) {
        size_t step = howmany(beyond - line, WAYS), passed = 0;
        for (size_t probe = line + step; probe < beyond; probe += step)
            passed += work_before_line(task, probe) <= work;
        line += passed * step;
        beyond = MIN(beyond, line + step);
    }
    return line;
}

/* The edge before `tile`. Ragged lines need a search (merge path), from `least_line` up. */
static tile_edge find_edge(const harness_task *task, size_t tile, size_t least_line)
{
    const task_plan *plan = task->plan;
    if (tile >= plan->tile_count)
        return (tile_edge){plan->shape.outer, task->n};
    size_t work = tile * plan->tile_work, line = least_line;
    if (plan->shape.is_ragged) {
        size_t most_lines = (work - work_before_line(task, line)) / plan->line_work;
        line = search_lines(task, work, line, MIN(plan->shape.outer, line + most_lines + 1));
    } else if (plan->shape.outer > 1) {
        line = work / (plan->shape.length + plan->line_work);
    }
    return (tile_edge){line,
                       MIN(work - line * plan->line_work, arrays_block_start(task, line + 1))};
}

static tile_span find_tile(const harness_task *task, size_t tile, size_t least_line)
{
    tile_edge begin = find_edge(task, tile, least_line);
    return (tile_span){tile, begin, find_edge(task, tile + 1, begin.line)};
}

static bool resumes_a_line(const harness_task *task, const tile_span *tile)
{
    return tile->begin.at > arrays_block_start(task, tile->begin.line);
}

static kernel_summary summarise(const harness_task *task, size_t at, size_t end, ptrdiff_t prefetch)
{
    kernel_input input = arrays_input(task, at, end, prefetch);
    return ((const task_plan *)task->plan)->flat->summarise(&input);
}

/* The summary of the tile's part of the line that it leaves unfinished; the identity if none. */
static kernel_summary summarise_open_line(const harness_task *task, const tile_span *tile,
                                          ptrdiff_t prefetch)
{
    size_t start = arrays_block_start(task, tile->end.line);
    return summarise(task, MAX(start, tile->begin.at), tile->end.at, prefetch);
}

static void fold_tile(const harness_task *task, size_t number, uint64_t call, tile_summaries *out)
{
    (void)call;
    tile_span tile = find_tile(task, number, 0);
    tile_summaries parts = {.closed_line = NO_LINE};
    size_t line = tile.begin.line;
    if (line < tile.end.line && resumes_a_line(task, &tile)) {
        parts.closed_line = line++;
        parts.closing =
            summarise(task, tile.begin.at, arrays_block_start(task, line), arrays_prefetch(task));
    }
    if (line < tile.end.line)
        segments_fold(task, line, tile.end.line);
    parts.open = summarise_open_line(task, &tile, arrays_prefetch(task));
    *out = parts;
}

/* fold_tile() for a flat array. It skips the search for lines, which would be a tenth of the time
 * of a short fold. */
static void summarise_tile(const harness_task *task, size_t number, uint64_t call,
                           tile_summaries *out)
{
    (void)call;
    size_t work = ((const task_plan *)task->plan)->tile_work, at = number * work;
    out->open = summarise(task, at, MIN(at + work, task->n), arrays_prefetch(task));
}

static void fold_flat(const harness_task *task)
{
    const task_plan *plan = task->plan;
    const summary_slot *slots = tiles_run(task, summarise_tile);
    kernel_summary all = arrays_init(task);
    for (size_t tile = 0; tile < plan->tile_count; tile++)
        all = plan->flat->join(all, slots[tile].summaries.open);
    plan->flat->fold(all, NULL, 0, false, task->out);
}

void lines_fold(const harness_task *task)
{
    const task_plan *plan = task->plan;
    if (!plan->pool) {
        segments_fold(task, 0, plan->shape.outer);
        return;
    }
    if (plan_is_flat(plan)) {
        fold_flat(task);
        return;
    }
    const summary_slot *slots = tiles_run(task, fold_tile);

    /* The lines that span tiles are finished here, in order. */
    kernel_summary carry = arrays_init(task);
    for (size_t tile = 0; tile < plan->tile_count; tile++) {
        const tile_summaries *parts = &slots[tile].summaries;
        if (parts->closed_line != NO_LINE) {
            plan->flat->fold(plan->flat->join(carry, parts->closing), NULL, 0, false,
                             arrays_block_results(task, parts->closed_line));
            carry = arrays_init(task);
        }
        carry = plan->flat->join(carry, parts->open);
    }
}

static void post_summary(const harness_task *task, const tile_span *tile, uint64_t call)
{
    task_plan *plan = task->plan;
    if (tile->number + 1 >= plan->tile_count)
        return;
    summary_slot *slot = &plan->slots[tile->number];
    /* The tile has been prefetched into the second-level cache. Affine gains from the first too. */
    ptrdiff_t prefetch = task->op == HARNESS_AFFINE ? arrays_prefetch(task) : 0;
    slot->summaries.open = summarise_open_line(task, tile, prefetch);
    thread_pool_post(slot, call);
}

/* What a thread has joined so far: the part of `line` that lies before tile `next_tile`. */
typedef struct line_carry {
    size_t line, next_tile;
    kernel_summary summary;
} line_carry;

/* Brings the carry up to a tile that resumes a line. It waits only for the tiles of that line. */
static void advance_carry(const harness_task *task, line_carry *carry, const tile_span *tile,
                          uint64_t call)
{
    const task_plan *plan = task->plan;
    size_t line = tile->begin.line;
    if (carry->line != line)
        *carry =
            (line_carry){line, work_before_line(task, line) / plan->tile_work, arrays_init(task)};
    thread_pool_wait(plan->pool, plan->slots + carry->next_tile, tile->number - carry->next_tile,
                     call);
    for (; carry->next_tile < tile->number; carry->next_tile++)
        carry->summary =
            plan->flat->join(carry->summary, plan->slots[carry->next_tile].summaries.open);
}

static void scan_tile(const harness_task *task, const tile_span *tile, kernel_summary carry,
                      ptrdiff_t prefetch)
{
    const task_plan *plan = task->plan;
    size_t line = tile->begin.line;
    if (resumes_a_line(task, tile)) {
        line++;
        size_t end = MIN(arrays_block_start(task, line), tile->end.at);
        kernel_scan_job job = arrays_scan_job(task, tile->begin.at, end, prefetch);
        plan->flat->scan(carry, &job);
    }
    if (line <= tile->end.line)
        segments_scan(task, line, tile->end.at, prefetch);
}

/* A pipeline of three tiles per thread: it summarises the second, then scans the first while
 * prefetching the third. So memory is read once, and a summary is published one step before another
 * thread needs it. */
static void scan_tiles(const harness_task *task, size_t thread, uint64_t call, tile_summaries *out)
{
    (void)out;
    const task_plan *plan = task->plan;
    line_carry carry = {.line = NO_LINE};
    tile_span tile = find_tile(task, thread, 0);
    post_summary(task, &tile, call);
    tile_span second = find_tile(task, tiles_next(plan, thread), tile.end.line);
    while (tile.number < plan->tile_count) {
        post_summary(task, &second, call);
        if (resumes_a_line(task, &tile))
            advance_carry(task, &carry, &tile, call);
        tile_span third = find_tile(task, tiles_next(plan, second.number), second.end.line);
        bool prefetches = plan->prefetches && third.number + 1 < plan->tile_count;
        ptrdiff_t distance = prefetches ? (ptrdiff_t)(third.begin.at - tile.begin.at) : 0;
        scan_tile(task, &tile, carry.summary, plan->shape.reverse ? -distance : distance);
        tile = second, second = third;
    }
    kernel_finish_streaming();
}

static void scan_whole_rows(const harness_task *task, size_t number, uint64_t call,
                            tile_summaries *out)
{
    (void)call, (void)out;
    tile_span tile = find_tile(task, number, 0);
    segments_scan(task, tile.begin.line, tile.end.at, arrays_prefetch(task));
    kernel_finish_streaming();
}

void lines_scan(const harness_task *task)
{
    const task_plan *plan = task->plan;
    if (!plan->pool) {
        segments_scan(task, 0, task->n, arrays_prefetch(task));
        kernel_finish_streaming();
    } else if (plan->has_whole_rows) {
        tiles_run(task, scan_whole_rows);
    } else {
        tiles_run_in_order(task, scan_tiles);
    }
}
