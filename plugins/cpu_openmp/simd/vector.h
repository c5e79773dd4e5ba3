/* Vectors of one type. The including file defines:
 *
 *   element           the type in memory
 *   scalar            the type that arithmetic is done in; unsigned for integers, so that it wraps
 *   ELEMENT_BITS      the width of `element`; a type of 16 goes on to define widen and narrow
 *   FLOATING          1 or 0
 *   LOWEST, HIGHEST   an integer's limits
 *   X86_SUFFIX        that of x86's min and max instructions for the type */
#ifndef CPU_SIMD_VECTOR_H
#define CPU_SIMD_VECTOR_H

#include "isa.h"

#if FLOATING
#define HIGHEST __builtin_inff()
#define LOWEST (-HIGHEST)
#define NOT_A_NUMBER __builtin_nanf("")
#else
#define NOT_A_NUMBER 0
#endif

#define LANES (VECTOR_BYTES / sizeof(scalar))
#define BLOCK_LANES (BLOCK_BYTES / sizeof(scalar))

typedef scalar vector __attribute__((vector_size(VECTOR_BYTES)));
/* A vector as it is in memory. */
typedef element packed __attribute__((vector_size(LANES * sizeof(element))));
/* Signed integers, one per lane: lane numbers, or the all-ones and zeros of a comparison. */
typedef __typeof__(((vector){0} < (vector){1})[0]) lane_number;
typedef lane_number lanes __attribute__((vector_size(VECTOR_BYTES)));

#if ELEMENT_BITS == 16
INLINE vector widen(packed stored);
INLINE packed narrow(vector values);
#else
INLINE vector widen(packed stored)
{
    return (vector)stored;
}

INLINE packed narrow(vector values)
{
    return (packed)values;
}
#endif

INLINE vector vector_of(scalar value)
{
    /* Adding zero would turn -0 into +0, and so could not be optimised away. */
    return value - (vector){0};
}

INLINE vector vector_of_value(harness_value value)
{
    scalar first;
    memcpy(&first, &value, sizeof first);
#if ELEMENT_BITS == 16
    /* `narrow` expects no NaN with a payload that the element cannot hold. */
    first = __builtin_isnan(first) ? NOT_A_NUMBER : first;
#endif
    return vector_of(first);
}

INLINE harness_value vector_first(vector values)
{
    harness_value value = {.u64 = 0};
    scalar first = values[0];
    memcpy(&value, &first, sizeof first);
    return value;
}

INLINE lanes lane_numbers(void)
{
    lanes numbers = {0};
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        numbers[lane] = (lane_number)lane;
    return numbers;
}

INLINE vector vector_select(lanes condition, vector then, vector otherwise)
{
    return (vector)(((lanes)then & condition) | ((lanes)otherwise & ~condition));
}

/* Keeps GCC from loading a value again when it is already in a register. */
INLINE vector vector_in_register(vector values)
{
#ifdef X86
    __asm__("" : "+v"(values));
#endif
    return values;
}

INLINE vector vector_multiply(vector left, vector right)
{
#if !FLOATING && ELEMENT_BITS == 64 && VECTOR_BYTES == 64
    /* On recent Intel cores vpmullq has a false dependency on its destination; zeroing breaks it.
     */
    vector product;
    __asm__("vpxord %x0, %x0, %x0; vpmullq %1, %2, %0" : "=&v"(product) : "v"(left), "v"(right));
    return product;
#else
    return left * right;
#endif
}

/* Fused where the instruction set allows. Left to itself, the compiler may fuse in one loop and not
 * in another, and the arrays' addresses would then decide the last bit. */
INLINE vector vector_multiply_add(vector factor, vector values, vector addend)
{
#if FLOATING && VECTOR_BYTES > 16
    return X86(HOST_JOIN(fmadd, X86_SUFFIX))(factor, values, addend);
#elif FLOATING && defined(__aarch64__) && ELEMENT_BITS == 64
    return vfmaq_f64(addend, factor, values);
#elif FLOATING && defined(__aarch64__)
    return vfmaq_f32(addend, factor, values);
#else
    return vector_multiply(factor, values) + addend;
#endif
}

INLINE lanes vector_is_nan(vector values)
{
    vector same = values;
    return values != same;
}

/* The vector that starts `distance` lanes before `current`. */
INLINE vector vector_shift_in(vector previous, vector current, size_t distance)
{
    return (vector)bits_shift_in((bits)previous, (bits)current, distance * sizeof(scalar));
}

