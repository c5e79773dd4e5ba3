#include "segments.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_CHUNK = KERNEL_CHAIN_STEPS * KERNEL_MOST_LANES, WORD_BITS = 64 };

typedef struct chunk_scanner {
    const harness_task *task;
    ptrdiff_t prefetch;
    bool writes_output; /* otherwise the inclusive prefixes go to `prefixes` */
    kernel_segments_job job;
    uint64_t heads[MOST_CHUNK / WORD_BITS];
    alignas(CACHE_LINE_BYTES) char prefixes[KERNEL_CHAIN_STEPS * sizeof(kernel_vector)];
} chunk_scanner;

static void scanner_start(chunk_scanner *scanner, const harness_task *task,
                          kernel_lane_summaries *state, bool writes_output, ptrdiff_t prefetch)
{
    const task_plan *plan = task->plan;
    scanner->task = task;
    scanner->prefetch = prefetch;
    scanner->writes_output = writes_output;
    scanner->job = (kernel_segments_job){.pattern = &plan->scan_pattern,
                                         .heads = (const uint8_t *)scanner->heads,
                                         .init = task->init,
                                         .state = state};
}

/* Where the chunk from position `at` ends. A scan's vectors start at multiples of the lanes in the
 * array: they are aligned if the array is, and its address cannot change the result. A fold's
 * chunks are whole rows, so that a block's results lie in one chunk. */
static size_t chunk_end(const chunk_scanner *scanner, size_t at, size_t end)
{
    const task_plan *plan = scanner->task->plan;
    size_t lanes = plan->type->lanes, length = KERNEL_CHAIN_STEPS * lanes;
    size_t to_alignment = (plan->shape.reverse ? scanner->task->n - at : -at) & (lanes - 1);
    if (!scanner->writes_output)
        length -= KERNEL_CHAIN_STEPS % plan->shape.inner * lanes;
    else if (to_alignment)
        length = to_alignment;
    return MIN(at + length, end);
}

static void scan_chunk(chunk_scanner *scanner, size_t at, size_t end)
{
    const harness_task *task = scanner->task;
    const task_plan *plan = task->plan;
    kernel_scan_job *scan = &scanner->job.scan;
    if (scanner->writes_output) {
        *scan = arrays_scan_job(task, at, end, scanner->prefetch);
        scan->streaming &= (uintptr_t)task->out % CACHE_LINE_BYTES == 0;
    } else {
        *scan = (kernel_scan_job){arrays_input(task, at, end, scanner->prefetch), scanner->prefixes,
                                  .inclusive = true};
    }
    plan->op->scan_segments(&scanner->job);
    scanner->job.resumes = true;
}

/* Marks the first row of each equal block, a word at a time. Returns the first block that starts at
 * or after `end`. */
static size_t mark_equal_heads(chunk_scanner *scanner, size_t at, size_t end)
{
    const task_shape *shape = &((const task_plan *)scanner->task->plan)->shape;
    size_t period = shape->length * shape->inner, slip = WORD_BITS % period;
    uint64_t starts = 1, row = (UINT64_C(1) << shape->inner) - 1;
    for (size_t span = period; span < WORD_BITS; span *= 2)
        starts |= starts << span;
    /* A row that began before a word spills into it. */
    size_t phase = at % period, to_start = phase ? period - phase : 0;
    uint64_t spill = phase && phase < shape->inner ? row >> phase : 0;
    for (size_t word = 0; word < howmany(end - at, WORD_BITS); word++) {
        __uint128_t rows = (__uint128_t)(to_start < WORD_BITS ? starts << to_start : 0) * row;
        scanner->heads[word] = (uint64_t)rows | spill;
        spill = (uint64_t)(rows >> WORD_BITS);
        to_start += to_start < slip ? period - slip : -slip;
    }
    return howmany(end, period);
}

/* Marks the heads of ragged lines from `line` on. Returns the first line that starts at or after
 * `end`. Setting bytes and packing them is quicker than setting bits, which wait for each other. */
