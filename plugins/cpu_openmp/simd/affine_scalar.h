/* Affine without vectors, for integers that the instruction set cannot multiply in them.
 *
 * A plain loop waits for each multiplication. Joining steps in twos first halves that chain, and
 * the joins wait for nothing. */
#ifndef CPU_SIMD_AFFINE_SCALAR_H
#define CPU_SIMD_AFFINE_SCALAR_H

#include "input.h"

INLINE bool is_scalar(harness_op op)
{
    return op == HARNESS_AFFINE && !FLOATING && LANE_BITS == 64 && VECTOR_BYTES < 64;
}

typedef struct step {
    scalar a, b;
} step;

enum { STEPS_PER_CACHE_LINE = CACHE_LINE_BYTES / sizeof(step) };

INLINE step step_at(kernel_input input, size_t at)
{
    const element *in = input.in, *in_b = input.in_b;
    size_t index = input_index(input, at, 1);
    return in_b ? (step){(scalar)in[index], (scalar)in_b[index]}
                : (step){(scalar)in[2 * index], (scalar)in[2 * index + 1]};
}

INLINE scalar step_apply(step next, scalar state)
{
    return next.a * state + next.b;
}

INLINE step step_join(step first, step then)
{
    return (step){then.a * first.a, step_apply(then, first.b)};
}

INLINE operands scalar_summarise(kernel_input input)
{
    step all = {1, 0};
    size_t at = 0;
    for (; at + STEPS_PER_CACHE_LINE <= input.n; at += STEPS_PER_CACHE_LINE) {
        input_prefetch(HARNESS_AFFINE, input, (ptrdiff_t)input_index(input, at, 1), 1, true);
        UNROLL
        for (size_t i = 0; i < STEPS_PER_CACHE_LINE; i += 2)
            all = step_join(all, step_join(step_at(input, at + i), step_at(input, at + i + 1)));
    }
    for (; at < input.n; at++)
        all = step_join(all, step_at(input, at));
    return (operands){vector_of(all.b), vector_of(all.a)};
}

INLINE void scalar_scan(scalar state, kernel_input input, result *out, bool inclusive)
{
    /* An exclusive scan is the state, and then an inclusive scan of all but the last step. */
    size_t lag = !inclusive && input.n > 0, n = input.n - lag, at = 0;
    if (lag)
        out[input_index(input, 0, 1)] = (result)state;
    for (; at + STEPS_PER_CACHE_LINE <= n; at += STEPS_PER_CACHE_LINE) {
        input_prefetch(HARNESS_AFFINE, input, (ptrdiff_t)input_index(input, at, 1), 1, false);
        UNROLL
        for (size_t i = 0; i < STEPS_PER_CACHE_LINE; i += 2) {
            step first = step_at(input, at + i),
                 both = step_join(first, step_at(input, at + i + 1));
            /* Keeps the compiler from turning this back into the plain loop. */
            __asm__("" : "+r"(both.a), "+r"(both.b));
            scalar before = state;
            state = step_apply(both, before);
            out[input_index(input, at + i + 1 + lag, 1)] = (result)state;
            out[input_index(input, at + i + lag, 1)] = (result)step_apply(first, before);
        }
    }
    for (; at < n; at++)
        out[input_index(input, at + lag, 1)] =
            (result)(state = step_apply(step_at(input, at), state));
}

#endif
