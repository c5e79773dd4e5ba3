#include "python/gpu.h"

#include <cuda/std/chrono>
#include <harness/cuda.cuh>

namespace
{

/* The check of the clock queues this many calls behind the timer's gate, however slow they are. A
 * function with hundreds of launches would fill the queue there, which is a wait too. */
constexpr int held_calls = 4;

enum Hold : int { HELD, RELEASED, EXPIRED };

__global__ void hold_stream(volatile int *hold, int64_t limit_ns)
{
    using Clock = cuda::std::chrono::system_clock;
    const auto deadline = Clock::now() + cuda::std::chrono::nanoseconds(limit_ns);
    while (*hold == HELD)
        if (Clock::now() > deadline)
            *hold = EXPIRED;
}

harness_status call_waits(harness_context *context, harness_status (*call)(), double limit_s,
                          bool *waits)
{
    static volatile int *hold;
    if (!hold)
        if (cudaError_t error = cudaHostAlloc((void **)&hold, sizeof *hold, cudaHostAllocMapped))
            return harness_cuda::check(context, error, "allocating pinned memory");
    const cudaStream_t stream = harness_cuda::stream(context);
    *hold = HELD;
    hold_stream<<<1, 1, 0, stream>>>(hold, static_cast<int64_t>(1e9 * limit_s));
    harness_status status = harness_cuda::launched(context);
    for (int calls = 0; status == HARNESS_OK && calls < held_calls && *hold == HELD; calls++)
        status = call();
    *waits = *hold == EXPIRED;
    *hold = RELEASED;
    const cudaError_t error = cudaDeviceSynchronize();
    return status ? status : harness_cuda::check(context, error, "waiting for the GPU");
}

void *stream(const harness_context *context)
{
    return harness_cuda::stream(context);
}

} // namespace

const struct python_gpu *python_gpu_get(void)
{
    static const struct python_gpu gpu = {harness_cuda::backend(nullptr, nullptr), stream,
                                          call_waits};
    return &gpu;
}
