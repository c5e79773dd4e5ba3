/* The operators, counts and policies that make CUB and Thrust fastest. */
#ifndef CUDA_VENDOR_CCCL_CUH
#define CUDA_VENDOR_CCCL_CUH

#include "vendor.cuh"

#include <cuda/functional>
#include <cuda/std/functional>
#include <thrust/system/cuda/execution_policy.h>

namespace vendor
{

/* CUB recognises these three by their types, and has tuned policies and instructions for them. */
template <harness_op Op, class A>
using Functor =
    std::conditional_t<Op == HARNESS_SUM, cuda::std::plus<A>,
                       std::conditional_t<Op == HARNESS_MIN, cuda::minimum<A>, cuda::maximum<A>>>;

/* CUB accumulates in the type that the operator returns for `init` and an element. Min and max
 * lose nothing in 16 bits, so only sums widen. */
template <class T, harness_op Op>
using Init = std::conditional_t<Op == HARNESS_SUM, Accumulator<T>, T>;

template <class T, harness_op Op>
using Operator = Functor<Op, std::conditional_t<sizeof(T) < 4, Init<T, Op>, void>>;

template <class T, harness_op Op>
Init<T, Op> init_of(const harness_task *task)
{
    return static_cast<Init<T, Op>>(value_as<T>(task->init));
}

inline bool has_narrow_count(const harness_task *task)
{
    return task->n <= INT32_MAX;
}

/* Returns call(n). CUB's offsets are as wide as the type of n, and narrow ones are quicker. */
template <class Call>
cudaError_t with_count(const harness_task *task, Call call)
{
    return has_narrow_count(task) ? call(static_cast<int32_t>(task->n))
                                  : call(static_cast<int64_t>(task->n));
}

/* Gives Thrust the scratch memory. By default it would call cudaMalloc and cudaFree every time. */
struct ScratchAllocator {
    using value_type = char;
    harness_context *context;

    char *allocate(std::ptrdiff_t bytes)
    {
        void *address = nullptr;
        if (scratch(context, bytes, &address) != HARNESS_OK)
            throw std::bad_alloc();
        return static_cast<char *>(address);
    }
    void deallocate(char *, size_t) {}
};

/* Runs call(policy) under a policy that neither allocates nor waits unless it must. */
template <class Call>
harness_status with_thrust(harness_context *context, Call call)
{
    ScratchAllocator allocator{context};
    try {
        call(thrust::cuda::par_nosync(allocator).on(stream(context)));
        return HARNESS_OK;
    } catch (const std::bad_alloc &) {
        return harness_fail(context, HARNESS_NO_MEMORY, "no room for Thrust's temporary storage");
    } catch (const std::exception &error) {
        return harness_fail(context, HARNESS_ERROR, "Thrust: %s", error.what());
    }
}

} // namespace vendor

#endif
