/* Conversions from elements in memory to lanes (`widen`), and from lanes to results (`narrow`).
 * Integers use intrinsics, because GCC 12 makes slow code of __builtin_convertvector for them. */
#ifndef CPU_SIMD_CONVERT_H
#define CPU_SIMD_CONVERT_H

#include "vector.h"

/* A vector as it is in the input, and in the output. */
typedef element packed __attribute__((vector_size(LANES * sizeof(element))));
typedef result packed_results __attribute__((vector_size(LANES * sizeof(result))));

#if ELEMENT_BITS == 16
/* The type's file goes on to include f16.h or bf16.h, which define these. */
INLINE vector widen(packed stored);
INLINE packed round_to_half(vector values);

#elif ELEMENT_BITS == LANE_BITS

INLINE vector widen(packed stored)
{
    return (vector)stored;
}

#elif ELEMENT_BITS == 32

INLINE vector widen(packed stored)
{
#if VECTOR_BYTES == 64
    return (vector)_mm512_cvtepi32_epi64((__m256i)stored);
#elif VECTOR_BYTES == 32
    return (vector)_mm256_cvtepi32_epi64((__m128i)stored);
#elif defined(X86)
    bits low = {(long long)stored};
    return (vector)_mm_unpacklo_epi32(low, _mm_srai_epi32(low, 31));
#else
    return (vector)vmovl_s32((int32x2_t)stored);
#endif
}

#else

INLINE vector widen(packed stored)
{
#if VECTOR_BYTES == 64
    __m128i bytes = (__m128i)stored;
#elif VECTOR_BYTES == 32
    __m128i bytes = {(long long)stored};
#else
    bits bytes = (bits)(words){(uint32_t)stored};
#endif
#if VECTOR_BYTES > 16
    return (vector)(LOWEST ? X86(cvtepi8_epi32)(bytes) : X86(cvtepu8_epi32)(bytes));
#elif defined(X86)
    bytes = _mm_unpacklo_epi8(bytes, bytes);
    bytes = _mm_unpacklo_epi16(bytes, bytes);
    return LOWEST ? (vector)((lanes)bytes >> 24) : (vector)bytes >> 24;
#else
    return LOWEST ? (vector)vmovl_s16(vget_low_s16(vmovl_s8(vget_low_s8((int8x16_t)bytes))))
                  : (vector)vmovl_u16(vget_low_u16(vmovl_u8(vget_low_u8((uint8x16_t)bytes))));
#endif
}

#endif

INLINE packed_results narrow(vector values)
{
#if RESULT_BITS == LANE_BITS
    return (packed_results)values;
#elif RESULT_BITS == 16
    return round_to_half(values);
#elif VECTOR_BYTES == 64
    return (packed_results)_mm512_cvtepi32_epi8((bits)values);
#elif VECTOR_BYTES == 32
    bits blocks = _mm256_shuffle_epi8((bits)values, _mm256_set1_epi32(0x0c080400));
    return (packed_results)_mm256_permutevar8x32_epi32(blocks, (bits)(words){0, 4})[0];
#elif defined(X86)
    bits halves = _mm_packs_epi32((bits)(values & 0xff), (bits){0});
    return (packed_results)_mm_cvtsi128_si32(_mm_packus_epi16(halves, halves));
#else
    return (
        packed_results)((words)vqtbl1q_u8((uint8x16_t)values, (uint8x16_t)(words){0x0c080400}))[0];
#endif
}

#endif
