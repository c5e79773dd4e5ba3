/* Scan on one thread. */
#ifndef CPU_SIMD_SCAN_H
#define CPU_SIMD_SCAN_H

#include "affine_scalar.h"

enum {
    BATCH = 4,             /* vectors that are scanned side by side */
    COMPENSATE_STEPS = 128 /* the longest chain of roundings in a floating sum */
};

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
                         bool inclusive)
{
    operands windows[BATCH];
    UNROLL
    for (size_t i = 0; i < count; i++)
        windows[i] = next[i];
    nan_check_all(op, &state->nans, next, count);
    /* An exclusive integer sum is the inclusive one less the operand, which saves a shift. */
    bool subtracts = !inclusive && !FLOATING && op == HARNESS_SUM;
    if (inclusive || subtracts)
        window_slide(op, &state->history, windows, count, 0);
    else
        window_slide(op, &state->history, windows, count, 1);
    UNROLL
    for (size_t i = 0; i < count; i++) {
        state->running = combine(op, state->running, windows[i]);
        vector prefixes = state->running.value;
        if (is_compensated(op))
            prefixes += state->total;
        next[i].value = subtracts ? prefixes - next[i].value : prefixes;
    }
}

/* Scans `count` operands from index `at`, which fill the lanes of one vector from `first` on. */
INLINE void scan_part(harness_op op, scanner *state, const kernel_scan_job *job, size_t at,
                      size_t first, size_t count)
{
    const element *in = (const element *)job->in + at * elements_per_operand(op);
    operands next = operands_load_part(op, in, first, count);
    scanner_step(op, state, &next, 1, job->inclusive);
    vector_store_part((element *)job->out + at, next.value, first, count);
}

/* Scans `count` whole vectors from index `at`. */
INLINE void scan_batch(harness_op op, scanner *state, const kernel_scan_job *job, size_t at,
                       size_t count)
{
    size_t stride = LANES * elements_per_operand(op), from = at * elements_per_operand(op);
    operands next[BATCH];
    UNROLL
    for (size_t i = 0; i < count; i++)
        next[i] = operands_load(op, (const element *)job->in + from + i * stride);
    scanner_step(op, state, next, count, job->inclusive);
    if (job->upcoming)
        prefetch_to_l2((const element *)job->upcoming + from, count * stride * sizeof(element));
    UNROLL
    for (size_t i = 0; i < count; i++) {
        element *to = (element *)job->out + at + i * LANES;
        if (job->streaming)
            vector_stream(to, next[i].value);
        else
            vector_store(to, next[i].value);
    }
}

/* Scans whole batches from index `at`, as far as they go before `end`. Returns where it stopped. */
INLINE size_t scan_batches(harness_op op, scanner *state, kernel_scan_job job, size_t at,
                           size_t end)
{
    /* Affine operands take two registers each, and only AVX-512 has enough. */
    size_t count = op == HARNESS_AFFINE && VECTOR_BYTES < 64 ? 1 : BATCH;
    for (; at + count * LANES <= end; at += count * LANES)
        scan_batch(op, state, &job, at, count);
    return at;
}

/* Scans the whole vectors from index `at` up to `end`. Cached data get loops with no tests. */
INLINE void scan_vectors(harness_op op, scanner *state, kernel_scan_job job, size_t at, size_t end)
{
    kernel_scan_job inclusive = {job.in, job.out, .inclusive = true};
    kernel_scan_job exclusive = {job.in, job.out, .inclusive = false};
    if (job.upcoming || job.streaming)
        at = scan_batches(op, state, job, at, end);
    else if (job.inclusive)
        at = scan_batches(op, state, inclusive, at, end);
    else
        at = scan_batches(op, state, exclusive, at, end);
    for (; at < end; at += LANES)
        scan_batch(op, state, &job, at, 1);
}

/* A min or max scan is right up to and including its first NaN. This fills the rest with NaN. */
__attribute__((cold, unused)) static void spread_nan(bool from_start, element *out, size_t n)
{
    size_t at = 0;
    while (!from_start && at < n &&
           !vector_is_nan(vector_load_part(vector_of(0), out + at, 0, 1))[0])
        at++;
    element not_a_number = narrow(vector_of(NOT_A_NUMBER))[0];
    for (; at < n; at++)
        out[at] = not_a_number;
}

/* Stores are aligned, so the address of the output decides which lane an element gets. The bits of
 * the result must not depend on that. The window treats all lanes alike, and each lane is
 * compensated at an element index that the address does not change: the first element's lane and
 * those above it after every COMPENSATE_STEPS vectors, and the lower lanes one vector later. */
INLINE void scan(harness_op op, kernel_summary start, const kernel_scan_job *job)
{
    if (is_scalar(op)) {
        scalar_scan(vector_of_value(start.value)[0], *job);
        return;
    }
    scanner state;
    scanner_start(op, &state, start);
    size_t n = job->n, first = lane_of(job->out), at = length_to_alignment(job->out, n);
    if (at)
        scan_part(op, &state, job, 0, first, at);

    size_t whole_end = n - (n - at) % LANES;
    size_t pause = is_compensated(op) ? COMPENSATE_STEPS * LANES - first : SIZE_MAX;
    lanes due = lane_numbers() >= (lane_number)first;
    for (bool is_late = false; at < whole_end; is_late = !is_late, due = ~due) {
        size_t end = pause < whole_end ? pause : whole_end;
        scan_vectors(op, &state, *job, at, end);
        at = end;
        if (is_compensated(op) && at == pause) {
            compensate(&state.total, &state.running.value, due);
            pause += is_late ? (COMPENSATE_STEPS - 1) * LANES : LANES;
        }
    }

    if (at < n)
        scan_part(op, &state, job, at, 0, n - at);
    if (job->streaming)
        bits_finish_streaming();
    if (needs_nan_check(op) && nan_check_failed(state.nans))
        spread_nan(vector_is_nan(state.total)[0], job->out, n);
}

#endif
