/* cub::DeviceSegmentedReduce, with offsets or with one size for all segments. */
#include "iterators.cuh"

#include <cub/device/device_segmented_reduce.cuh>

#define HAS_FIXED_SIZE (CUB_VERSION >= 300100)

namespace vendor
{

/* `sizes` are the arguments that say where the segments lie. */
template <class... Sizes>
static harness_status reduce_segments(harness_context *context, const harness_task *task,
                                      Storage &storage, Sizes... sizes)
{
    return dispatch_commutative(context, task, [&](auto operation) {
        using Operation = decltype(operation);
        const cudaError_t error = cub::DeviceSegmentedReduce::Reduce(
            storage.address, storage.bytes, static_cast<const typename Operation::In *>(task->in),
            static_cast<typename Operation::Out *>(task->out), task->segments, sizes...,
            typename Operation::Combine{}, Operation::start(task), stream(context));
        return check(context, error, "cub::DeviceSegmentedReduce");
    });
}

harness_status segmented_reduce_supports(harness_context *context, const harness_task *task)
{
    if (task->op == HARNESS_AFFINE)
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "DeviceSegmentedReduce reorders its operands; use cub_by_key");
    return HARNESS_OK;
}

harness_status segmented_reduce(harness_context *context, const harness_task *task,
                                Storage &storage)
{
    const auto starts = tabulate(LineStarts(task));
    return reduce_segments(context, task, storage, starts, starts + 1);
}

harness_status fixed_size_supports(harness_context *context, const harness_task *task)
{
    if (!HAS_FIXED_SIZE)
        return needs_cccl(context, "3.1");
    if (task->primitive == HARNESS_SCAN || !uses(task, HARNESS_FEATURE_ROWS) ||
        task->length > INT32_MAX)
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "CUB's fixed-size call only reduces rows, of under 2^31 elements");
    return segmented_reduce_supports(context, task);
}

harness_status fixed_size_reduce(harness_context *context, const harness_task *task,
                                 [[maybe_unused]] Storage &storage)
{
#if HAS_FIXED_SIZE
    return reduce_segments(context, task, storage, static_cast<int>(task->length));
#else
    return fixed_size_supports(context, task);
#endif
}

} // namespace vendor
