/* Vectors of one type. The including file defines:
 *
 *   element           the type of the input
 *   result            the type of the output
 *   scalar            the type that arithmetic is done in; unsigned for integers, so that it wraps
 *   ELEMENT_BITS, RESULT_BITS, LANE_BITS   the widths of those three
 *   FLOATING          1 or 0
 *   LOWEST, HIGHEST   an integer element's limits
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
/* Signed integers, one per lane: lane numbers, or the all-ones and zeros of a comparison. */
typedef __typeof__(((vector){0} < (vector){1})[0]) lane_number;
typedef lane_number lanes __attribute__((vector_size(VECTOR_BYTES)));

INLINE vector vector_of(scalar value)
{
    /* Adding zero would turn -0 into +0, and so could not be optimised away. */
    return value - (vector){0};
}

INLINE vector vector_of_value(harness_value value)
{
    scalar first;
    memcpy(&first, &value, sizeof first);
#if RESULT_BITS == 16
    /* `narrow` expects no NaN with a payload that the result cannot hold. */
    first = __builtin_isnan(first) ? NOT_A_NUMBER : first;
#elif RESULT_BITS < LANE_BITS
    first = (scalar)(result)first;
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
#if !FLOATING && LANE_BITS == 64 && VECTOR_BYTES == 64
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
#elif FLOATING && defined(__aarch64__) && LANE_BITS == 64
    return vfmaq_f64(addend, factor, values);
#elif FLOATING && defined(__aarch64__)
    return vfmaq_f32(addend, factor, values);
#else
    return vector_multiply(factor, values) + addend;
#endif
}

/* The same bits as `+`. AMD cores have separate units for fused multiply-adds, which a loop of
 * additions and permutations would leave idle. */
INLINE vector vector_add_by_multiplier(vector left, vector right)
{
    if (VECTOR_BYTES == 16)
        return left + right;
    return vector_multiply_add(vector_in_register(vector_of(1)), left, right);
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
    typedef uint64_t quadwords __attribute__((vector_size(VECTOR_BYTES)));
    size_t bytes = distance * sizeof(scalar);
    if (bytes < sizeof(uint64_t))
        return (vector)((quadwords)values >> 8 * bytes);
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

/* Each lane takes the one that `source` names, modulo LANES. `source` need not be a constant. */
INLINE vector vector_permute(vector values, lanes source)
{
#if VECTOR_BYTES == 32 && LANE_BITS == 64
    words halves = (words)source * 2 + (words){0, 1, 0, 1, 0, 1, 0, 1};
    return (vector)_mm256_permutevar8x32_epi32((bits)values, (bits)halves);
#elif defined(__clang__)
    return vector_shuffle(values, values, source & (lane_number)(LANES - 1));
#else
    return __builtin_shuffle(values, source);
#endif
}

INLINE vector vector_reverse(vector values)
{
#if LANE_BITS == 8 && VECTOR_BYTES == 64
    values = vector_shuffle(values, values, lane_numbers() ^ 15);
    return (vector)_mm512_shuffle_i64x2((bits)values, (bits)values, _MM_SHUFFLE(0, 1, 2, 3));
#elif LANE_BITS == 8 && VECTOR_BYTES == 16 && defined(X86)
    words turned = (words)_mm_shuffle_epi32((bits)values, _MM_SHUFFLE(0, 1, 2, 3));
    bits pairs = (bits)(turned << 16 | turned >> 16);
    return (vector)(_mm_slli_epi16(pairs, 8) | _mm_srli_epi16(pairs, 8));
#else
    return vector_shuffle(values, values, lane_numbers() ^ (lane_number)(LANES - 1));
#endif
}

/* Puts the lanes from vector_alternate() in the order that they would have without blocks. */
INLINE vector vector_merge_blocks(vector values)
{
#if VECTOR_BYTES == 32
    return (vector)_mm256_permute4x64_epi64((bits)values, _MM_SHUFFLE(3, 1, 2, 0));
#else
    return values;
#endif
}

#endif