/* Each lane takes the one that `source` names, counting through `low` and then `high`. */
INLINE vector vector_shuffle(vector low, vector high, lanes source)
{
#ifdef __clang__
    vector chosen = low;
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++)
        chosen[lane] = ((size_t)source[lane] < LANES ? low : high)[source[lane] % LANES];
    return chosen;
#else
    return __builtin_shuffle(low, high, source);
#endif
}

/* Brings lanes `distance` up to twice that, a power of two, down to the lowest ones. */
INLINE vector vector_upper_half(vector values, size_t distance)
{
    typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
    size_t bytes = distance * sizeof(scalar);
    if (bytes < sizeof(uint64_t))
        return (vector)((words)values >> 8 * bytes);
    return vector_shuffle(values, values, lane_numbers() ^ (lane_number)distance);
}

/* In each block, every second lane of `low` and then of `high`, from lane `first`. */
INLINE vector vector_alternate(vector low, vector high, lane_number first)
{
    lanes source = {0};
    UNROLL
    for (size_t lane = 0; lane < LANES; lane++) {
        size_t in_block = lane % BLOCK_LANES, wanted = 2 * in_block + (size_t)first;
        size_t from = wanted / BLOCK_LANES * LANES + lane - in_block + wanted % BLOCK_LANES;
        source[lane] = (lane_number)from;
    }
    return vector_shuffle(low, high, source);
}

INLINE vector vector_load(const element *from)
{
    packed stored;
    memcpy(&stored, from, sizeof stored);
    return widen(stored);
}

/* Loads vector number `part` of `parts`, arranged so that each block of the register gets one
 * contiguous range of the elements over all the parts. vector_alternate() then keeps them in order.
 */
INLINE vector vector_load_by_block(const element *from, size_t part, size_t parts)
{
#if VECTOR_BYTES == 32 && ELEMENT_BITS >= 32
    const __m128i_u *blocks = (const __m128i_u *)from + part;
    return (vector)_mm256_loadu2_m128i(blocks + parts, blocks);
#else
    (void)parts;
    return vector_load(from + part * LANES);
#endif
}

INLINE void vector_store(element *to, vector values)
{
    packed stored = narrow(values);
    memcpy(to, &stored, sizeof stored);
}

INLINE void vector_stream(element *to, vector values)
{
    packed stored = narrow(values);
    bits_stream(to, &stored, sizeof stored);
}

/* Loads `count` elements into the lanes from `first` on. The other lanes keep `fill`, and no
 * other memory is touched. */
INLINE vector vector_load_part(vector fill, const element *from, size_t first, size_t count)
{
#if ELEMENT_BITS == 16 && VECTOR_BYTES == 64
    __mmask16 chosen = (__mmask16)bits_mask(first, count);
    vector loaded = widen((packed)_mm256_maskz_loadu_epi16(chosen, from - first));
    return _mm512_mask_mov_ps(fill, chosen, loaded);
#elif VECTOR_BYTES == 64
    __mmask64 chosen = bits_mask(first * sizeof *from, count * sizeof *from);
    return (vector)_mm512_mask_loadu_epi8((bits)fill, chosen, from - first);
#else
    packed stored = narrow(fill);
    memcpy((element *)&stored + first, from, count * sizeof *from);
    return widen(stored);
#endif
}

INLINE void vector_store_part(element *to, vector values, size_t first, size_t count)
{
    packed stored = narrow(values);
#if ELEMENT_BITS == 16 && VECTOR_BYTES == 64
    _mm256_mask_storeu_epi16(to - first, (__mmask16)bits_mask(first, count), (__m256i)stored);
#elif VECTOR_BYTES == 64
    __mmask64 chosen = bits_mask(first * sizeof *to, count * sizeof *to);
    _mm512_mask_storeu_epi8(to - first, chosen, (bits)stored);
#else
    memcpy(to, (const element *)&stored + first, count * sizeof *to);
#endif
}

/* Prefetches for a loop that does one operation on each of the next `count` vectors. */
INLINE void vectors_prefetch_ahead(const element *from, size_t count)
{
    if (ELEMENT_BITS == 16)
        prefetch_ahead(from, count * sizeof(packed));
    else
        prefetch_ahead_of_light_work(from, count * sizeof(packed));
}

/* The lane in which an aligned vector holds this element. */
INLINE size_t lane_of(const element *address)
{
    return (uintptr_t)address / sizeof(element) % LANES;
}

/* How many of `n` elements come before the first aligned vector. */
INLINE size_t length_to_alignment(const element *address, size_t n)
{
    size_t head = (LANES - lane_of(address)) % LANES;
    return head < n ? head : n;
}

#endif
