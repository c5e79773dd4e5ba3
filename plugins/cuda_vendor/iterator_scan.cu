/* Flat scans and affine folds that CUB cannot read through a plain pointer: reversed ones, split
 * pairs, and pairs of 16-bit floats. */
#include "device_scan.cuh"

namespace vendor
{

harness_status iterators_support(harness_context *context, const harness_task *task)
{
    if (!has_narrow_count(task) || line_count(task) > INT32_MAX)
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "to shorten the build, this call takes under 2^31 elements and lines");
    return dispatch_usual(context, task, [](auto) { return HARNESS_OK; });
}

harness_status cub_iterator_scan(harness_context *context, const harness_task *task,
                                 Storage &storage)
{
    return dispatch_usual(context, task, [&](auto operation) {
        using Operation = decltype(operation);
        const auto in = tabulate(Reader<Operation>(task));
        const auto n = static_cast<int32_t>(task->n);
        if constexpr (std::is_same_v<Operation, Affine<typename Operation::In>>)
            if (task->primitive != HARNESS_SCAN)
                return check(context, device_fold<Operation>(context, task, storage, in, n),
                             "cub::DeviceScan");
        const auto out =
            make_tabulate_output_iterator(Writer<Operation, false>(task, task->out, n));
        return check(context, device_scan<Operation>(context, task, storage, in, out, n),
                     "cub::DeviceScan");
    });
}

} // namespace vendor
