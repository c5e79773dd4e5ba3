/* The device's timer: two events behind a gate.
 *
 * On an idle GPU the first event fires at once, and the interval then includes the time that the
 * host takes to launch the work. The gate is a kernel that holds the stream until the events and
 * the work between them have all been queued. */
#include "state.cuh"

namespace harness_cuda
{

/* A call that waits for the GPU behind a closed gate would otherwise wait for ever. */
constexpr uint64_t gate_limit_ns = 2'000'000'000;

static __device__ uint64_t device_time_ns()
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __global__ void gate(Mailbox *mailbox, uint32_t ticket)
{
    const uint64_t deadline = device_time_ns() + gate_limit_ns;
    while (mailbox->gate_opened != ticket) {
        if (device_time_ns() > deadline) {
            mailbox->gate_expired = ticket;
            return;
        }
    }
}

cudaError_t timer_open(harness_context *context)
{
    /* Events tick every 32 ns on Hopper, and as seldom as every 1,024 ns on earlier cards. */
    context->device.timer_resolution_us = properties(context).major >= 9 ? 0.032 : 1.024;
    /* Measured on an H200 with benchmarks/intervals.py. */
    context->device.process_spread_us = 0.128;
    /* Loads the gate, and fails if this build has no code for this card. */
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, gate);
}

harness_status timer_start(harness_context *context)
{
    State &self = state(context);
    gate<<<1, 1, 0, self.queue.stream>>>(self.mailbox, ++self.ticket);
    if (harness_status status = launched(context))
        return status;
    return check(context, cudaEventRecord(self.queue.started, self.queue.stream),
                 "starting the timer");
}

harness_status timer_stop(harness_context *context, double *elapsed_us)
{
    const State &self = state(context);
    cudaError_t error = cudaEventRecord(self.queue.stopped, self.queue.stream);
    self.mailbox->gate_opened = self.ticket;

    float elapsed_ms = 0;
    if (error == cudaSuccess)
        error = cudaEventSynchronize(self.queue.stopped);
    if (error == cudaSuccess)
        error = cudaEventElapsedTime(&elapsed_ms, self.queue.started, self.queue.stopped);
    if (error != cudaSuccess)
        return check(context, error, "waiting for the timed work");
    if (self.mailbox->gate_expired == self.ticket)
        return harness_fail(context, HARNESS_ERROR,
                            "the GPU's timer cannot time a call that waits for the GPU: set "
                            "`synchronises` in `prepare`, or use `timing = call` under "
                            "CUDA_LAUNCH_BLOCKING or a tool that makes launches wait");
    *elapsed_us = 1e3 * elapsed_ms;
    return HARNESS_OK;
}

} // namespace harness_cuda
