// The element types and their conversions, for the loops and for the parallel STL.
//
// This code is compiled once per instruction set. It is in an unnamed namespace, like the headers
// under loops/, so that the linker cannot merge one instruction set's copy with another's.
#ifndef VENDOR_ELEMENTS_HPP
#define VENDOR_ELEMENTS_HPP

#include "rivals.h"

#include <cstring>
#include <type_traits>
#ifdef __F16C__
#include <immintrin.h>
#endif

namespace
{

inline uint32_t bits_of_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

inline float float_of_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// `condition ? then : otherwise` without a branch, which would keep a loop from being vectorised.
inline uint32_t bits_select(bool condition, uint32_t then, uint32_t otherwise)
{
    uint32_t mask = -(uint32_t)condition;
    return (then & mask) | (otherwise & ~mask);
}

// Compilers do not vectorise the F16C instructions. In a loop that can be vectorised, plain
// arithmetic is faster, so such a loop passes `vectorised`.
inline float f16_to_float(uint16_t half, bool vectorised)
{
#ifdef __F16C__
    if (!vectorised)
        return _cvtsh_ss(half);
#endif
    (void)vectorised;
    int32_t size = half & 0x7fff;
    uint32_t normal = ((uint32_t)size << 13) + bits_select(size >= 0x7c00, 224U << 23, 112U << 23);
    uint32_t subnormal = bits_of_float((float)size * 0x1p-24F);
    return float_of_bits(bits_select(size < 0x400, subnormal, normal) | (half & 0x8000U) << 16);
}

inline uint16_t f16_of_float(float value, bool vectorised)
{
#ifdef __F16C__
    if (!vectorised)
        return _cvtss_sh(value, _MM_FROUND_TO_NEAREST_INT);
#endif
    (void)vectorised;
    uint32_t size = bits_of_float(value) & 0x7fffffff;
    uint32_t normal = (size - (112U << 23) + 0xfff + (size >> 13 & 1)) >> 13;
    uint32_t subnormal = bits_of_float(float_of_bits(size) + 0.5F) - bits_of_float(0.5F);
    uint32_t finite = bits_select(size < bits_of_float(0x1p-14F), subnormal, normal);
    uint32_t special = bits_select(size > 0x7f800000, 0x7e00, 0x7c00);
    uint32_t sign = bits_of_float(value) >> 16 & 0x8000;
    return (uint16_t)(bits_select(size < bits_of_float(0x1p16F), finite, special) | sign);
}

inline float bf16_to_float(uint16_t half)
{
    return float_of_bits((uint32_t)half << 16);
}

inline uint16_t bf16_of_float(float value)
{
    uint32_t bits = bits_of_float(value);
    uint32_t rounded = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    return (uint16_t)(__builtin_isnan(value) ? 0x7fc0 : rounded);
}

// The 16-bit floats, as their bits.
enum class F16 : uint16_t {};
enum class BF16 : uint16_t {};

// Converts an element to an accumulator, or an accumulator to an element.
template <class To, bool Vectorised, class From>
To convert(From value)
{
    if constexpr (std::is_same_v<From, F16>)
        return f16_to_float(static_cast<uint16_t>(value), Vectorised);
    else if constexpr (std::is_same_v<From, BF16>)
        return bf16_to_float(static_cast<uint16_t>(value));
    else if constexpr (std::is_same_v<To, F16>)
        return F16{f16_of_float(value, Vectorised)};
    else if constexpr (std::is_same_v<To, BF16>)
        return BF16{bf16_of_float(value)};
    else
        return static_cast<To>(value);
}

// A task's `init` or `alpha`.
template <class T>
T value_as(const harness_value &value)
{
    T typed;
    memcpy(&typed, &value, sizeof typed);
    return typed;
}

template <class StoredType, class SumType, class WideType = void>
struct ElementType {
    using Stored = StoredType;
    using Sum = SumType;   // what sums are kept in: unsigned for integers, so that they wrap
    using Wide = WideType; // the same for a widening sum, or void if there is none
    static constexpr bool floating = std::is_floating_point_v<Sum>;
    using Ordered = std::conditional_t<floating, Sum, Stored>; // what min and max are kept in
    // The element as a sum reads it. Signed and unsigned integers then share one kernel.
    using Summand = std::conditional_t<floating, Stored, Sum>;
};

// Returns find(ElementType<...>{}) for the task's type.
template <class Find>
rival_kernel *find_for_type(const harness_task *task, Find find)
{
    switch (task->type) {
    case HARNESS_F32:
        return find(ElementType<float, float>{});
    case HARNESS_F64:
        return find(ElementType<double, double>{});
    case HARNESS_F16:
        return find(ElementType<F16, float, float>{});
    case HARNESS_BF16:
        return find(ElementType<BF16, float, float>{});
    case HARNESS_I8:
        return find(ElementType<int8_t, uint8_t, uint32_t>{});
    case HARNESS_U8:
        return find(ElementType<uint8_t, uint8_t, uint32_t>{});
    case HARNESS_I32:
        return find(ElementType<int32_t, uint32_t, uint64_t>{});
    case HARNESS_U32:
        return find(ElementType<uint32_t, uint32_t>{});
    case HARNESS_I64:
        return find(ElementType<int64_t, uint64_t>{});
    case HARNESS_U64:
        return find(ElementType<uint64_t, uint64_t>{});
    }
    return nullptr;
}

} // namespace

#endif
