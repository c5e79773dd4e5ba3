/* Min and max. The x86 instructions can drop a NaN, so kernels check for one separately. */
#ifndef CPU_SIMD_EXTREME_H
#define CPU_SIMD_EXTREME_H

#include "memory.h"

/* The lesser or greater in each lane. NaN where `later` is; anything where only `earlier` is. */
INLINE vector vector_extreme(bool greater, vector earlier, vector later)
{
#if FLOATING && defined(X86)
    return greater ? X86(HOST_JOIN(max, X86_SUFFIX))(earlier, later)
                   : X86(HOST_JOIN(min, X86_SUFFIX))(earlier, later);
#elif FLOATING && LANE_BITS == 64
    return greater ? vmaxq_f64(earlier, later) : vminq_f64(earlier, later);
#elif FLOATING
    return greater ? vmaxq_f32(earlier, later) : vminq_f32(earlier, later);
#elif defined(X86) && VECTOR_BYTES >= (LANE_BITS == 64 ? 64 : 32)
    vector extreme =
        (vector)(greater ? X86(HOST_JOIN(max, X86_SUFFIX))((bits)earlier, (bits)later)
                         : X86(HOST_JOIN(min, X86_SUFFIX))((bits)earlier, (bits)later));
    /* Otherwise GCC keeps two copies of each accumulator, one in each vector type. */
    return vector_in_register(extreme);
#else
#if ELEMENT_BITS == LANE_BITS
    packed left = (packed)earlier, right = (packed)later;
#else
    lanes left = (lanes)earlier, right = (lanes)later;
#endif
    return vector_select(greater ? left > right : left < right, earlier, later);
#endif
}

/* A nan_check is the set of lanes that have held only numbers so far. */
#if FLOATING && VECTOR_BYTES == 64

typedef __typeof__(X86(HOST_JOIN(fpclass, HOST_JOIN(X86_SUFFIX, mask)))((vector){0}, 0)) nan_check;
#define NO_NAN_SEEN ((nan_check)-1)

INLINE nan_check nan_check_two(nan_check nans, vector first, vector second)
{
    return X86(HOST_JOIN(mask_cmp, HOST_JOIN(X86_SUFFIX, mask)))(nans, first, second, _CMP_ORD_Q);
}

INLINE bool nan_check_failed(nan_check nans)
{
    return nans != NO_NAN_SEEN;
}

#else

typedef lanes nan_check;
#define NO_NAN_SEEN (~(lanes){0})

INLINE nan_check nan_check_two(nan_check nans, vector first, vector second)
{
#if FLOATING && VECTOR_BYTES == 32
    return nans & (lanes)X86(HOST_JOIN(cmp, X86_SUFFIX))(first, second, _CMP_ORD_Q);
#elif FLOATING && defined(X86)
    return nans & (lanes)X86(HOST_JOIN(cmpord, X86_SUFFIX))(first, second);
#else
    return nans & ~vector_is_nan(first) & ~vector_is_nan(second);
#endif
}

INLINE bool nan_check_failed(nan_check nans)
{
    long long all = -1;
    UNROLL
    for (size_t i = 0; i < VECTOR_BYTES / sizeof all; i++)
        all &= ((bits)nans)[i];
    return all != -1;
}

#endif

#endif
