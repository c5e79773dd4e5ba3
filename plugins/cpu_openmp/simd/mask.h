/* A set of lanes, in the form that the instruction set selects by most cheaply. */
#ifndef CPU_SIMD_MASK_H
#define CPU_SIMD_MASK_H

#include "vector.h"

#define HAS_MASK_REGISTERS (VECTOR_BYTES == 64 && LANE_BITS >= 32)

#if HAS_MASK_REGISTERS && LANE_BITS == 64
typedef __mmask8 lane_mask;
#define X86_INTEGER(name) X86(name##_epi64)
#elif HAS_MASK_REGISTERS
typedef __mmask16 lane_mask;
#define X86_INTEGER(name) X86(name##_epi32)
#else
typedef lanes lane_mask;
#endif

INLINE vector mask_select(lane_mask chosen, vector then, vector otherwise)
{
#if HAS_MASK_REGISTERS && FLOATING
    return X86(HOST_JOIN(mask_mov, X86_SUFFIX))(otherwise, chosen, then);
#elif HAS_MASK_REGISTERS
    return (vector)X86_INTEGER(mask_mov)((bits)otherwise, chosen, (bits)then);
#elif VECTOR_BYTES == 32 && LANE_BITS >= 32
    return (vector)_mm256_blendv_ps((__m256)otherwise, (__m256)then, (__m256)chosen);
#else
    return vector_select(chosen, then, otherwise);
#endif
}

/* The chosen lanes of `values`, and zeros. */
INLINE vector mask_keep(lane_mask chosen, vector values)
{
#if HAS_MASK_REGISTERS
    return mask_select(chosen, values, vector_of(0));
#else
    return (vector)((lanes)values & chosen);
#endif
}

/* The mask of vector `number`, from an array with a bit for each lane. Not for 8-bit lanes. */
INLINE lane_mask mask_load(const void *array, size_t number)
{
#if HAS_MASK_REGISTERS
    /* GCC would go through a general register, which takes a port that permutations need. */
    lane_mask mask;
    const char(*stored)[sizeof mask] = (const char(*)[sizeof mask])array + number;
    if (LANE_BITS == 64)
        __asm__("kmovb %1, %0" : "=k"(mask) : "m"(*stored));
    else
        __asm__("kmovw %1, %0" : "=k"(mask) : "m"(*stored));
    return mask;
#else
    uint32_t piece;
    memcpy(&piece, (const char *)array + number * LANES / 32 * sizeof piece, sizeof piece);
    words own_bits = {0};
    UNROLL
    for (size_t word = 0; word < VECTOR_BYTES / sizeof piece; word++)
        own_bits[word] = UINT32_C(1) << word * sizeof piece / sizeof(scalar) % 32;
    own_bits <<= number * LANES % 32;
    return (lanes)((piece & own_bits) == own_bits);
#endif
}

INLINE lane_mask mask_of_less(lanes left, lanes right)
{
#if HAS_MASK_REGISTERS && LANE_BITS == 64
    return _mm512_cmplt_epi64_mask((bits)left, (bits)right);
#elif HAS_MASK_REGISTERS
    return _mm512_cmplt_epi32_mask((bits)left, (bits)right);
#else
    return left < right;
#endif
}

/* The lanes that are not NaN. */
INLINE lane_mask mask_of_numbers(vector values)
{
#if HAS_MASK_REGISTERS && FLOATING
    return X86(HOST_JOIN(cmp, HOST_JOIN(X86_SUFFIX, mask)))(values, values, _CMP_ORD_Q);
#elif HAS_MASK_REGISTERS
    (void)values;
    return (lane_mask)-1;
#else
    return ~vector_is_nan(values);
#endif
}

/* The lowest `count` lanes, of 32 bits or more. A table is quicker than any arithmetic. */
INLINE lane_mask mask_of_first(size_t count)
{
#if HAS_MASK_REGISTERS
    static const uint16_t masks[] = {0x0,   0x1,    0x3,    0x7,    0xf,   0x1f,
                                     0x3f,  0x7f,   0xff,   0x1ff,  0x3ff, 0x7ff,
                                     0xfff, 0x1fff, 0x3fff, 0x7fff, 0xffff};
    return mask_load(&masks[count], 0);
#else
    alignas(64) static const int32_t ones_then_zeros[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    lanes mask = {0};
    memcpy(&mask, (const char *)&ones_then_zeros[8] - count * sizeof(scalar), MIN(sizeof mask, 32));
    return mask;
#endif
}

INLINE words words_load(const kernel_vector *from)
{
    words loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

#endif
