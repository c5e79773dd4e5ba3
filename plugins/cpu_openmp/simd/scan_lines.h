/* Scans of lines that are up to some tens of vectors long, each from a vector of its own.
 *
 * A line's last vector runs on into the next line, which then overwrites those outputs. That needs
 * no masks, and no branch on how full the vector is. In place it would destroy the next line's
 * input, so there the last vector is a partial one. */
#ifndef CPU_SIMD_SCAN_LINES_H
#define CPU_SIMD_SCAN_LINES_H

#include "scan.h"

/* Scans the line from position `at` up to `end`. It may read and write as far as `limit`. */
INLINE void scan_line(harness_op op, scanner state, const kernel_scan_job *job, size_t at,
                      size_t end, size_t limit)
{
    size_t next = at;
    for (; next < end && next + LANES <= limit; next += LANES)
        scan_batch(op, &state, job, next, 1, false);
    if (__builtin_expect(next < end, 0))
        scan_part(op, &state, job, next, 0, end - next);
    if (needs_nan_check(op) && nan_check_failed(state.nans))
        spread_nan(vector_is_nan(state.total)[0], *job, at, end);
}

INLINE size_t scan_lines(harness_op op, kernel_scan_lines_job job)
{
    /* As constants, these leave the loops without a test of them. */
    job.scan.input.prefetch = 0;
    job.scan.streaming = false;
    scanner start;
    scanner_start(op, &start, (kernel_summary){.value = job.init, .error.u64 = 0});
    size_t n = job.scan.input.n, line = 0;
    bool is_in_place = job.scan.input.in == job.scan.out;
    for (size_t at = 0, end; at < n; at = end, line++) {
        if (!job.offsets)
            end = at + job.length;
        else if (job.scan.input.reverse)
            end = (size_t)(job.offsets[0] - *(job.offsets - line - 1));
        else
            end = (size_t)(job.offsets[line + 1] - job.offsets[0]);
        end = MIN(end, n);
        if (end - at >= job.long_length)
            break;
        scan_line(op, start, &job.scan, at, end, is_in_place ? end : n);
    }
    return line;
}

#endif
