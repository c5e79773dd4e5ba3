/* If there are enough panels for the threads, a tile is a run of whole ones. Otherwise each panel
 * is cut into pieces along its length, and a carry for each column passes from piece to piece. */
#include "columns.h"

#include "segments.h"
#include "tiles.h"

#include <string.h>
#include <sys/param.h>

/* Some rows of one panel. Rows are numbered through all the blocks. */
typedef struct panel_part {
    size_t strip, block, first_row, rows;
} panel_part;

static size_t strip_start(const task_plan *plan, size_t strip)
{
    const column_tiling *tiling = &plan->columns;
    if (strip == tiling->strips)
        return plan->shape.inner;
    return plan->shape.inner / tiling->grain * strip / tiling->strips * tiling->grain;
}

/* The job that does the task's own primitive on a part, as if that were a whole panel. */
static kernel_columns_job wide_job(const harness_task *task, panel_part part,
                                   kernel_lane_summaries *state)
{
    const task_plan *plan = task->plan;
    size_t inner = plan->shape.inner, result_bytes = plan->type->result_bytes;
    size_t column = strip_start(plan, part.strip),
           width = strip_start(plan, part.strip + 1) - column;
    size_t at = part.first_row * inner,
           index = arrays_index(plan, at, at + inner, task->n) + column;
    ptrdiff_t stride = plan->shape.reverse ? -(ptrdiff_t)inner : (ptrdiff_t)inner;
    bool by_single_rows = plan->columns.by_single_rows;
    /* At least one sweep of the kernel ahead. */
    size_t rows_ahead = MAX(by_single_rows ? 1 : KERNEL_SWEEP_ROWS,
                            KERNEL_AHEAD_BYTES / (width * plan->operand_bytes));
    bool scans = task->primitive == HARNESS_SCAN;
    bool rows_are_aligned = ((uintptr_t)task->out | inner * result_bytes) % CACHE_LINE_BYTES == 0;
    return (kernel_columns_job){
        .scan.input =
            arrays_input_at(task, index, 0, plan->uncached ? (ptrdiff_t)rows_ahead * stride : 0),
        .scan.out = scans ? arrays_output_at(task, index)
                          : (char *)arrays_block_results(task, part.block) + column * result_bytes,
        .scan.inclusive = task->inclusive,
        .scan.streaming = plan->uncached && !task->in_place && rows_are_aligned,
        .stride = stride,
        .blocks = 1,
        .rows = part.rows,
        .width = width,
        .by_single_rows = by_single_rows,
        .init = task->init,
        .state = state,
    };
}

static void run_whole_blocks(const harness_task *task, size_t strip, size_t block, size_t end_block)
{
    const task_plan *plan = task->plan;
    bool scans = task->primitive == HARNESS_SCAN;
    if (!plan_has_narrow_columns(plan)) {
        kernel_lane_summaries state[STRIP_SUMMARIES];
        size_t length = plan->shape.length;
        kernel_columns_job job =
            wide_job(task, (panel_part){strip, block, block * length, length}, state);
        job.blocks = end_block - block;
        (scans ? plan->op->scan_columns : plan->op->fold_columns)(&job);
    } else if (scans) {
        segments_scan(task, block, arrays_block_start(task, end_block), arrays_prefetch(task));
    } else {
        segments_fold(task, block, end_block);
    }
}

/* Panels are numbered through the blocks of one strip, and then of the next. */
static void run_panels(const harness_task *task, size_t tile, uint64_t call, tile_summaries *out)
{
    (void)call, (void)out;
    const task_plan *plan = task->plan;
    size_t outer = plan->shape.outer, panels = outer * plan->columns.strips;
    size_t end = panels * (tile + 1) / plan->tile_count;
    for (size_t panel = panels * tile / plan->tile_count, count; panel < end; panel += count) {
        size_t block = panel % outer;
        count = MIN(outer - block, end - panel);
        run_whole_blocks(task, panel / outer, block, block + count);
    }
    kernel_finish_streaming();
}

static void steal_panels(const harness_task *task, size_t thread, uint64_t call,
                         tile_summaries *out)
{
    (void)out;
    tiles_steal(task, thread, call, run_panels);
}

static void summarise_piece(const harness_task *task, panel_part piece,
                            kernel_lane_summaries *state)
{
    const task_plan *plan = task->plan;
    size_t at = piece.first_row * plan->shape.inner;
    if (plan_has_narrow_columns(plan)) {
        segments_summarise_rows(task, at, at + piece.rows * plan->shape.inner, state);
    } else {
        kernel_columns_job job = wide_job(task, piece, state);
        job.scan.out = NULL;
        plan->op->fold_columns(&job);
    }
}

