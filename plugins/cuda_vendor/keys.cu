#include "keys.cuh"

#include <algorithm>
#include <cub/device/device_scan.cuh>

namespace vendor
{
namespace
{

/* The first element gets no bit, so that keys start from 0. */
__global__ void mark_heads(LineStarts starts, uint32_t *heads)
{
    const int64_t line = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (line >= starts.count)
        return;
    const int64_t start = starts(line);
    if (start > 0 && start < starts(line + 1))
        atomicOr(heads + start / 32, 1u << start % 32);
}

struct CountBits {
    __host__ __device__ uint32_t operator()(uint32_t word) const
    {
        return cuda::std::popcount(word);
    }
};

int32_t word_count(const harness_task *task)
{
    return static_cast<int32_t>(task->n / 32 + 1);
}

size_t array_bytes(const harness_task *task)
{
    return padded(word_count(task) * sizeof(uint32_t));
}

cudaError_t count_heads(harness_context *context, const harness_task *task, Storage &storage,
                        const uint32_t *heads, uint32_t *heads_before)
{
    return cub::DeviceScan::ExclusiveSum(storage.address, storage.bytes,
                                         thrust::make_transform_iterator(heads, CountBits{}),
                                         heads_before, word_count(task), stream(context));
}

} // namespace

size_t keys_bytes(harness_context *context, const harness_task *task)
{
    if (!uses(task, HARNESS_FEATURE_RAGGED))
        return 0;
    Storage storage = {};
    count_heads(context, task, storage, nullptr, nullptr);
    return 2 * array_bytes(task) + padded(storage.bytes);
}

cudaError_t make_keys(harness_context *context, const harness_task *task, char *address,
                      size_t bytes, Keys *keys)
{
    if (!uses(task, HARNESS_FEATURE_RAGGED)) {
        *keys = {nullptr, nullptr, UINT64_MAX / std::max<uint64_t>(task->length, 1)};
        return cudaSuccess;
    }
    const size_t each = array_bytes(task);
    auto *heads = reinterpret_cast<uint32_t *>(address);
    auto *heads_before = reinterpret_cast<uint32_t *>(address + each);
    Storage storage = {address + 2 * each, bytes - 2 * each};
    *keys = {heads, heads_before, 0};
    if (cudaError_t error = cudaMemsetAsync(heads, 0, each, stream(context)))
        return error;
    mark_heads<<<line_blocks(task), line_threads, 0, stream(context)>>>(LineStarts(task), heads);
    if (cudaError_t error = cudaGetLastError())
        return error;
    return count_heads(context, task, storage, heads, heads_before);
}

} // namespace vendor
