/* Moving 16-bit elements into and out of 32-bit lanes. GCC makes several instructions of
 * __builtin_convertvector where x86 needs one. */
#ifndef CPU_SIMD_HALVES_H
#define CPU_SIMD_HALVES_H

#include "convert.h"

typedef long long half_bits __attribute__((vector_size(VECTOR_BYTES / 2)));

/* Extends with zeros. */
INLINE lanes halves_extend(packed stored)
{
#if VECTOR_BYTES > 16
    return (lanes)X86(cvtepu16_epi32)((half_bits)stored);
#elif defined(X86)
    return (lanes)_mm_unpacklo_epi16((bits){((half_bits)stored)[0]}, (bits){0});
#else
    return __builtin_convertvector(stored, lanes);
#endif
}

/* Each lane must be within the range of an int16_t. */
INLINE packed halves_truncate(lanes values)
{
#if VECTOR_BYTES == 32
    return (packed)_mm_packs_epi32(_mm256_castsi256_si128((bits)values),
                                   _mm256_extracti128_si256((bits)values, 1));
#elif VECTOR_BYTES == 16 && defined(X86)
    return (packed)(half_bits){_mm_packs_epi32((bits)values, (bits)values)[0]};
#else
    return __builtin_convertvector(values, packed);
#endif
}

#endif