/* If it `resumes`, `state` holds the summaries of the block's earlier rows. */
static void scan_piece(const harness_task *task, panel_part piece, kernel_lane_summaries *state,
                       bool resumes)
{
    const task_plan *plan = task->plan;
    size_t at = piece.first_row * plan->shape.inner, end = at + piece.rows * plan->shape.inner;
    if (!plan_has_narrow_columns(plan)) {
        kernel_columns_job job = wide_job(task, piece, state);
        job.resumes = resumes;
        job.scan.input.prefetch = 0;
        plan->op->scan_columns(&job);
    } else if (resumes) {
        segments_scan_rows(task, at, end, state);
    } else {
        segments_scan(task, piece.block, end, 0);
    }
}

/* Stores the results of a fold from the summaries of a whole panel. */
static void store_results(const harness_task *task, panel_part piece, kernel_lane_summaries *state)
{
    const task_plan *plan = task->plan;
    kernel_columns_job job = wide_job(task, piece, state);
    job.rows = 0;
    job.resumes = true;
    if (!plan_has_narrow_columns(plan)) {
        plan->op->fold_columns(&job);
        return;
    }
    /* Narrow columns are in the last lanes, in the direction of the work. */
    char *out = job.scan.out, lanes[sizeof(kernel_vector)];
    size_t inner = plan->shape.inner, bytes = plan->type->result_bytes;
    job.scan.out = lanes;
    job.width = plan->type->lanes;
    plan->op->fold_columns(&job);
    for (size_t column = 0; column < inner; column++)
        memcpy(out + arrays_index(plan, column, column + 1, inner) * bytes,
               lanes + (job.width - inner + column) * bytes, bytes);
}

/* Summarises a piece, waits for the carry, passes it on, and only then scans the piece, from the
 * thread's own cache. Joining all earlier summaries in every thread, as for lines, would move a
 * summary per column between every two cores. */
static void run_piece(const harness_task *task, size_t tile, uint64_t call)
{
    task_plan *plan = task->plan;
    const column_tiling *tiling = &plan->columns;
    size_t panels = plan->shape.outer * tiling->strips, panel = tile % panels;
    size_t block = panel / tiling->strips, row = tile / panels * tiling->piece_rows;
    panel_part piece = {panel % tiling->strips, block, block * plan->shape.length + row,
                        MIN(tiling->piece_rows, plan->shape.length - row)};
    size_t width = strip_start(plan, piece.strip + 1) - strip_start(plan, piece.strip);
    size_t vectors = howmany(width, plan->type->lanes);
    bool scans = task->primitive == HARNESS_SCAN, is_last = row + piece.rows == plan->shape.length;

    kernel_lane_summaries own[STRIP_SUMMARIES], before[STRIP_SUMMARIES];
    kernel_lane_summaries *carry = plan->carries + panel * STRIP_SUMMARIES;
    if (!scans || !is_last)
        summarise_piece(task, piece, own);
    if (row > 0)
        thread_pool_wait(plan->pool, &plan->slots[tile - panels], 1, call);
    if (scans && row > 0)
        memcpy(before, carry, vectors * 2 * plan->type->lanes * plan->type->lane_bytes);
    if (!scans || !is_last) {
        plan->op->join_columns(carry, own, vectors, row > 0 ? NULL : &task->init);
        thread_pool_post(&plan->slots[tile], call);
    }
    if (scans)
        scan_piece(task, piece, before, row > 0);
    else if (is_last)
        store_results(task, piece, carry);
}

static void run_pieces(const harness_task *task, size_t thread, uint64_t call, tile_summaries *out)
{
    (void)out;
    const task_plan *plan = task->plan;
    for (size_t tile = thread; tile < plan->tile_count; tile = tiles_next(plan, tile))
        run_piece(task, tile, call);
    kernel_finish_streaming();
}

void columns_run(const harness_task *task)
{
    const task_plan *plan = task->plan;
    if (!plan->pool)
        run_panels(task, 0, 0, NULL);
    else if (plan->columns.pieces > 1)
        tiles_run_in_order(task, run_pieces);
    else
        thread_pool_run(plan->pool, plan->steals_tiles ? steal_panels : run_panels, task);
}
