/* Scans of rows and ragged segments through CUB's scan by key. */
#include "keys.cuh"

#include <cub/device/device_scan.cuh>

namespace vendor
{

template <class Operation>
static cudaError_t scan(harness_context *context, const harness_task *task, Keys keys,
                        Storage &storage)
{
    const auto in = tabulate(Reader<Operation>(task));
    const auto n = static_cast<uint32_t>(task->n);
    const typename Operation::Combine combine;
    const cuda::std::equal_to<> equal;
    if (task->inclusive)
        return cub::DeviceScan::InclusiveScanByKey(
            storage.address, storage.bytes, tabulate(keys), in,
            make_tabulate_output_iterator(Writer<Operation, true>(task, task->out, n)), combine, n,
            equal, stream(context));
    return cub::DeviceScan::ExclusiveScanByKey(
        storage.address, storage.bytes, tabulate(keys), in,
        make_tabulate_output_iterator(Writer<Operation, false>(task, task->out, n)), combine,
        Operation::start(task), n, equal, stream(context));
}

harness_status scan_by_key(harness_context *context, const harness_task *task, Storage &storage)
{
    return dispatch_usual(context, task, [&](auto operation) {
        const auto call = [&](Keys keys, char *, Storage &rest) {
            return scan<decltype(operation)>(context, task, keys, rest);
        };
        return check(context, with_keys(context, task, storage, 0, call), "cub::DeviceScan by key");
    });
}

} // namespace vendor
