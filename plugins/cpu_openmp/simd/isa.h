/* Operations on a register of bytes that need different intrinsics on each instruction set. */
#ifndef CPU_SIMD_ISA_H
#define CPU_SIMD_ISA_H

#include "../kernels.h"

#include <stdint.h>
#include <string.h>
#include <sys/param.h>

#if defined(__AVX512BW__)
#include <immintrin.h>
#define VECTOR_BYTES 64
#define X86(name) HOST_JOIN(_mm512, name)
#elif defined(__AVX2__)
#include <immintrin.h>
#define VECTOR_BYTES 32
#define X86(name) HOST_JOIN(_mm256, name)
#elif defined(__x86_64__)
#include <emmintrin.h>
#define VECTOR_BYTES 16
#define X86(name) HOST_JOIN(_mm, name)
#elif defined(__aarch64__)
#include <arm_neon.h>
#define VECTOR_BYTES 16
#else
#error "the CPU kernels are written for x86-64 and AArch64"
#endif

/* Inlining is what turns an operator or a shift that is passed as an argument into a constant. */
#define INLINE __attribute__((always_inline, unused)) static inline
#define UNROLL _Pragma("GCC unroll 64")
#define UNROLL_TWICE _Pragma("GCC unroll 2")
#define DO_NOT_UNROLL _Pragma("GCC unroll 1")

/* An AVX2 register is two 128-bit blocks, and moving bytes from one to the other is slow. */
#if VECTOR_BYTES == 32
#define BLOCK_BYTES 16
#else
#define BLOCK_BYTES VECTOR_BYTES
#endif

typedef long long bits __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t words __attribute__((vector_size(VECTOR_BYTES)));

/* The instructions take their distance as a literal. */
#if VECTOR_BYTES == 64
#define SHIFT_IN(low, high, bytes)                                                                 \
    ((bytes) % 4 ? _mm512_alignr_epi8(high, _mm512_alignr_epi32(high, low, 12), 15 & -(bytes))     \
                 : _mm512_alignr_epi32(high, low, 15 & -((bytes) / 4)))
#elif VECTOR_BYTES == 32
#define SHIFT_IN(low, high, bytes)                                                                 \
    ((bytes) % 16                                                                                  \
         ? _mm256_alignr_epi8(high, _mm256_permute2x128_si256(low, high, 0x21), 15 & -(bytes))     \
         : _mm256_permute2x128_si256(low, high, 0x21))
#elif defined(__x86_64__)
#define SHIFT_IN(low, high, bytes)                                                                 \
    (_mm_srli_si128(low, 15 & -(bytes)) | _mm_slli_si128(high, bytes))
#else
#define SHIFT_IN(low, high, bytes)                                                                 \
    ((bits)vextq_u8((uint8x16_t)(low), (uint8x16_t)(high), 15 & -(bytes)))
#endif

/* Moves `high` up by `bytes`, which is 12, 0 or a power of two up to VECTOR_BYTES, and fills the
 * gap from the top of `low`: what a load from `bytes` before `high` would give if the two were
 * adjacent in memory. */
INLINE bits bits_shift_in(bits low, bits high, size_t bytes)
{
    if (bytes == VECTOR_BYTES)
        return low;
    switch (bytes) {
    case 0:
        return high;
    case 1:
        return SHIFT_IN(low, high, 1);
    case 2:
        return SHIFT_IN(low, high, 2);
    case 4:
        return SHIFT_IN(low, high, 4);
    case 8:
        return SHIFT_IN(low, high, 8);
    case 12:
        return SHIFT_IN(low, high, 12);
    case 16:
        return SHIFT_IN(low, high, 16);
    default:
        return SHIFT_IN(low, high, 32);
    }
}

#if VECTOR_BYTES == 64
INLINE __mmask64 bits_mask(size_t first, size_t count)
{
    return (count < 64 ? (1ULL << count) - 1 : ~0ULL) << first;
}
#endif

/* One bit for each byte, which must be 0 or 0xff. */
INLINE uint64_t bits_pack_bytes(bits bytes)
{
#if VECTOR_BYTES == 64
    return _mm512_movepi8_mask(bytes);
#elif defined(X86)
    return (uint32_t)X86(movemask_epi8)(bytes);
#else
    uint8x16_t weighted = (uint8x16_t)bytes & (uint8x16_t)vdupq_n_u64(0x8040201008040201);
    return vaddv_u8(vget_low_u8(weighted)) | (uint64_t)vaddv_u8(vget_high_u8(weighted)) << 8;
#endif
}

/* Writes all or part of a register, aligned to its size, without first reading the line into the
 * cache. Arm cores do that by themselves when they see whole lines written. */
INLINE void bits_stream(void *to, const void *source, size_t bytes)
{
#if VECTOR_BYTES == 64
    if (bytes == 64)
        _mm512_stream_si512(to, *(const __m512i *)source);
#endif
#if VECTOR_BYTES >= 32
    if (bytes == 32)
        _mm256_stream_si256(to, *(const __m256i *)source);
#endif
#ifdef __x86_64__
    if (bytes == 16)
        _mm_stream_si128(to, *(const __m128i *)source);
    if (bytes >= 16)
        return;
#endif
    memcpy(to, source, bytes);
}

/* Prefetches into the first-level cache or the second. The address need not be valid. */
INLINE void prefetch_range(uintptr_t address, size_t bytes, bool to_l1)
{
    UNROLL
    for (size_t at = 0; at < bytes; at += CACHE_LINE_BYTES) {
        const void *line = (const void *)(address + at); // NOLINT(performance-no-int-to-ptr)
        if (to_l1)
            __builtin_prefetch(line, 0, 3);
        else
            __builtin_prefetch(line, 0, 2);
    }
}

/* Prefetches for a loop that is about to read `bytes` here, in an array that no cache holds. */
INLINE void prefetch_ahead(const void *from, size_t bytes)
{
    prefetch_range((uintptr_t)from + KERNEL_AHEAD_BYTES, bytes, true);
}

/* The same, for a loop that does little but move the bytes. On cores whose widest set is AVX2, the
 * hardware prefetcher keeps up with such a loop, and software prefetches slow it. */
INLINE void prefetch_ahead_of_light_work(const void *from, size_t bytes)
{
    if (VECTOR_BYTES != 32)
        prefetch_ahead(from, bytes);
}

#endif
