/* cub::DeviceSegmentedScan, which gives each segment to one block. */
#include "vendor.cuh"

#define HAS_SEGMENTED_SCAN (CUB_VERSION >= 300500)

#if HAS_SEGMENTED_SCAN
#include "iterators.cuh"

#include <cub/device/device_segmented_scan.cuh>
#endif

namespace vendor
{

#if HAS_SEGMENTED_SCAN

harness_status segmented_scan_supports(harness_context *context, const harness_task *task)
{
    return dispatch_usual(context, task, [](auto) { return HARNESS_OK; });
}

harness_status segmented_scan(harness_context *context, const harness_task *task, Storage &storage)
{
    const auto starts = tabulate(LineStarts(task));
    return dispatch_usual(context, task, [&](auto operation) {
        using Operation = decltype(operation);
        using Scan = cub::DeviceSegmentedScan;
        const auto in = tabulate(Reader<Operation>(task));
        const auto out =
            make_tabulate_output_iterator(Writer<Operation, false>(task, task->out, task->n));
        const typename Operation::Combine combine;
        const auto init = Operation::start(task);
        const int64_t count = task->segments;
        const cudaError_t error =
            task->inclusive
                ? Scan::InclusiveSegmentedScanInit(storage.address, storage.bytes, in, out, starts,
                                                   starts + 1, count, combine, init,
                                                   stream(context))
                : Scan::ExclusiveSegmentedScan(storage.address, storage.bytes, in, out, starts,
                                               starts + 1, count, combine, init, stream(context));
        return check(context, error, "cub::DeviceSegmentedScan");
    });
}

#else

harness_status segmented_scan_supports(harness_context *context, const harness_task *)
{
    return needs_cccl(context, "3.5");
}

harness_status segmented_scan(harness_context *context, const harness_task *task, Storage &)
{
    return segmented_scan_supports(context, task);
}

#endif

} // namespace vendor
