/* Neighbouring columns of a narrow type, taken as one column of 32-bit words. A thread then needs
 * fewer loads and stores. */
#ifndef CUDA_TUNED_SIDE_BY_SIDE_CUH
#define CUDA_TUNED_SIDE_BY_SIDE_CUH

#include "select.cuh"
#include "vector.cuh"

namespace tuned
{

template <class M>
struct SideBySide {
    static constexpr unsigned count = sizeof(unsigned) / sizeof(typename M::Input);
    static constexpr bool has_pairs = sizeof(typename M::Item) > sizeof(typename M::Input);
    using Input = unsigned;
    using Item = std::conditional_t<has_pairs, Step<Input>, Input>;
    using Element = Words<Pack<typename M::Element, count>>;
    using Partial = Pack<typename M::Partial, count>;
    static constexpr bool commutes = M::commutes;

    static __host__ __device__ Partial repeated(typename M::Partial one)
    {
        Partial all;
        for (auto &each : all.at)
            each = one;
        return all;
    }

    static Partial start(const harness_value &init) { return repeated(M::start(init)); }
    static __device__ Partial identity() { return repeated(M::identity()); }
    static __device__ Element result(Partial partial) { return pack<M>(partial); }

    static __device__ Partial lift(Item item)
    {
        if constexpr (has_pairs) {
            using Inputs = Pack<typename M::Input, count>;
            Partial partial;
#pragma unroll
            for (unsigned i = 0; i < count; i++)
                partial.at[i] =
                    M::lift({same_bits<Inputs>(item.a).at[i], same_bits<Inputs>(item.b).at[i]});
            return partial;
        } else {
            return unpack<M>(item);
        }
    }

    static __device__ Partial combine(Partial left, Partial right)
    {
#pragma unroll
        for (unsigned i = 0; i < count; i++)
            left.at[i] = M::combine(left.at[i], right.at[i]);
        return left;
    }
};

/* How many columns of the task one column of M has. */
template <class M>
inline constexpr unsigned columns_per_item = 1;
template <class M>
inline constexpr unsigned columns_per_item<SideBySide<M>> = SideBySide<M>::count;

/* The task as M sees it. */
template <class M>
harness_task task_for(harness_task task)
{
    task.n /= columns_per_item<M>;
    task.inner /= columns_per_item<M>;
    task.segments /= columns_per_item<M>;
    return task;
}

/* Returns visit(monoid, single). The first is the second side by side, if the task allows it. */
template <harness_op Op, class Visit>
cudaError_t with_column_monoid(const harness_task &task, Visit visit)
{
    return with_monoid<Op>(task, [&](auto single) {
        using M = decltype(single);
        if constexpr (sizeof(typename M::Input) < sizeof(unsigned))
            if (task.inner % SideBySide<M>::count == 0 &&
                (M::commutes || has_feature(task, HARNESS_FEATURE_SPLIT)))
                return visit(SideBySide<M>{}, single);
        return visit(single, single);
    });
}

} // namespace tuned

#endif
