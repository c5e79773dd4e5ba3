/* Division by a number that the host knows, as a multiplication. A GPU has no instruction to divide
 * integers. */
#ifndef CUDA_TUNED_DIVISOR_CUH
#define CUDA_TUNED_DIVISOR_CUH

#include <climits>
#include <cstdint>
#include <type_traits>

namespace tuned
{

/* Granlund and Montgomery's method. Both numbers must leave the top bit of U clear. */
template <class U>
struct Divisor {
    U value, multiplier;
    unsigned shift;

    static Divisor of(U value)
    {
        using Twice = std::conditional_t<sizeof(U) == 4, uint64_t, __uint128_t>;
        const unsigned shift = value > 1 ? 64 - __builtin_clzll(value - 1) : 0;
        const Twice excess = (U{1} << shift) - value;
        return {value, static_cast<U>((excess << sizeof(U) * CHAR_BIT) / value + 1), shift};
    }

    __host__ __device__ operator U() const { return value; }

    __device__ U quotient(U dividend) const
    {
        if constexpr (sizeof(U) == 4)
            return (__umulhi(dividend, multiplier) + dividend) >> shift;
        else
            return (__umul64hi(dividend, multiplier) + dividend) >> shift;
    }

    __device__ U remainder(U dividend) const { return dividend - quotient(dividend) * value; }
};

} // namespace tuned

#endif
