#include "chunks.h"

#include <string.h>
#include <sys/param.h>

void chunks_start(chunk_scanner *scanner, const harness_task *task, kernel_lane_summaries *state,
                  chunk_output output, ptrdiff_t prefetch)
{
    const task_plan *plan = task->plan;
    scanner->task = task;
    scanner->prefetch = prefetch;
    scanner->output = output;
    scanner->masks_phase = SIZE_MAX;
    scanner->job = (kernel_segments_job){.pattern = &plan->scan_pattern,
                                         .masks = &scanner->masks,
                                         .init = task->init,
                                         .state = state};
}

/* Where the chunk from position `at` ends. A scan's vectors start at multiples of the lanes in the
 * array: they are aligned if the array is, and its address cannot change the result. */
static size_t chunk_end(const chunk_scanner *scanner, size_t at, size_t end)
{
    const task_plan *plan = scanner->task->plan;
    size_t to_alignment =
        (plan->shape.reverse ? scanner->task->n - at : -at) & (plan->type->lanes - 1);
    bool aligns = scanner->output == CHUNK_TO_TASK && to_alignment;
    return MIN(at + (aligns ? to_alignment : plan->chunk_length), end);
}

static void scan_chunk(chunk_scanner *scanner, size_t at, size_t end)
{
    const harness_task *task = scanner->task;
    const task_plan *plan = task->plan;
    kernel_scan_job *scan = &scanner->job.scan;
    *scan = arrays_scan_job(task, at, end, scanner->prefetch);
    void *out = scan->out;
    /* Non-temporal stores need alignment, so other output is copied from a buffer. */
    bool is_copied = scanner->output == CHUNK_TO_TASK && scan->streaming &&
                     (uintptr_t)task->out % CACHE_LINE_BYTES != 0;
    if (scanner->output != CHUNK_TO_TASK || is_copied) {
        scan->out = scanner->output == CHUNK_NO_OUTPUT ? NULL : scanner->prefixes;
        scan->inclusive |= !is_copied;
        scan->streaming = false;
    }
    plan->op->scan_segments(&scanner->job);
    if (is_copied)
        plan->kernels->stream_copy(out, scanner->prefixes, (end - at) * plan->type->result_bytes);
    scanner->job.resumes = true;
}

static void make_masks(chunk_scanner *scanner, const uint64_t *heads)
{
    const task_plan *plan = scanner->task->plan;
    plan->kernels->make_masks(&scanner->masks, &plan->scan_pattern, heads);
}

/* Marks the first row of each equal block, a word at a time. Returns the first block that starts at
 * or after `end`. */
static size_t mark_equal_heads(chunk_scanner *scanner, size_t at, size_t end)
{
    const task_plan *plan = scanner->task->plan;
    size_t inner = plan->shape.inner, period = plan->shape.length * inner, phase = at % period;
    if (phase == scanner->masks_phase)
        return howmany(end, period);
    uint64_t starts = 1, row = (UINT64_C(1) << inner) - 1, heads[KERNEL_MASK_WORDS] = {0};
    for (size_t span = period; span < WORD_BITS; span *= 2)
        starts |= starts << span;
    /* A row that began before a word spills into it. */
    size_t slip = WORD_BITS % period, to_start = phase ? period - phase : 0;
    uint64_t spill = phase && phase < inner ? row >> phase : 0;
    for (size_t word = 0; word < howmany(plan->chunk_length, WORD_BITS); word++) {
        __uint128_t rows = (__uint128_t)(to_start < WORD_BITS ? starts << to_start : 0) * row;
        heads[word] = (uint64_t)rows | spill;
        spill = (uint64_t)(rows >> WORD_BITS);
        to_start += to_start < slip ? period - slip : -slip;
    }
    make_masks(scanner, heads);
    scanner->masks_phase = phase;
    return howmany(end, period);
}

/* Marks the heads of ragged lines from `line` on. Returns the first line that starts at or after
 * `end`. Setting bytes and packing them is quicker than setting bits, which wait for each other. */
