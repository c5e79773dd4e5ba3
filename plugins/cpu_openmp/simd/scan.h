/* Scan of one line. */
#ifndef CPU_SIMD_SCAN_H
#define CPU_SIMD_SCAN_H

#include "affine_scalar.h"
#include "summary.h"
#include "window.h"

enum { BATCH = 4 }; /* vectors that are scanned side by side */

typedef struct scanner {
    scan_window history;
    operands running; /* the last vector's prefixes, less `total` */
    vector total;     /* floating sums only */
    nan_check nans;
} scanner;

INLINE void scanner_start(harness_op op, scanner *state, kernel_summary start)
{
    window_start(op, &state->history);
    state->total = vector_of_value(start.value);
    state->running = identity(op);
    state->running.value = vector_of_value(is_compensated(op) ? start.error : start.value);
    state->nans = nan_check_two(NO_NAN_SEEN, state->total, state->total);
}

/* Replaces the values of the next `count` vectors of operands with their outputs. */
INLINE void scanner_step(harness_op op, scanner *state, operands *next, size_t count,
                         bool inclusive, window_memory memory)
{
    operands windows[BATCH];
    UNROLL
    for (size_t i = 0; i < count; i++)
        windows[i] = next[i];
    nan_check_all(op, &state->nans, next, count);
    /* An exclusive integer sum is the inclusive one less the operand, which saves a shift. */
    bool subtracts = !inclusive && !FLOATING && op == HARNESS_SUM;
    if (inclusive || subtracts)
        window_slide(op, &state->history, windows, count, 0, memory);
    else
        window_slide(op, &state->history, windows, count, 1, memory);
    UNROLL
    for (size_t i = 0; i < count; i++) {
        state->running = combine(op, state->running, windows[i]);
        vector prefixes = state->running.value;
        if (is_compensated(op))
            prefixes = vector_add_by_multiplier(prefixes, state->total);
        next[i].value = subtracts ? prefixes - next[i].value : prefixes;
    }
}

/* Scans `count` operands from position `at`, which fill the lanes of a vector from `first` on. */
INLINE void scan_part(harness_op op, scanner *state, const kernel_scan_job *job, size_t at,
                      size_t first, size_t count)
{
    operands next = input_load_part(op, job->input, at, first, count);
    scanner_step(op, state, &next, 1, job->inclusive, NO_WINDOW_MEMORY);
    output_store_part(job, at, next.value, first, count);
}

/* Scans `count` whole vectors from position `at`. If it `reloads`, the input is plain, and the
 * FIRST_SPAN operands before `at` are of the same line and not overwritten. */
INLINE void scan_batch(harness_op op, scanner *state, const kernel_scan_job *job, size_t at,
                       size_t count, bool reloads)
{
    operands next[BATCH];
    input_load_vectors(op, job->input, at, next, count);
    size_t index = input_index(job->input, at, count * LANES);
    input_prefetch(op, job->input, (ptrdiff_t)index, count * LANES, false);
    window_memory memory = {reloads, (const element *)job->input.in + at};
    scanner_step(op, state, next, count, job->inclusive, memory);
    output_store_vectors(job, at, next, count);
}

/* Scans whole batches from position `at`, as far as they go before `end`. Returns where it stopped.
 */
INLINE size_t scan_batches(harness_op op, scanner *state, kernel_scan_job job, size_t at,
                           size_t end, bool reloads)
{
    /* Affine operands take two registers each, and only AVX-512 has enough. */
    size_t count = op == HARNESS_AFFINE && VECTOR_BYTES < 64 ? 1 : BATCH;
    for (; at + count * LANES <= end; at += count * LANES)
        scan_batch(op, state, &job, at, count, reloads);
    return at;
}

/* Scans the whole vectors from position `at` up to `end`. The commoner cases get loops that test
 * fewer options. */
INLINE void scan_vectors(harness_op op, scanner *state, kernel_scan_job job, size_t at, size_t end)
{
    kernel_scan_job inclusive = {{.in = job.input.in}, job.out, .inclusive = true};
    kernel_scan_job exclusive = {{.in = job.input.in}, job.out, .inclusive = false};
    kernel_scan_job plain = {input_as_plain(job.input), job.out, job.inclusive, job.streaming};
    const bool reloads = op != HARNESS_AFFINE && ELEMENT_BITS == LANE_BITS;
    if (reloads && at < FIRST_SPAN && at < end) {
        scan_batch(op, state, &job, at, 1, false);
        at += LANES;
    }
    if (job.input.reverse || input_is_split(op, job.input))
        at = scan_batches(op, state, job, at, end, false);
    else if (job.input.prefetch || job.streaming || (reloads && job.input.in == job.out))
        at = scan_batches(op, state, plain, at, end, false);
    else if (job.inclusive)
        at = scan_batches(op, state, inclusive, at, end, reloads);
    else
        at = scan_batches(op, state, exclusive, at, end, reloads);
    for (; at < end; at += LANES)
        scan_batch(op, state, &job, at, 1, false);
}

/* A min or max scan is right up to and including its first NaN. This fills the rest with NaN. */
__attribute__((cold, unused)) static void spread_nan(bool seen, kernel_scan_job job, size_t at,
                                                     size_t end)
{
    result not_a_number = narrow(vector_of(NOT_A_NUMBER))[0];
    for (; at < end; at++) {
        result *out = (result *)job.out + input_index(job.input, at, 1);
        if (seen)
            *out = not_a_number;
        else
            seen = vector_is_nan(widen((packed){(element)*out}))[0];
    }
}

/* Stores are aligned, so the address of the output decides which lane an element gets. The bits of
 * the result must not depend on that. The window treats all lanes alike, and each lane is
 * compensated at an element index that the address does not change: the first element's lane and
 * those above it after every KERNEL_CHAIN_STEPS vectors, and the lower lanes one vector later. */
INLINE void scan(harness_op op, kernel_summary start, const kernel_scan_job *job)
{
    if (is_scalar(op)) {
        scalar value = vector_of_value(start.value)[0];
        if (input_is_plain(job->input))
            scalar_scan(value, input_as_plain(job->input), job->out, job->inclusive);
        else
            scalar_scan(value, job->input, job->out, job->inclusive);
        return;
    }
    scanner state;
    scanner_start(op, &state, start);
    size_t n = job->input.n, first = lane_of(job->out, sizeof(result));
    if (job->input.reverse)
        first = -(first + n) % LANES;
    size_t at = length_to_alignment(first, n);
    if (at)
        scan_part(op, &state, job, 0, first, at);

    size_t whole_end = n - (n - at) % LANES;
    size_t pause = is_compensated(op) ? KERNEL_CHAIN_STEPS * LANES - first : SIZE_MAX;
    lanes due = lane_numbers() >= (lane_number)first;
    for (bool is_late = false; at < whole_end; is_late = !is_late, due = ~due) {
        size_t end = pause < whole_end ? pause : whole_end;
        scan_vectors(op, &state, *job, at, end);
        at = end;
        if (is_compensated(op) && at == pause) {
            compensate(&state.total, &state.running.value, due);
            pause += is_late ? (KERNEL_CHAIN_STEPS - 1) * LANES : LANES;
        }
    }

    if (at < n)
        scan_part(op, &state, job, at, 0, n - at);
    if (needs_nan_check(op) && nan_check_failed(state.nans))
        spread_nan(vector_is_nan(state.total)[0], *job, 0, n);
}

#endif