static size_t mark_ragged_heads(chunk_scanner *scanner, size_t line, size_t at, size_t end)
{
    const harness_task *task = scanner->task;
    const task_plan *plan = task->plan;
    alignas(CACHE_LINE_BYTES) uint8_t flags[MOST_CHUNK];
    size_t count = end - at, padded = roundup(count, WORD_BITS), place;
    memset(flags, 0, padded);
    if (plan->shape.reverse) {
        const int64_t *last = task->offsets + plan->shape.outer;
        for (size_t origin = task->n - at; (place = origin - (size_t) * (last - line)) < count;
             line++)
            flags[place] = UINT8_MAX;
    } else {
        for (const int64_t *offsets = task->offsets; (place = (size_t)offsets[line] - at) < count;
             line++)
            flags[place] = UINT8_MAX;
    }
    plan->kernels->pack_flags((uint8_t *)scanner->heads, flags, padded);
    return line;
}

/* A chunk, and the long line that ends it early, if there is one. */
typedef struct chunk_bounds {
    size_t end;
    size_t long_end;   /* the line runs from `end` up to here; the same if there is none */
    size_t next_block; /* the first whose head comes after both */
} chunk_bounds;

/* Scans one chunk from position `at`. `block` is the first whose head has not been scanned. */
static chunk_bounds scan_next_chunk(chunk_scanner *scanner, size_t block, size_t at, size_t end)
{
    const harness_task *task = scanner->task;
    const task_plan *plan = task->plan;
    chunk_bounds chunk = {.end = chunk_end(scanner, at, end)};
    chunk.long_end = chunk.end;
    chunk.next_block = plan->shape.is_ragged ? mark_ragged_heads(scanner, block, at, chunk.end)
                                             : mark_equal_heads(scanner, at, chunk.end);
    if (plan->shape.inner == 1 && chunk.next_block > block) {
        size_t head = arrays_block_start(task, chunk.next_block - 1);
        size_t line_end = MIN(arrays_block_start(task, chunk.next_block), end);
        if (line_end - head >= plan->long_length)
            chunk.end = head, chunk.long_end = line_end;
    }
    if (at < chunk.end)
        scan_chunk(scanner, at, chunk.end);
    return chunk;
}

static bool has_long_rows(const task_plan *plan)
{
    const task_shape *shape = &plan->shape;
    return !shape->is_ragged && shape->inner == 1 && shape->length >= plan->long_length;
}

static void scan_long_line(const harness_task *task, size_t at, size_t end, ptrdiff_t prefetch)
{
    kernel_scan_job job = arrays_scan_job(task, at, end, prefetch);
    ((const task_plan *)task->plan)->flat->scan(arrays_init(task), &job);
}

void segments_scan(const harness_task *task, size_t block, size_t end, ptrdiff_t prefetch)
{
    const task_plan *plan = task->plan;
    size_t at = arrays_block_start(task, block);
    for (; has_long_rows(plan) && at < end; at += plan->shape.length)
        scan_long_line(task, at, MIN(at + plan->shape.length, end), prefetch);

    chunk_scanner scanner;
    kernel_lane_summaries state;
    scanner_start(&scanner, task, &state, true, prefetch);
    while (at < end) {
        chunk_bounds chunk = scan_next_chunk(&scanner, block, at, end);
        if (chunk.end < chunk.long_end)
            scan_long_line(task, chunk.end, chunk.long_end, prefetch);
        at = chunk.long_end, block = chunk.next_block;
    }
}

static void fold_long_line(const harness_task *task, size_t line)
{
    const task_plan *plan = task->plan;
    kernel_input input = arrays_input(task, arrays_block_start(task, line),
                                      arrays_block_start(task, line + 1), arrays_prefetch(task));
    void *out = arrays_block_results(task, line);
    if (input.reverse || input.in_b)
        plan->flat->fold(plan->flat->join(arrays_init(task), plan->flat->summarise(&input)), NULL,
                         0, false, out);
    else
        plan->flat->fold(arrays_init(task), input.in, input.n, plan->uncached, out);
}

/* Copies the last prefixes of the blocks that end in the chunk just scanned, which runs from
 * position `at` up to `end`. Returns the first block that ends later. */
