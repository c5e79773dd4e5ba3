/* Conversions between f16 and f32. */
#ifndef CPU_SIMD_F16_H
#define CPU_SIMD_F16_H

#include "halves.h"

#if VECTOR_BYTES > 16

INLINE vector widen(packed stored)
{
    return X86(cvtph_ps)((half_bits)stored);
}

INLINE packed round_to_half(vector values)
{
    return (packed)X86(cvtps_ph)(values, _MM_FROUND_TO_NEAREST_INT);
}

#elif defined(__aarch64__)

INLINE vector widen(packed stored)
{
    return vcvt_f32_f16((float16x4_t)stored);
}

INLINE packed round_to_half(vector values)
{
    return (packed)vcvt_f16_f32(values);
}

#else

enum {
    DROPPED_BITS = 23 - 10,
    BIAS_DIFFERENCE = (127 - 15) << 23,
    F16_SIGN = 0x8000,
    F16_INFINITY = 0x7c00,
    F16_LEAST_NORMAL = 0x0400,
    F32_INFINITY = 0x7f800000,
};

INLINE vector widen(packed stored)
{
    lanes half = halves_extend(stored), size = half & ~F16_SIGN;
    lanes normal = (size << DROPPED_BITS) + BIAS_DIFFERENCE;
    normal |= (size >= F16_INFINITY) & F32_INFINITY;
    vector subnormal = __builtin_convertvector(size, vector) * 0x1p-24F;
    vector magnitude = vector_select(size < F16_LEAST_NORMAL, subnormal, (vector)normal);
    return (vector)((lanes)magnitude | ((half >= F16_SIGN) & INT32_MIN));
}

INLINE packed round_to_half(vector values)
{
    vector magnitude = (vector)((lanes)values & INT32_MAX);
    lanes exact = (lanes)magnitude - BIAS_DIFFERENCE;
    lanes normal = (exact + 0xfff + (exact >> DROPPED_BITS & 1)) >> DROPPED_BITS;
    /* The last place of 0.5 is worth the least f16, so the addition does the rounding. */
    lanes subnormal = (lanes)(magnitude + 0.5F) - (lanes)vector_of(0.5F);
    vector size = vector_select(magnitude < 0x1p-14F, (vector)subnormal, (vector)normal);
    size = vector_select(magnitude < 0x1p16F, size, (vector)((lanes){0} + F16_INFINITY));
    return halves_truncate((lanes)size | ((lanes)values >> 31 & -F16_SIGN) | vector_is_nan(values));
}

#endif

#endif
