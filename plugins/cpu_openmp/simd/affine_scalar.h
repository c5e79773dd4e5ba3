/* Affine without vectors, for integers that the instruction set cannot multiply in them.
 *
 * A plain loop waits for each multiplication. Joining steps in twos first halves that chain, and
 * the joins wait for nothing. */
#ifndef CPU_SIMD_AFFINE_SCALAR_H
#define CPU_SIMD_AFFINE_SCALAR_H

#include "operator.h"

INLINE bool is_scalar(harness_op op)
{
    return op == HARNESS_AFFINE && !FLOATING && ELEMENT_BITS == 64 && VECTOR_BYTES < 64;
}

typedef struct step {
    scalar a, b;
} step;

enum { STEPS_PER_CACHE_LINE = CACHE_LINE_BYTES / sizeof(step) };

INLINE step step_at(const element *in, size_t index)
{
    return (step){(scalar)in[2 * index], (scalar)in[2 * index + 1]};
}

INLINE scalar step_apply(step next, scalar state)
{
    return next.a * state + next.b;
}

INLINE step step_join(step first, step then)
{
    return (step){then.a * first.a, step_apply(then, first.b)};
}

INLINE operands scalar_summarise(const element *in, size_t n, bool uncached)
{
    step all = {1, 0};
    size_t at = 0;
    for (; at + STEPS_PER_CACHE_LINE <= n; at += STEPS_PER_CACHE_LINE) {
        if (uncached)
            prefetch_ahead(in + 2 * at, CACHE_LINE_BYTES);
        UNROLL
        for (size_t i = 0; i < STEPS_PER_CACHE_LINE; i += 2)
            all = step_join(all, step_join(step_at(in, at + i), step_at(in, at + i + 1)));
    }
    for (; at < n; at++)
        all = step_join(all, step_at(in, at));
    return (operands){vector_of(all.b), vector_of(all.a)};
}

INLINE void scalar_scan(scalar state, kernel_scan_job job)
{
    const element *in = job.in;
    element *out = job.out;
    /* An exclusive scan is the state, and then an inclusive scan of all but the last step. */
    if (!job.inclusive && job.n > 0)
        *out++ = (element)state, job.n--;
    size_t at = 0;
    for (; at + STEPS_PER_CACHE_LINE <= job.n; at += STEPS_PER_CACHE_LINE) {
        if (job.upcoming)
            prefetch_to_l2((const element *)job.upcoming + 2 * at, CACHE_LINE_BYTES);
        UNROLL
        for (size_t i = 0; i < STEPS_PER_CACHE_LINE; i += 2) {
            step first = step_at(in, at + i), both = step_join(first, step_at(in, at + i + 1));
            /* Keeps the compiler from turning this back into the plain loop. */
            __asm__("" : "+r"(both.a), "+r"(both.b));
            scalar before = state;
            out[at + i + 1] = (element)(state = step_apply(both, before));
            out[at + i] = (element)step_apply(first, before);
        }
    }
    for (; at < job.n; at++)
        out[at] = (element)(state = step_apply(step_at(in, at), state));
}

#endif
