/* cub::DeviceScan as an inclusive scan, an exclusive scan or an ordered fold. */
#ifndef CUDA_VENDOR_DEVICE_SCAN_CUH
#define CUDA_VENDOR_DEVICE_SCAN_CUH

#include "iterators.cuh"

#include <cub/device/device_scan.cuh>

namespace vendor
{

template <class Operation, class In, class Out, class Count>
cudaError_t device_scan(harness_context *context, const harness_task *task, Storage &storage, In in,
                        Out out, Count n)
{
    const typename Operation::Combine combine;
    if (task->inclusive)
        return cub::DeviceScan::InclusiveScanInit(storage.address, storage.bytes, in, out, combine,
                                                  Operation::start(task), n, stream(context));
    return cub::DeviceScan::ExclusiveScan(storage.address, storage.bytes, in, out, combine,
                                          Operation::start(task), n, stream(context));
}

template <class Operation, class Count>
struct KeepLast {
    typename Operation::Out *out;
    Count last;

    __host__ __device__ void operator()(Count index, typename Operation::Value prefix) const
    {
        if (index == last)
            *out = Operation::finish(prefix);
    }
};

template <class T>
__global__ void store_value(T *out, T value)
{
    *out = value;
}

template <class Operation, class In, class Count>
cudaError_t device_fold(harness_context *context, const harness_task *task, Storage &storage, In in,
                        Count n)
{
    auto *out = static_cast<typename Operation::Out *>(task->out);
    const auto start = Operation::start(task);
    if (n == 0 && storage.address) {
        store_value<<<1, 1, 0, stream(context)>>>(out, Operation::finish(start));
        return cudaGetLastError();
    }
    const auto last = make_tabulate_output_iterator(KeepLast<Operation, Count>{out, n - 1});
    return cub::DeviceScan::InclusiveScanInit(storage.address, storage.bytes, in, last,
                                              typename Operation::Combine{}, start, n,
                                              stream(context));
}

} // namespace vendor

#endif
