/* Conversions between bf16 and f32. */
#ifndef CPU_SIMD_BF16_H
#define CPU_SIMD_BF16_H

#include "halves.h"

/* A bf16 is the top half of an f32. Arithmetic leaves the low half of a NaN as zeros, so rounding
 * cannot carry out of it. */

#if VECTOR_BYTES == 64

INLINE vector widen(packed stored)
{
    bits halves = _mm512_castsi256_si512((half_bits)stored);
    return (vector)_mm512_maskz_permutexvar_epi16(0xaaaaaaaa, (bits)(lane_numbers() << 16), halves);
}

INLINE packed round_to_half(vector values)
{
    __mmask16 is_odd = _mm512_test_epi32_mask((bits)values, _mm512_set1_epi32(1 << 16));
    bits half =
        _mm512_mask_blend_epi32(is_odd, _mm512_set1_epi32(0x7fff), _mm512_set1_epi32(0x8000));
    lanes top_halves = lane_numbers() * 0x40004 + 0x30001;
    bits nearest_even = (bits)((words)values + (words)half);
    return (packed)_mm512_castsi512_si256(_mm512_permutexvar_epi16((bits)top_halves, nearest_even));
}

#else

INLINE vector widen(packed stored)
{
#if VECTOR_BYTES == 32
    /* Loading into both blocks is free, and one shuffle then does the rest. */
    words source = (words)lane_numbers() * 0x02020000 + 0x01008080;
    return (vector)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256((half_bits)stored),
                                       (bits)source);
#else
    return (vector)((words)halves_extend(stored) << 16);
#endif
}

INLINE packed round_to_half(vector values)
{
    words exact = (words)values;
    words nearest_even = exact + 0x7fff + (exact >> 16 & 1);
    return halves_truncate((lanes)nearest_even >> 16);
}

#endif

#endif
