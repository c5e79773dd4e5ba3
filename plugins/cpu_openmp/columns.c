/* If there are enough panels for the threads, a tile is a run of whole ones. Otherwise each panel
 * is cut into pieces along its length. Pieces are numbered through the first of every panel, then
 * the second, and so on. */
#include "columns.h"

#include "panels.h"
#include "tiles.h"

#include <string.h>
#include <sys/param.h>

static size_t panel_count(const task_plan *plan)
{
    return plan->shape.outer * plan->columns.strips;
}

/* Neighbouring strips mostly go to one thread, since their rows share lines of the cache. */
static void run_panels(const harness_task *task, size_t tile, uint64_t call, tile_summaries *out)
{
    (void)call, (void)out;
    const task_plan *plan = task->plan;
    size_t strips = plan->columns.strips, panels = panel_count(plan);
    size_t end = panels * (tile + 1) / plan->tile_count;
    for (size_t panel = panels * tile / plan->tile_count, count; panel < end; panel += count) {
        size_t block = panel / strips;
        count = strips == 1 ? end - panel : 1;
        panels_run_whole(task, panel % strips, block, block + count);
    }
    kernel_finish_streaming();
}

static panel_part find_piece(const task_plan *plan, size_t number)
{
    const column_tiling *tiling = &plan->columns;
    size_t panels = panel_count(plan), panel = number % panels;
    size_t block = panel / tiling->strips, row = number / panels * tiling->piece_rows;
    return (panel_part){panel % tiling->strips, block, block * plan->shape.length + row,
                        MIN(tiling->piece_rows, plan->shape.length - row)};
}

static kernel_lane_summaries *shared_summaries(const task_plan *plan, size_t number)
{
    return plan->carries + number * plan->columns.strip_vectors;
}

static void copy_summaries(const task_plan *plan, kernel_lane_summaries *to,
                           const kernel_lane_summaries *from, size_t vectors)
{
    memcpy(to, from, vectors * 2 * plan->type->lanes * plan->type->lane_bytes);
}

/* A tile of a fold is a run of pieces. */
static void summarise_pieces(const harness_task *task, size_t tile, uint64_t call,
                             tile_summaries *out)
{
    (void)call, (void)out;
    const task_plan *plan = task->plan;
    size_t count = panel_count(plan) * plan->columns.pieces;
    size_t end = count * (tile + 1) / plan->tile_count;
    for (size_t number = count * tile / plan->tile_count; number < end; number++) {
        panel_part piece = find_piece(plan, number);
        kernel_lane_summaries own[STRIP_SUMMARIES];
        panels_summarise(task, piece, own);
        copy_summaries(plan, shared_summaries(plan, number), own,
                       panels_vectors(plan, piece.strip));
    }
}

/* The calling thread joins the pieces' summaries, in order. */
static void fold_pieces(const harness_task *task)
{
    const task_plan *plan = task->plan;
    tiles_run(task, summarise_pieces);
    for (size_t panel = 0, panels = panel_count(plan); panel < panels; panel++) {
        panel_part first = find_piece(plan, panel);
        size_t vectors = panels_vectors(plan, first.strip);
        kernel_lane_summaries all[STRIP_SUMMARIES];
        for (size_t piece = 0; piece < plan->columns.pieces; piece++)
            plan->op->join_columns(all, shared_summaries(plan, piece * panels + panel), vectors,
                                   piece == 0 ? &task->init : NULL);
        panels_store_results(task, first, all);
    }
}

/* A tile of a scan is one piece. The thread summarises it, waits for its panel's carry, passes that
 * on, and only then scans the piece, from its own cache, while prefetching its next one. Returns
 * that one's number. Joining all earlier summaries in every thread, as for lines, would move a
 * summary per column between every two cores. */
static size_t scan_piece(const harness_task *task, size_t tile, uint64_t call)
{
    task_plan *plan = task->plan;
    panel_part piece = find_piece(plan, tile);
    size_t panels = panel_count(plan), vectors = panels_vectors(plan, piece.strip);
    bool is_first = tile < panels, is_last = tile + panels >= plan->tile_count;

    kernel_lane_summaries own[STRIP_SUMMARIES], before[STRIP_SUMMARIES];
    kernel_lane_summaries *carry = shared_summaries(plan, tile % panels);
    if (!is_last)
        panels_summarise(task, piece, own);
    if (!is_first) {
        thread_pool_wait(plan->pool, &plan->slots[tile - panels], 1, call);
        copy_summaries(plan, before, carry, vectors);
    }
    if (!is_last) {
        plan->op->join_columns(carry, own, vectors, is_first ? &task->init : NULL);
        thread_pool_post(&plan->slots[tile], call);
    }
    size_t next = tiles_next(plan, tile), distance = 0;
    if (plan->uncached && next < plan->tile_count)
        distance = panels_index(task, find_piece(plan, next)) - panels_index(task, piece);
    panels_scan(task, piece, before, !is_first, (ptrdiff_t)distance);
    return next;
}

static void scan_pieces(const harness_task *task, size_t thread, uint64_t call, tile_summaries *out)
{
    (void)out;
    const task_plan *plan = task->plan;
    for (size_t tile = thread; tile < plan->tile_count;)
        tile = scan_piece(task, tile, call);
    kernel_finish_streaming();
}

void columns_run(const harness_task *task)
{
    const task_plan *plan = task->plan;
    if (!plan->pool)
        run_panels(task, 0, 0, NULL);
    else if (plan->columns.pieces == 1)
        tiles_run(task, run_panels);
    else if (task->primitive == HARNESS_SCAN)
        tiles_run_in_order(task, scan_pieces);
    else
        fold_pieces(task);
}
