/* Device memory, and the ways from it to the host. */
#include "state.cuh"

#include <chrono>
#include <harness/cuda_dispatch.cuh>

namespace harness_cuda
{

harness_status memory_allocate(harness_context *context, harness_memory kind, uint64_t bytes,
                               void **address)
{
    if (kind == HARNESS_PINNED_MEMORY)
        return check(context, cudaMallocHost(address, bytes), "allocating pinned memory");
    return check(context, cudaMalloc(address, bytes), "allocating GPU memory");
}

void memory_release(harness_context *, harness_memory kind, void *address)
{
    if (kind == HARNESS_PINNED_MEMORY)
        cudaFreeHost(address);
    else
        cudaFree(address);
}

harness_status memory_transfer(harness_context *context, void *to, const void *from, uint64_t bytes)
{
    cudaError_t error = cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream(context));
    if (error == cudaSuccess)
        error = cudaStreamSynchronize(stream(context));
    return check(context, error, "copying between host and GPU");
}

uint64_t memory_free_bytes(harness_context *)
{
    size_t available = 0, total = 0;
    cudaMemGetInfo(&available, &total);
    return available;
}

harness_status scratch(harness_context *context, uint64_t bytes, void **address)
{
    State &self = state(context);
    const uint64_t needed = (bytes / page_bytes + 2) * page_bytes;
    if (needed > self.scratch_bytes) {
        cudaFree(self.scratch);
        self.scratch = nullptr;
        self.scratch_bytes = 0;
        if (cudaError_t error = cudaMalloc(&self.scratch, needed))
            return check(context, error, "allocating scratch memory on the GPU");
        self.scratch_bytes = needed;
    }
    *address = self.scratch + self.scratch_skipped;
    return HARNESS_OK;
}

template <harness_type... Type>
static size_t element_bytes_among(harness_type type, Types<Type...>)
{
    return ((type == Type ? sizeof(Element<Type>) : 0) + ...);
}

size_t element_bytes(harness_type type)
{
    return element_bytes_among(type, AllTypes{});
}

static size_t output_element_bytes(const harness_task *task)
{
    return element_bytes(harness_task_features(task) ? task->out_type : task->type);
}

/* Returns when the mailbox no longer holds `sentinel`. A result that equals it changes nothing, and
 * nor does a failed kernel, so the stream is asked too, but seldom: asking takes microseconds. */
static cudaError_t await_change(const State &self, uint64_t sentinel)
{
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::microseconds query_interval{500};
    Clock::time_point next_query = Clock::now() + query_interval;
    while (self.mailbox->result == sentinel) {
        if (Clock::now() < next_query)
            continue;
        const cudaError_t error = cudaStreamQuery(self.queue.stream);
        if (error != cudaErrorNotReady)
            return error;
        next_query = Clock::now() + query_interval;
    }
    return cudaSuccess;
}

harness_status poll_result(harness_context *context, const harness_task *task,
                           harness_primitive_fn *run, void *result)
{
    const State &self = state(context);
    /* Unlike the last result at every width, so that repeats of one task never wait for a query. */
    const uint64_t sentinel = self.mailbox->result + 0x9e3779b97f4a7c15;
    self.mailbox->result = sentinel;

    harness_task redirected = *task;
    redirected.out = const_cast<uint64_t *>(&self.mailbox->result);
    if (harness_status status = run(context, &redirected))
        return status;
    if (cudaError_t error = await_change(self, sentinel))
        return check(context, error, "waiting for the result");
    const uint64_t word = self.mailbox->result;
    memcpy(result, &word, output_element_bytes(task));
    return HARNESS_OK;
}

harness_status store_result(harness_context *context, const harness_task *task, const void *value)
{
    const size_t bytes = output_element_bytes(task);
    if (task->out == &state(context).mailbox->result) {
        memcpy(task->out, value, bytes);
        return HARNESS_OK;
    }
    /* From pageable memory, this returns once the value has been taken. */
    return check(context,
                 cudaMemcpyAsync(task->out, value, bytes, cudaMemcpyHostToDevice, stream(context)),
                 "storing the result");
}

} // namespace harness_cuda
