/* Keys for CUB's by-key calls. An element's key counts the lines before its own that are not empty.
 *
 * No array of keys is stored. For rows a key is a division. For ragged segments each call first
 * sets one bit for each element that starts a line, and counts the bits before each word. */
#ifndef CUDA_VENDOR_KEYS_CUH
#define CUDA_VENDOR_KEYS_CUH

#include "iterators.cuh"

#include <cuda/std/bit>

namespace vendor
{

struct Keys {
    const uint32_t *heads, *heads_before; /* one of each per 32 elements; null for rows */
    uint64_t reciprocal;                  /* of a row's length: (2^64 - 1) / length */

    __host__ __device__ uint32_t operator()(int64_t element) const
    {
        const uint32_t i = static_cast<uint32_t>(element);
        if (!heads) /* i / length, exact while both are under 2^31 */
            return static_cast<uint32_t>(static_cast<unsigned __int128>(reciprocal) * (i + 1) >>
                                         64);
        return heads_before[i / 32] + cuda::std::popcount(heads[i / 32] << (31 - i % 32));
    }
};

constexpr unsigned line_threads = 256; /* per block, in kernels with one thread for each line */

inline unsigned line_blocks(const harness_task *task)
{
    return static_cast<unsigned>(task->segments / line_threads + 1);
}

/* Rounded up so that what follows in the storage is aligned. */
inline size_t padded(size_t bytes)
{
    return (bytes / 256 + 1) * 256;
}

/* How much storage make_keys() needs. */
size_t keys_bytes(harness_context *context, const harness_task *task);

/* Queues the work that the task's keys need, in `bytes` of storage at `address`. */
cudaError_t make_keys(harness_context *context, const harness_task *task, char *address,
                      size_t bytes, Keys *keys);

/* Makes the keys, and returns call(keys, own, cub_storage), where `own` is `own_bytes` of storage.
 * While `storage` has no address, this only sets its size, as CUB's calls do. */
template <class Call>
cudaError_t with_keys(harness_context *context, const harness_task *task, Storage &storage,
                      size_t own_bytes, Call call)
{
    const size_t key_bytes = keys_bytes(context, task), front = key_bytes + padded(own_bytes);
    char *address = static_cast<char *>(storage.address);
    Keys keys = {};
    Storage rest = {};
    if (!address) {
        const cudaError_t error = call(keys, nullptr, rest);
        storage.bytes = front + rest.bytes;
        return error;
    }
    if (cudaError_t error = make_keys(context, task, address, key_bytes, &keys))
        return error;
    rest = {address + front, storage.bytes - front};
    return call(keys, address + key_bytes, rest);
}

} // namespace vendor

#endif
