/* The two CUB calls that ask for another determinism than the default.
 *
 * cub_atomic is a sum that need not repeat: it clears the output, and each block adds to it
 * atomically. cub_run_to_run is a floating scan that gives the same bits on every run. */
#include "vendor.cuh"

#define HAS_ATOMIC_SUM (CUB_VERSION >= 300200)
#define HAS_RUN_TO_RUN_SCAN (CUB_VERSION >= 300500)

#if HAS_ATOMIC_SUM
#include "cccl.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#endif

namespace vendor
{

#if HAS_ATOMIC_SUM

/* These calls get their storage from a memory resource, which by default calls cudaMallocAsync. */
struct ScratchResource : ScratchAllocator {
    void *allocate_sync(size_t bytes, size_t) { return ScratchAllocator::allocate(bytes); }
    void *allocate(cuda::stream_ref, size_t bytes, size_t = 0) { return allocate_sync(bytes, 0); }
    void deallocate_sync(void *, size_t, size_t) {}
    void deallocate(cuda::stream_ref, void *, size_t, size_t = 0) {}
    bool operator==(const ScratchResource &) const { return true; }
    bool operator!=(const ScratchResource &) const { return false; }
};

template <class Determinism>
static auto environment(harness_context *context, Determinism determinism)
{
    namespace execution = cuda::std::execution;
    const execution::prop<cuda::get_stream_t, cuda::stream_ref> queue{{}, stream(context)};
    const execution::prop<cuda::mr::get_memory_resource_t, ScratchResource> memory{{}, {{context}}};
    return execution::env{queue, memory, cuda::execution::require(determinism)};
}

#endif

harness_status atomic_supports(harness_context *context, const harness_task *task)
{
    if (!HAS_ATOMIC_SUM)
        return needs_cccl(context, "3.2");
    if (task->op != HARNESS_SUM || element_bytes(task->type) < 4 ||
        (task->primitive != HARNESS_REDUCE && task->primitive != HARNESS_FOLD))
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "CUB's atomic reduce only sums, in types of 32 and 64 bits");
    return HARNESS_OK;
}

harness_status atomic_sum(harness_context *context, const harness_task *task)
{
#if HAS_ATOMIC_SUM
    const auto options = environment(context, cuda::execution::determinism::not_guaranteed);
    return dispatch(context, task, WordTypes{}, Ops<HARNESS_SUM>{}, [&](auto type, auto) {
        using T = typename decltype(type)::type;
        const cudaError_t error = with_count(task, [&](auto n) {
            return cub::DeviceReduce::Reduce(static_cast<const T *>(task->in),
                                             static_cast<T *>(task->out), n, cuda::std::plus<>{},
                                             value_as<T>(task->init), options);
        });
        return check(context, error, "cub::DeviceReduce");
    });
#else
    return atomic_supports(context, task);
#endif
}

harness_status run_to_run_supports(harness_context *context, const harness_task *task)
{
    if (!HAS_RUN_TO_RUN_SCAN)
        return needs_cccl(context, "3.5");
    if (task->primitive != HARNESS_SCAN || task->op != HARNESS_SUM || task->type > HARNESS_BF16)
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "CUB has separate run_to_run kernels only for scans of floating sums");
    return HARNESS_OK;
}

harness_status run_to_run_scan(harness_context *context, const harness_task *task)
{
#if HAS_RUN_TO_RUN_SCAN
    const auto options = environment(context, cuda::execution::determinism::run_to_run);
    return dispatch(context, task, FloatTypes{}, Ops<HARNESS_SUM>{}, [&](auto type, auto) {
        using T = typename decltype(type)::type;
        const T *in = static_cast<const T *>(task->in);
        T *out = static_cast<T *>(task->out);
        const Operator<T, HARNESS_SUM> plus;
        const auto init = init_of<T, HARNESS_SUM>(task);
        const cudaError_t error = with_count(task, [&](auto n) {
            if (task->inclusive)
                return cub::DeviceScan::InclusiveScanInit(in, out, plus, init, n, options);
            return cub::DeviceScan::ExclusiveScan(in, out, plus, init, n, options);
        });
        return check(context, error, "cub::DeviceScan");
    });
#else
    return run_to_run_supports(context, task);
#endif
}

} // namespace vendor
