/* Saxpy on one thread. */
#ifndef CPU_SIMD_SAXPY_H
#define CPU_SIMD_SAXPY_H

#include "memory.h"

INLINE void saxpy_part(vector alpha, const element *x, element *y, size_t count)
{
    if (VECTOR_BYTES < 64) { /* there are no masked loads */
        for (size_t i = 0; i < count; i++)
            y[i] =
                narrow(vector_multiply_add(alpha, widen((packed){x[i]}), widen((packed){y[i]})))[0];
        return;
    }
    vector zero = vector_of(0);
    vector sum = vector_multiply_add(alpha, vector_load_part(zero, x, 0, count),
                                     vector_load_part(zero, y, 0, count));
    vector_store_part(y, sum, 0, count);
}

/* Takes `vectors` at a time, up to `end`. */
INLINE void saxpy_steps(vector alpha, const element *x, element *y, const element *end,
                        size_t vectors, bool uncached)
{
    for (; y != end; x += vectors * LANES, y += vectors * LANES) {
        if (uncached) {
            vectors_prefetch_ahead(x, vectors);
            vectors_prefetch_ahead(y, vectors);
        }
        UNROLL
        for (size_t at = 0; at < vectors * LANES; at += LANES)
            vector_store(y + at,
                         vector_multiply_add(alpha, vector_load(x + at), vector_load(y + at)));
    }
}

INLINE void saxpy(vector alpha, const element *x, element *y, size_t n, bool uncached)
{
    /* Zen 3 stores a third faster from a loop that is not unrolled, and Zen 5 a tenth faster from
     * one that is unrolled only twice. */
    enum { VECTORS = VECTOR_BYTES > 16 && ELEMENT_BITS > 16 ? VECTOR_BYTES / 32 : 4 };
    if (__builtin_expect(lane_of(y, sizeof *y) != 0, 0)) {
        size_t count = length_to_alignment(lane_of(y, sizeof *y), n);
        saxpy_part(alpha, x, y, count);
        x += count, y += count, n -= count;
    }
    size_t stepped = n - n % (VECTORS * LANES), whole = n - n % LANES;
    if (__builtin_expect(uncached, 0))
        saxpy_steps(alpha, x, y, y + stepped, VECTORS, true);
    else
        saxpy_steps(alpha, x, y, y + stepped, VECTORS, false);
    if (__builtin_expect(stepped == n, 1))
        return;
    saxpy_steps(alpha, x + stepped, y + stepped, y + whole, 1, false);
    if (whole < n)
        saxpy_part(alpha, x + whole, y + whole, n - whole);
}

#endif
