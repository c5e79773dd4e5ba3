/* Loads and stores of one vector. */
#ifndef CPU_SIMD_MEMORY_H
#define CPU_SIMD_MEMORY_H

#include "convert.h"

INLINE vector vector_load(const element *from)
{
    packed stored;
    memcpy(&stored, from, sizeof stored);
    return widen(stored);
}

/* Loads vector number `part` of `parts`, arranged so that each block of the register gets one
 * contiguous range of the elements over all the parts. vector_alternate() keeps those in order. */
INLINE vector vector_load_by_block(const element *from, size_t part, size_t parts)
{
#if VECTOR_BYTES == 32 && ELEMENT_BITS == LANE_BITS
    const __m128i_u *blocks = (const __m128i_u *)from + part;
    return (vector)_mm256_loadu2_m128i(blocks + parts, blocks);
#elif VECTOR_BYTES == 32 && ELEMENT_BITS == 16
    long long low, high;
    memcpy(&low, from + part * BLOCK_LANES, sizeof low);
    memcpy(&high, from + (part + parts) * BLOCK_LANES, sizeof high);
    return widen((packed)(__m128i){low, high});
#else
    (void)parts;
    return vector_load(from + part * LANES);
#endif
}

INLINE void vector_store(result *to, vector values)
{
    packed_results stored = narrow(values);
    memcpy(to, &stored, sizeof stored);
}

INLINE void vector_stream(result *to, vector values)
{
    packed_results stored = narrow(values);
    bits_stream(to, &stored, sizeof stored);
}

/* Loads `count` elements into the lanes from `first` on. The other lanes keep `fill`, and no
 * other memory is touched. */
INLINE vector vector_load_part(vector fill, const element *from, size_t first, size_t count)
{
#if VECTOR_BYTES == 64
    __mmask64 chosen = bits_mask(first * sizeof *from, count * sizeof *from);
#endif
#if ELEMENT_BITS == LANE_BITS && VECTOR_BYTES == 64
    return (vector)_mm512_mask_loadu_epi8((bits)fill, chosen, from - first);
#elif ELEMENT_BITS == LANE_BITS
    memcpy((element *)&fill + first, from, count * sizeof *from);
    return fill;
#else
#if VECTOR_BYTES == 64 && ELEMENT_BITS == 8
    packed stored = (packed)_mm_maskz_loadu_epi8((__mmask16)chosen, from - first);
#elif VECTOR_BYTES == 64
    packed stored = (packed)_mm256_maskz_loadu_epi8((__mmask32)chosen, from - first);
#else
    packed stored = {0};
    memcpy((element *)&stored + first, from, count * sizeof *from);
#endif
    lanes numbers = lane_numbers() - (lane_number)first;
    return vector_select((numbers >= 0) & (numbers < (lane_number)count), widen(stored), fill);
#endif
}

INLINE void vector_store_part(result *to, vector values, size_t first, size_t count)
{
    packed_results stored = narrow(values);
#if VECTOR_BYTES == 64
    __mmask64 chosen = bits_mask(first * sizeof *to, count * sizeof *to);
#if RESULT_BITS == LANE_BITS
    _mm512_mask_storeu_epi8(to - first, chosen, (bits)stored);
#elif RESULT_BITS == 16
    _mm256_mask_storeu_epi8(to - first, (__mmask32)chosen, (__m256i)stored);
#else
    _mm_mask_storeu_epi8(to - first, (__mmask16)chosen, (__m128i)stored);
#endif
#else
    memcpy(to, (const result *)&stored + first, count * sizeof *to);
#endif
}

/* Prefetches for a loop that does one operation on each of the next `count` vectors. */
INLINE void vectors_prefetch_ahead(const element *from, size_t count)
{
    if (ELEMENT_BITS < LANE_BITS)
        prefetch_ahead(from, count * sizeof(packed));
    else
        prefetch_ahead_of_light_work(from, count * sizeof(packed));
}

/* The lane in which an aligned vector holds the item at `address`. */
INLINE size_t lane_of(const void *address, size_t item_bytes)
{
    return (uintptr_t)address / item_bytes % LANES;
}

/* How many of `n` items come before the first aligned vector, if the first is in `lane`. */
INLINE size_t length_to_alignment(size_t lane, size_t n)
{
    size_t length = (LANES - lane) % LANES;
    return MIN(length, n);
}

#endif
