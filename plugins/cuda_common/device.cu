/* Opens and closes the GPU, and assembles the table of device slots. */
#include "state.cuh"

#include <cstring>
#include <initializer_list>
#include <utility>

namespace harness_cuda
{

cudaStream_t stream(const harness_context *context)
{
    return state(context).queue.stream;
}

const cudaDeviceProp &properties(const harness_context *context)
{
    return state(context).properties;
}

harness_status check(harness_context *context, cudaError_t error, const char *what)
{
    if (error == cudaSuccess)
        return HARNESS_OK;
    /* The runtime remembers an error, and would blame it on the next launch too. */
    cudaGetLastError();
    return harness_fail(context,
                        error == cudaErrorMemoryAllocation ? HARNESS_NO_MEMORY : HARNESS_ERROR,
                        "%s: %s", what, cudaGetErrorString(error));
}

harness_status launched(harness_context *context)
{
    return check(context, cudaGetLastError(), "kernel launch");
}

static harness_status device_find(harness_context *context)
{
    int driver = 0, count = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        return harness_fail(context, HARNESS_UNAVAILABLE, "no NVIDIA driver is installed");
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess)
        return harness_fail(context, HARNESS_UNAVAILABLE, "no usable GPU: %s",
                            cudaGetErrorString(error));
    context->device.count = count;
    if (context->device_index < 0 || context->device_index >= count)
        return harness_fail(context, HARNESS_UNAVAILABLE,
                            "there is no GPU %d: this machine has %d, numbered from 0",
                            context->device_index, count);
    return HARNESS_OK;
}

static cudaError_t queue_create(Queue &queue)
{
    queue = {};
    if (cudaError_t error = cudaStreamCreateWithFlags(&queue.stream, cudaStreamNonBlocking))
        return error;
    if (cudaError_t error = cudaEventCreate(&queue.started))
        return error;
    return cudaEventCreate(&queue.stopped);
}

static void queue_destroy(const Queue &queue)
{
    for (cudaEvent_t event : {queue.started, queue.stopped})
        if (event)
            cudaEventDestroy(event);
    if (queue.stream)
        cudaStreamDestroy(queue.stream);
}

static cudaError_t device_set_up(harness_context *context)
{
    State &self = state(context);
    if (cudaError_t error = cudaSetDevice(context->device_index))
        return error;
    if (cudaError_t error = cudaGetDeviceProperties(&self.properties, context->device_index))
        return error;
    if (cudaError_t error = queue_create(self.queue))
        return error;
    if (cudaError_t error = cudaHostAlloc(&self.mailboxes, page_bytes, cudaHostAllocMapped))
        return error;
    memset(static_cast<void *>(self.mailboxes), 0, page_bytes);
    self.mailbox = self.mailboxes;
    if (cudaError_t error = timer_open(context))
        return error;
    return bandwidth_open(context);
}

static void device_close(harness_context *context)
{
    const State &self = state(context);
    cudaFree(self.filler);
    cudaFree(self.scratch);
    cudaFreeHost(self.mailboxes);
    queue_destroy(self.queue);
    delete &self;
    context->state = nullptr;
}

static harness_status device_open(harness_context *context)
{
    if (harness_status status = device_find(context))
        return status;
    context->state = new State{};
    if (cudaError_t error = device_set_up(context)) {
        device_close(context);
        return harness_fail(context, HARNESS_UNAVAILABLE, "GPU %d cannot be used: %s",
                            context->device_index, cudaGetErrorString(error));
    }
    harness_device &device = context->device;
    snprintf(device.name, sizeof device.name, "%.127s", properties(context).name);
    device.shares_host_memory = properties(context).integrated;
    device.cache_bytes = properties(context).l2CacheSize;
    return HARNESS_OK;
}

static harness_status stream_sync(harness_context *context)
{
    return check(context, cudaStreamSynchronize(stream(context)), "waiting for the GPU");
}

static harness_status device_sync(harness_context *context)
{
    return check(context, cudaDeviceSynchronize(), "waiting for the GPU");
}

static harness_status device_renew(harness_context *context, uint64_t seed)
{
    State &self = state(context);
    if (harness_status status = device_sync(context))
        return status;
    if (harness_status status = bandwidth_end_persistence(context))
        return status;
    /* The old one is destroyed last, or the new one would take its place. */
    Queue spare;
    const cudaError_t error = queue_create(spare);
    if (error == cudaSuccess)
        std::swap(spare, self.queue);
    queue_destroy(spare);

    constexpr uint64_t alignment = 256;
    self.scratch_skipped = seed % page_bytes / alignment * alignment;
    self.mailbox = self.mailboxes + seed / page_bytes % (page_bytes / sizeof(Mailbox));
    return check(context, error, "making a new stream");
}

harness_backend backend(const char *name, const char *help)
{
    static const harness_param params[] = {device_param, {}};
    harness_backend table = {};
    table.size = sizeof table;
    table.name = name;
    table.help = help;
    table.params = params;
    table.open = device_open;
    table.close = device_close;
    table.facts = facts_report;
    table.allocate = memory_allocate;
    table.release = memory_release;
    table.upload = memory_transfer;
    table.download = memory_transfer;
    table.free_bytes = memory_free_bytes;
    table.sync = stream_sync;
    table.sync_device = device_sync;
    table.timer_start = timer_start;
    table.timer_stop = timer_stop;
    table.evict = bandwidth_evict;
    table.copy = bandwidth_copy;
    table.read = bandwidth_read;
    table.throttled = facts_throttled;
    table.runs_older_code = facts_runs_older_code;
    table.renew = device_renew;
    return table;
}

} // namespace harness_cuda
