/* What `open` sets up, and the slots that work on it. Private to this folder. */
#ifndef HARNESS_CUDA_STATE_CUH
#define HARNESS_CUDA_STATE_CUH

#include <harness/cuda.cuh>

namespace harness_cuda
{

/* Host memory that kernels read and write. Each word has a cache line to itself. */
struct Mailbox {
    alignas(128) volatile uint64_t result;
    alignas(128) volatile uint32_t gate_opened;  /* the last ticket that the host let through */
    alignas(128) volatile uint32_t gate_expired; /* the last ticket that a gate gave up on */
};

/* Where the driver puts these shifts every time taken with them, by up to 0.2 microseconds. */
struct Queue {
    cudaStream_t stream;
    cudaEvent_t started, stopped;
};

constexpr uint64_t page_bytes = 2 << 20;

struct State {
    cudaDeviceProp properties;
    Queue queue;
    Mailbox *mailboxes, *mailbox; /* a page of them, and the one in use */
    uint32_t ticket;

    char *scratch;
    uint64_t scratch_bytes, scratch_skipped; /* a task's memory starts under a page in */
    void *filler;                            /* what `evict` fills the cache with */
    uint64_t filler_bytes;
};

inline State &state(const harness_context *context)
{
    return *static_cast<State *>(context->state);
}

/* memory.cu */
harness_status memory_allocate(harness_context *context, harness_memory kind, uint64_t bytes,
                               void **address);
void memory_release(harness_context *context, harness_memory kind, void *address);
harness_status memory_transfer(harness_context *context, void *to, const void *from,
                               uint64_t bytes);
uint64_t memory_free_bytes(harness_context *context);

/* timer.cu */
cudaError_t timer_open(harness_context *context);
harness_status timer_start(harness_context *context);
harness_status timer_stop(harness_context *context, double *elapsed_us);

/* bandwidth.cu */
cudaError_t bandwidth_open(harness_context *context);
harness_status bandwidth_copy(harness_context *context, void *to, const void *from, uint64_t bytes);
harness_status bandwidth_read(harness_context *context, const void *from, uint64_t bytes);
harness_status bandwidth_evict(harness_context *context, const harness_task *task,
                               harness_cache cache);
harness_status bandwidth_end_persistence(harness_context *context);

/* facts.cu */
void facts_report(harness_context *context, harness_fact_fn *emit, void *sink);
int32_t facts_throttled(harness_context *context);
int32_t facts_runs_older_code(harness_context *context);

} // namespace harness_cuda

#endif
