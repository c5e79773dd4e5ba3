/* An element type and an operator, in the form that every kernel works with. */
#ifndef CUDA_TUNED_MONOID_CUH
#define CUDA_TUNED_MONOID_CUH

#include "ptx.cuh"

#include <harness/cuda_dispatch.cuh>

namespace tuned
{

/* As a shift, the compiler takes either half of a word of bf16 in one instruction, and not two. */
template <class To, class T>
__device__ To converted(T value)
{
    if constexpr (std::is_same_v<T, __nv_bfloat16>)
        return __uint_as_float(unsigned{__nv_bfloat16_raw(value).x} << 16);
    else
        return To(value);
}

/* The input is a row of Items, each one Input or a pair of them, and the output a row of Elements.
 * A Partial stands for any run of consecutive items; `combine` joins two, the earlier one first. */
template <class T, harness_op Op, class Out = T>
struct Monoid {
    using Input = T;
    using Element = Out;
    using Item = T;
    /* Bytes widen as they would in C. A sum of them wraps when `result` narrows it again. */
    using Partial =
        std::conditional_t<sizeof(Out) == 1, std::conditional_t<Op == HARNESS_SUM, unsigned, int>,
                           harness_cuda::Accumulator<Out>>;
    static constexpr harness_op op = Op;
    static constexpr bool commutes = true;

    static Partial start(const harness_value &init) { return harness_cuda::value_as<Out>(init); }
    static __device__ Partial identity() { return harness_cuda::identity<Op, Partial>; }
    static __device__ Item neutral()
    {
        return Item(harness_cuda::identity<Op, harness_cuda::Accumulator<T>>);
    }
    static __device__ Partial lift(Item item) { return converted<Partial>(item); }
    static __device__ Element result(Partial partial) { return Element(partial); }

    static __device__ Partial combine(Partial left, Partial right)
    {
        if constexpr (Op != HARNESS_SUM && std::is_same_v<Partial, float>)
            return ptx::extreme_or_nan<Op>(left, right);
        else if constexpr (Op != HARNESS_SUM && std::is_integral_v<Partial>)
            return Op == HARNESS_MIN ? min(left, right) : max(left, right);
        else
            return harness_cuda::combine<Op>(left, right);
    }
};

/* s -> a * s + b */
template <class T>
struct Step {
    T a, b;
};

/* A partial result is itself a step s -> a * s + b. Every result starts from the step s -> init,
 * so its b is the state. */
template <class T>
struct Monoid<T, HARNESS_AFFINE> {
    using Input = T;
    using Element = T;
    using Item = Step<T>;
    using State = harness_cuda::Accumulator<T>;
    using Partial = Step<State>;
    static constexpr bool commutes = false;

    static Partial start(const harness_value &init) { return {0, harness_cuda::value_as<T>(init)}; }
    static __device__ Partial identity() { return {1, 0}; }
    static __device__ Item neutral() { return identity(); }
    static __device__ Partial lift(Item item)
    {
        return {converted<State>(item.a), converted<State>(item.b)};
    }
    static __device__ Element result(Partial partial) { return Element(partial.b); }

    static __device__ Partial combine(Partial first, Partial then)
    {
        return {then.a * first.a, then.a * first.b + then.b};
    }
};

/* M for items that are read from the last to the first. */
template <class M>
struct Backwards : M {
    using typename M::Partial;
    static __device__ Partial combine(Partial left, Partial right)
    {
        return M::combine(right, left);
    }
};

/* M over items that may belong to several lines. A partial result is the fold of its last line
 * only, and says whether that line starts within it. */
template <class M>
struct Segmented {
    struct Partial {
        typename M::Partial value;
        unsigned has_head;
    };
    static constexpr bool commutes = false;

    static __device__ Partial identity() { return {M::identity(), false}; }

    static __device__ Partial combine(Partial left, Partial right)
    {
        return {right.has_head ? right.value : M::combine(left.value, right.value),
                left.has_head | right.has_head};
    }

    /* The fold of the last line of `right`, where the line that runs into it had got to `left`. */
    static __device__ typename M::Partial resume(typename M::Partial left, Partial right)
    {
        return combine({left, false}, right).value;
    }
};

template <class M>
inline constexpr bool is_segmented = false;
template <class M>
inline constexpr bool is_segmented<Segmented<M>> = true;

/* M for Segmented<M>, and any other monoid itself. */
template <class M>
struct Unsegmented : M {
};
template <class M>
struct Unsegmented<Segmented<M>> : M {
};

} // namespace tuned

#endif
