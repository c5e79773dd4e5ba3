/* Reduce and fold of rows and ragged segments through cub::DeviceReduce::ReduceByKey, which keeps
 * operands in order. It gives no result for an empty line. So where lines can be empty, its results
 * go to storage, and one more kernel puts them in their places. */
#include "keys.cuh"

#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/discard_iterator.h>

namespace vendor
{
namespace
{

/* For a reversed task both arrays are filled from their ends. */
template <class T>
__global__ void place_results(LineStarts starts, Keys keys, const T *results, T *out, T init)
{
    const int64_t line = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (line >= starts.count)
        return;
    const auto at = [&](int64_t i) { return starts.reversed ? starts.count - 1 - i : i; };
    const int64_t start = starts(line);
    out[at(line)] = start < starts(line + 1) ? results[at(keys(start))] : init;
}

template <class Operation>
cudaError_t reduce(harness_context *context, const harness_task *task, Storage &storage)
{
    using Out = typename Operation::Out;
    const bool may_be_empty = uses(task, HARNESS_FEATURE_RAGGED) || task->length == 0;
    const size_t count_bytes = padded(sizeof(uint32_t));
    const size_t own_bytes = count_bytes + (may_be_empty ? task->segments * sizeof(Out) : 0);
    return with_keys(context, task, storage, own_bytes, [&](Keys keys, char *own, Storage &rest) {
        Out *out = static_cast<Out *>(task->out);
        Out *results = own && may_be_empty ? reinterpret_cast<Out *>(own + count_bytes) : out;
        const cudaError_t error = cub::DeviceReduce::ReduceByKey(
            rest.address, rest.bytes, tabulate(keys), thrust::make_discard_iterator(),
            tabulate(Reader<Operation>(task)),
            make_tabulate_output_iterator(Writer<Operation, true>(task, results, task->segments)),
            reinterpret_cast<uint32_t *>(own), typename Operation::Combine{},
            static_cast<uint32_t>(task->n), stream(context));
        if (error || results == out)
            return error;
        place_results<<<line_blocks(task), line_threads, 0, stream(context)>>>(
            LineStarts(task), keys, results, out, Operation::finish(Operation::start(task)));
        return cudaGetLastError();
    });
}

} // namespace

harness_status reduce_by_key(harness_context *context, const harness_task *task, Storage &storage)
{
    return dispatch_usual(context, task, [&](auto operation) {
        return check(context, reduce<decltype(operation)>(context, task, storage),
                     "cub::DeviceReduce::ReduceByKey");
    });
}

} // namespace vendor
