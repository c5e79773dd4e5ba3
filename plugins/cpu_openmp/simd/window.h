/* The prefixes within vectors, for a line that spans many of them. */
#ifndef CPU_SIMD_WINDOW_H
#define CPU_SIMD_WINDOW_H

#include "operator.h"

/* A sliding window over a sequence of vectors. The first level folds FIRST_SPAN neighbours, and
 * each later one doubles that. On AVX2 the first level spans 4, because its shifts can share one
 * move between blocks. */
#define FIRST_SPAN (BLOCK_LANES == 4 && LANES == 8 ? (size_t)4 : 2)
#define WINDOW_LEVELS (1 + (size_t)__builtin_ctz(LANES / FIRST_SPAN))
typedef struct scan_window {
    operands levels[6]; /* the previous vector at the input of each level */
} scan_window;

INLINE void window_start(harness_op op, scan_window *history)
{
    UNROLL
    for (size_t level = 0; level < WINDOW_LEVELS; level++)
        history->levels[level] = identity(op);
}

/* Where the vectors that a window takes still lie in memory, after operands of the same line. */
typedef struct window_memory {
    bool is_usable; /* a constant; not for affine */
    const element *first;
} window_memory;

#define NO_WINDOW_MEMORY ((window_memory){.is_usable = false})

/* The operands that start `distance` lanes before vector `i`. Shifts bound a scan's speed, so an
 * unaligned load replaces one where it can. */
INLINE operands window_source(operands before, operands current, window_memory memory, size_t i,
                              size_t distance)
{
    bool loads = memory.is_usable && distance > 0;
    return loads ? (operands){.value = vector_load(memory.first + i * LANES - distance)}
                 : operands_shift_in(before, current, distance);
}

/* Gives each lane of `count` consecutive vectors the fold of the LANES operands that end `lag`
 * lanes, 0 or 1, before it. Combined with the prefixes of the vector before, lane by lane, these
 * are the next prefixes: nothing has to be broadcast. Going level by level keeps the core's queue
 * free of instructions that wait for each other. */
INLINE void window_slide(harness_op op, scan_window *history, operands *next, size_t count,
                         size_t lag, window_memory memory)
{
    UNROLL
    for (size_t i = 0; i < count; i++) {
        operands before = history->levels[0], current = history->levels[0] = next[i];
        next[i] = window_source(before, current, memory, i, lag);
        UNROLL
        for (size_t back = 1; back < FIRST_SPAN; back++)
            next[i] = combine(op, window_source(before, current, memory, i, lag + back), next[i]);
    }
    UNROLL
    for (size_t level = 1; level < WINDOW_LEVELS; level++) {
        UNROLL
        for (size_t i = 0; i < count; i++) {
            operands before =
                operands_shift_in(history->levels[level], next[i], FIRST_SPAN << (level - 1));
            history->levels[level] = next[i];
            next[i] = combine(op, before, next[i]);
        }
    }
}

#endif
