/* A task's input, for kernels that read it straight from global memory. */
#ifndef CUDA_TUNED_ITEM_ARRAYS_CUH
#define CUDA_TUNED_ITEM_ARRAYS_CUH

#include "plan.cuh"

namespace tuned
{

template <class M>
struct ItemArrays {
    using Input = typename M::Input;
    using Item = typename M::Item;
    static constexpr bool has_pairs = sizeof(Item) > sizeof(Input);

    const Input *in, *in_b; /* item i is at in[i * stride], and its b at in_b[i * stride] */
    unsigned stride;

    static ItemArrays of(const harness_task &task)
    {
        const bool split = has_feature(task, HARNESS_FEATURE_SPLIT);
        const auto *in = static_cast<const Input *>(task.in);
        return {in, split ? static_cast<const Input *>(task.in_b) : in + 1,
                has_pairs && !split ? 2u : 1u};
    }

    /* With `EvictsFirst`, the lines that it reads are the first to leave the cache. That is only
     * for whole words: before CUDA 12.2, __ldcs takes bf16 only from compute capability 8.0. */
    template <bool EvictsFirst = false>
    __device__ Item load(int64_t index) const
    {
        const auto read = [](const Input *from) {
            if constexpr (EvictsFirst && sizeof(Input) >= sizeof(unsigned))
                return __ldcs(from);
            else
                return *from;
        };
        if constexpr (has_pairs)
            return {read(in + index * stride), read(in_b + index * stride)};
        else
            return read(in + index);
    }
};

} // namespace tuned

#endif