static size_t mark_ragged_heads(chunk_scanner *scanner, size_t line, size_t at, size_t end)
{
    const harness_task *task = scanner->task;
    const task_plan *plan = task->plan;
    alignas(CACHE_LINE_BYTES) uint8_t flags[MOST_CHUNK];
    size_t count = end - at, padded = KERNEL_CHAIN_STEPS * plan->type->lanes, first = line, place;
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
    /* The next chunk probably has about as many offsets. */
    size_t step = CACHE_LINE_BYTES / sizeof *task->offsets;
    size_t ahead = scanner->prefetch ? MIN(line + (line - first) + 2 * step, plan->shape.outer) : 0;
    for (size_t next = line; next < ahead; next += step)
        __builtin_prefetch(task->offsets + arrays_index(plan, next, next, plan->shape.outer));
    uint64_t heads[KERNEL_MASK_WORDS];
    plan->kernels->pack_flags((uint8_t *)heads, flags, padded);
    make_masks(scanner, heads);
    return line;
}

chunk_bounds chunks_scan_next(chunk_scanner *scanner, size_t block, size_t at, size_t end)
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

void chunks_scan_without_heads(chunk_scanner *scanner, size_t at, size_t end)
{
    static const uint64_t no_heads[KERNEL_MASK_WORDS];
    make_masks(scanner, no_heads);
    for (size_t stop; at < end; at = stop) {
        stop = chunk_end(scanner, at, end);
        scan_chunk(scanner, at, stop);
    }
}

/* For 2 bytes or more. Two moves that may overlap are quicker than a call of memcpy. */
static inline void copy_few_bytes(char *to, const char *from, size_t bytes)
{
#pragma GCC unroll 4
    for (size_t half = 2; half <= 16; half *= 2) {
        if (bytes <= 2 * half) {
            memcpy(to, from, half);
            memcpy(to + bytes - half, from + bytes - half, half);
            return;
        }
    }
    memcpy(to, from, bytes);
}

__attribute__((always_inline)) static inline size_t
copy_ragged_results(chunk_scanner *scanner, size_t line, size_t end_line, size_t at, size_t end,
                    size_t bytes, bool reverse)
{
    const harness_task *task = scanner->task;
    const task_plan *plan = task->plan;
    /* Empty lines copy `init` from past the prefixes, which needs no branch. */
    size_t init_index = KERNEL_CHAIN_STEPS * plan->type->lanes, n = task->n;
    plan->flat->fold(arrays_init(task), NULL, 0, false, scanner->prefixes + init_index * bytes);
    const int64_t *offsets = task->offsets + (reverse ? plan->shape.outer : 0);
    char *out = arrays_block_results(task, 0);
    for (size_t start = arrays_block_start(task, line), stop; line < end_line;
         line++, start = stop) {
        stop = reverse ? n - (size_t) * (offsets - line - 1) : (size_t)offsets[line + 1];
        if (stop > end)
            break;
        size_t index = reverse ? end - stop : stop - at - 1;
        index ^= (index ^ init_index) & -(size_t)(stop == start);
        memcpy(reverse ? out - line * bytes : out + line * bytes, scanner->prefixes + index * bytes,
               bytes);
    }
    return line;
}

static size_t copy_equal_results(const chunk_scanner *scanner, size_t block, size_t at, size_t end)
{
    const task_plan *plan = scanner->task->plan;
    task_shape shape = plan->shape;
    size_t period = shape.length * shape.inner, result_bytes = plan->type->result_bytes,
           bytes = shape.inner * result_bytes;
    char *out = arrays_block_results(scanner->task, 0);
    for (size_t stop = (block + 1) * period; stop <= end; stop += period, block++) {
        size_t index = shape.reverse ? end - stop : stop - at - shape.inner;
        copy_few_bytes(shape.reverse ? out - block * bytes : out + block * bytes,
                       scanner->prefixes + index * result_bytes, bytes);
    }
    return block;
}

size_t chunks_copy_results(chunk_scanner *scanner, size_t block, size_t end_block, size_t at,
                           size_t end)
{
    const task_plan *plan = scanner->task->plan;
    if (!plan->shape.is_ragged)
        return copy_equal_results(scanner, block, at, end);
    /* Only affine gets here. A constant size makes each copy one instruction. */
    bool reverse = plan->shape.reverse;
    switch (plan->type->result_bytes) {
    case 2:
        return copy_ragged_results(scanner, block, end_block, at, end, 2, reverse);
    case 4:
        return copy_ragged_results(scanner, block, end_block, at, end, 4, reverse);
    default:
        return copy_ragged_results(scanner, block, end_block, at, end, 8, reverse);
    }
}
