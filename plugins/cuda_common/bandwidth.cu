/* Moving memory for its own sake: the read and copy ceilings, and cache eviction. */
#include "state.cuh"

namespace harness_cuda
{

constexpr unsigned read_threads = 512;
constexpr unsigned read_vectors_per_thread = 4;
constexpr uint64_t read_vectors_per_block = read_threads * read_vectors_per_thread;

/* The cache does not replace lines strictly by age, so one cache's worth would leave some data. */
constexpr uint64_t filler_caches = 4;

/* The store all but never happens, and harms nothing if it does, but it makes the loads stay. */
static __global__ void __launch_bounds__(read_threads)
    read_vectors(const uint4 *from, uint64_t count, void *sink)
{
    const uint64_t first = blockIdx.x * read_vectors_per_block + threadIdx.x;
    uint4 loaded[read_vectors_per_thread];
#pragma unroll
    for (unsigned k = 0; k < read_vectors_per_thread; k++) {
        const uint64_t i = first + k * read_threads;
        loaded[k] = i < count ? from[i] : uint4{};
    }
    unsigned bits = 0;
    for (const uint4 &vector : loaded)
        bits ^= vector.x ^ vector.y ^ vector.z ^ vector.w;
    if (bits == 0x9e3779b9)
        *static_cast<unsigned *>(sink) = bits;
}

static __global__ void do_nothing() {}

cudaError_t bandwidth_open(harness_context *context)
{
    State &self = state(context);
    self.filler_bytes = filler_caches * self.properties.l2CacheSize;
    if (cudaError_t error = cudaMalloc(&self.filler, self.filler_bytes))
        return error;
    /* A kernel's first launch loads it, which waits for the GPU and so must not meet the gate. */
    do_nothing<<<1, 1, 0, self.queue.stream>>>();
    read_vectors<<<1, read_threads, 0, self.queue.stream>>>(nullptr, 0, self.filler);
    return cudaMemsetAsync(self.filler, 0x5a, self.filler_bytes, self.queue.stream);
}

harness_status bandwidth_copy(harness_context *context, void *to, const void *from, uint64_t bytes)
{
    return check(context,
                 cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream(context)),
                 "copying on the GPU");
}

/* Leaves out the few bytes at either end that fill no aligned vector. */
harness_status bandwidth_read(harness_context *context, const void *from, uint64_t bytes)
{
    const uint64_t skipped = -reinterpret_cast<uintptr_t>(from) % sizeof(uint4);
    if (bytes < skipped + sizeof(uint4)) {
        do_nothing<<<1, 1, 0, stream(context)>>>();
        return launched(context);
    }
    const auto *vectors =
        reinterpret_cast<const uint4 *>(static_cast<const char *>(from) + skipped);
    const uint64_t count = (bytes - skipped) / sizeof(uint4);
    const unsigned blocks = (count + read_vectors_per_block - 1) / read_vectors_per_block;
    read_vectors<<<blocks, read_threads, 0, stream(context)>>>(vectors, count,
                                                               state(context).filler);
    return launched(context);
}

/* True if part of the cache is set aside for lines that an access policy marks as persisting. */
static bool reserves_cache(const harness_context *context)
{
    size_t bytes = 0;
    if (properties(context).persistingL2CacheMaxSize)
        cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize);
    return bytes != 0;
}

harness_status bandwidth_end_persistence(harness_context *context)
{
    if (!reserves_cache(context))
        return HARNESS_OK;
    cudaError_t error = cudaCtxResetPersistingL2Cache();
    if (error == cudaSuccess)
        error = cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 0);
    return check(context, error, "freeing the reserved part of the cache");
}

harness_status bandwidth_evict(harness_context *context, const harness_task *, harness_cache cache)
{
    const State &self = state(context);
    if (reserves_cache(context)) /* persisting lines would outlast the filler */
        if (cudaError_t error = cudaCtxResetPersistingL2Cache())
            return check(context, error, "resetting the cache's persisting lines");
    const harness_status status = bandwidth_read(context, self.filler, self.filler_bytes);
    if (status != HARNESS_OK || cache != HARNESS_DIRTY)
        return status;
    return check(context,
                 cudaMemsetAsync(self.filler, 0x5a, self.properties.l2CacheSize, self.queue.stream),
                 "dirtying the cache");
}

} // namespace harness_cuda