__attribute__((always_inline)) static inline size_t
copy_results_of_size(const chunk_scanner *scanner, size_t block, size_t end_block, size_t at,
                     size_t end, size_t bytes)
{
    /* Copies, so that the compiler knows that storing a result changes neither. */
    harness_task task = {.n = scanner->task->n, .out = scanner->task->out};
    const task_plan *plan = scanner->task->plan;
    const task_shape shape = plan->shape;
    const int64_t *offsets = shape.is_ragged ? scanner->task->offsets : NULL;
    size_t result_bytes = plan->type->result_bytes, period = shape.length * shape.inner;
    harness_value empty;
    plan->flat->fold(arrays_init(scanner->task), NULL, 0, false, &empty);
    for (size_t start = arrays_block_start(scanner->task, block), stop; block < end_block;
         block++, start = stop) {
        stop = !offsets        ? start + period
               : shape.reverse ? task.n - (size_t)offsets[shape.outer - block - 1]
                               : (size_t)offsets[block + 1];
        if (stop > end)
            break;
        size_t index = shape.reverse ? end - stop : stop - at - shape.inner;
        const void *from =
            stop == start ? (const char *)&empty : scanner->prefixes + index * result_bytes;
        memcpy((char *)task.out + (shape.reverse ? shape.outer - 1 - block : block) * bytes, from,
               bytes);
    }
    return block;
}

static size_t copy_results(const chunk_scanner *scanner, size_t block, size_t end_block, size_t at,
                           size_t end)
{
    const task_plan *plan = scanner->task->plan;
    size_t bytes = plan->shape.inner * plan->type->result_bytes;
    return bytes == 4   ? copy_results_of_size(scanner, block, end_block, at, end, 4)
           : bytes == 8 ? copy_results_of_size(scanner, block, end_block, at, end, 8)
                        : copy_results_of_size(scanner, block, end_block, at, end, bytes);
}

/* For what `fold_lines` cannot do: narrow columns, and affine, whose order matters. */
static void fold_by_scan(const harness_task *task, size_t block, size_t end_block)
{
    chunk_scanner scanner;
    kernel_lane_summaries state;
    scanner_start(&scanner, task, &state, false, arrays_prefetch(task));
    size_t at = arrays_block_start(task, block), end = arrays_block_start(task, end_block);
    for (size_t unscanned = block; block < end_block;) {
        chunk_bounds chunk = {at, at, unscanned};
        if (at < end)
            chunk = scan_next_chunk(&scanner, unscanned, at, end);
        block = copy_results(&scanner, block, end_block, at, chunk.end);
        if (chunk.end < chunk.long_end)
            fold_long_line(task, block++);
        at = chunk.long_end, unscanned = chunk.next_block;
    }
}

void segments_fold(const harness_task *task, size_t block, size_t end_block)
{
    const task_plan *plan = task->plan;
    if (has_long_rows(plan)) {
        for (; block < end_block; block++)
            fold_long_line(task, block);
    } else if (plan->shape.inner > 1 ||
               (task->op == HARNESS_AFFINE && !plan_has_short_rows(plan))) {
        fold_by_scan(task, block, end_block);
    } else {
        size_t first = arrays_index(plan, block, end_block, plan->shape.outer);
        kernel_lines_job job = {
            .input = arrays_input_at(task, 0, task->n, labs(arrays_prefetch(task))),
            .offsets = plan->shape.is_ragged ? task->offsets + first : NULL,
            .first = first * plan->shape.length,
            .length = plan->shape.length,
            .pattern = plan_has_short_rows(plan) ? &plan->row_pattern : NULL,
            .count = end_block - block,
            .init = task->init,
            .out = arrays_output_at(task, first),
            .long_length = plan->long_length,
            .flat = plan->flat,
        };
        plan->op->fold_lines(&job);
    }
}

static void scan_without_heads(chunk_scanner *scanner, size_t at, size_t end)
{
    memset(scanner->heads, 0, sizeof scanner->heads);
    for (size_t stop; at < end; at = stop) {
        stop = chunk_end(scanner, at, end);
        scan_chunk(scanner, at, stop);
    }
}

void segments_summarise_rows(const harness_task *task, size_t at, size_t end,
                             kernel_lane_summaries *state)
{
    chunk_scanner scanner;
    scanner_start(&scanner, task, state, false, arrays_prefetch(task));
    scanner.job.keeps_scale = true;
    scan_without_heads(&scanner, at, end);
}

void segments_scan_rows(const harness_task *task, size_t at, size_t end,
                        kernel_lane_summaries *state)
{
    chunk_scanner scanner;
    scanner_start(&scanner, task, state, true, 0);
    scanner.job.resumes = true;
    scan_without_heads(&scanner, at, end);
}
