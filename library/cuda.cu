/* The CUDA library: runs jobs on the cuda backend's tuned kernels, and keeps their plans.
 *
 * Two launches that run at once need separate scratch memory, so each stream has plans of its own.
 * A stream may be destroyed without notice, so what it holds is never freed, only limited. */
#include "job.h"
#include "tuned/plan.cuh"

#include <atomic>
#include <map>
#include <mutex>

namespace
{

constexpr size_t plans_per_stream = 8, most_streams = 1024;
constexpr uint64_t most_kept_bytes = 256 << 20; /* of scratch memory, over all streams */

struct KeptPlan {
    harness_task task; /* `size` is 0 if there is no plan */
    tuned::Plan plan;
    void *scratch;
    uint64_t capacity;
};

struct StreamPlans {
    std::mutex lock; /* held while launching, since each launch takes the plan's next epoch */
    KeptPlan plans[plans_per_stream] = {};
    size_t next_replaced = 0;
};

std::atomic<uint64_t> kept_bytes;

/* While it lives, this thread may allocate even if another thread is capturing a graph. */
class RelaxedCapture
{
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;

  public:
    RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode); }
    ~RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode); }
};

/* NULL if too many streams have plans. CUDA reuses a stream's handle, but no two streams of a
 * process, on whichever devices, have the same id. */
StreamPlans *plans_of(unsigned long long stream_id)
{
    static thread_local std::pair<unsigned long long, StreamPlans *> last;
    if (last.second && last.first == stream_id)
        return last.second;

    static std::mutex lock;
    /* Never destroyed, since other threads may still call while the process exits. */
    static auto &streams = *new std::map<unsigned long long, StreamPlans>;
    const std::lock_guard guard(lock);
    if (streams.size() >= most_streams && !streams.count(stream_id))
        return nullptr;
    last = {stream_id, &streams[stream_id]};
    return last.second;
}

cudaError_t make_plan(tuned::Plan &plan, const harness_task &task)
{
    int device = 0, multiprocessors = 0;
    cudaError_t error = cudaGetDevice(&device);
    if (!error)
        error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
    return error ? error : tuned::plan_task(plan, task, multiprocessors);
}

/* Allocates, clears and frees scratch memory around the launch, in the stream's order. A graph that
 * captures this owns that memory, and clears it in each replay. */
cudaError_t run_once(const harness_task &task, cudaStream_t stream)
{
    const RelaxedCapture relaxed;
    tuned::Plan plan;
    if (cudaError_t error = make_plan(plan, task))
        return error;
    if (plan.scratch_bytes == 0)
        return tuned::run_task(plan, task, stream);
    if (cudaError_t error = cudaMallocAsync(&plan.scratch, plan.scratch_bytes, stream))
        return error;
    cudaError_t error = tuned::clear_scratch(plan, stream);
    if (!error)
        error = tuned::run_task(plan, task, stream);
    const cudaError_t free_error = cudaFreeAsync(plan.scratch, stream);
    return error ? error : free_error;
}

/* Makes `kept` the task's plan, or leaves it empty if its scratch memory would pass the limit. */
cudaError_t replace_plan(KeptPlan &kept, const harness_task &task, cudaStream_t stream)
{
    const RelaxedCapture relaxed;
    kept.task.size = 0;
    if (cudaError_t error = make_plan(kept.plan, task))
        return error;
    const uint64_t bytes = kept.plan.scratch_bytes;
    if (bytes > kept.capacity) {
        if (kept_bytes + (bytes - kept.capacity) > most_kept_bytes)
            return cudaSuccess;
        void *larger = nullptr;
        if (cudaError_t error = cudaMallocAsync(&larger, bytes, stream))
            return error;
        if (kept.scratch)
            cudaFreeAsync(kept.scratch, stream);
        kept_bytes += bytes - kept.capacity;
        kept.scratch = larger;
        kept.capacity = bytes;
    }
    kept.plan.scratch = kept.scratch;
    if (cudaError_t error = tuned::clear_scratch(kept.plan, stream))
        return error;
    kept.task = task;
    return cudaSuccess;
}

cudaError_t run_kept(StreamPlans &own, const harness_task &task, cudaStream_t stream)
{
    const std::lock_guard guard(own.lock);
    for (KeptPlan &kept : own.plans)
        if (kept.task.size && job_shares_plan(&kept.task, &task))
            return tuned::run_task(kept.plan, task, stream);
    KeptPlan &kept = own.plans[own.next_replaced++ % plans_per_stream];
    if (cudaError_t error = replace_plan(kept, task, stream))
        return error;
    return kept.task.size ? tuned::run_task(kept.plan, task, stream) : run_once(task, stream);
}

cudaError_t run_on_stream(const harness_task &task, cudaStream_t stream)
{
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    if (cudaError_t error = cudaStreamIsCapturing(stream, &capture))
        return error;
    if (capture != cudaStreamCaptureStatusNone)
        return run_once(task, stream);
    unsigned long long stream_id = 0;
    if (cudaError_t error = cudaStreamGetId(stream, &stream_id))
        return error;
    StreamPlans *own = plans_of(stream_id);
    return own ? run_kept(*own, task, stream) : run_once(task, stream);
}

harness_status status_of(cudaError_t error)
{
    switch (error) {
    case cudaErrorMemoryAllocation:
        return HARNESS_NO_MEMORY;
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorNoKernelImageForDevice:
        return HARNESS_UNAVAILABLE;
    default:
        return HARNESS_ERROR;
    }
}

harness_status run_job(const harness_job *job, harness_primitive primitive, bool inclusive,
                       cudaStream_t stream)
{
    harness_task task;
    const harness_status status = job_to_task(job, primitive, inclusive, &task);
    if (status != HARNESS_OK || job_output_count(&task) == 0)
        return status;
    try {
        const cudaError_t error = run_on_stream(task, stream);
        if (!error)
            return HARNESS_OK;
        return harness_fail(job_context(), status_of(error), "CUDA: %s", cudaGetErrorString(error));
    } catch (const std::bad_alloc &) {
        return harness_fail(job_context(), HARNESS_NO_MEMORY, "no memory for the job's plan");
    }
}

} // namespace

harness_status harness_cuda_reduce(const harness_job *job, cudaStream_t stream)
{
    return run_job(job, HARNESS_REDUCE, false, stream);
}

harness_status harness_cuda_fold(const harness_job *job, cudaStream_t stream)
{
    return run_job(job, HARNESS_FOLD, false, stream);
}

harness_status harness_cuda_inclusive_scan(const harness_job *job, cudaStream_t stream)
{
    return run_job(job, HARNESS_SCAN, true, stream);
}

harness_status harness_cuda_exclusive_scan(const harness_job *job, cudaStream_t stream)
{
    return run_job(job, HARNESS_SCAN, false, stream);
}

harness_status harness_cuda_saxpy(const harness_job *job, cudaStream_t stream)
{
    return run_job(job, HARNESS_SAXPY, false, stream);
}

const char *harness_cuda_error(void)
{
    return job_context()->message;
}
