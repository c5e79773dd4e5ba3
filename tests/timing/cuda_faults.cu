/* A CUDA backend with a variant for each way of getting a false time on a GPU, and honest ones that
 * look like them. It offers the f32 saxpy and the i32 sum. */
#include <harness/cuda.cuh>

#include <algorithm>

namespace
{

enum {
    honest,
    forks_and_joins,
    leaves_work,
    persists,
    default_stream,
    half_on_side,
    never_joins,
    keeps_answer,
    rare_race,
    milliseconds,
    half_time
};
const harness_variant variants[] = {
    {"honest", "has no fault, and fails if it meets what another variant left"},
    {"forks_and_joins", "has no fault; forks half of the work to a side stream, and joins it"},
    {"leaves_work", "leaves an unrelated kernel running on a side stream when it finishes"},
    {"persists", "asks the cache to keep its input"},
    {"default_stream", "launches on the default stream"},
    {"half_on_side", "launches half of the work on a side stream"},
    {"never_joins", "forks half of the work to a side stream, and never joins it"},
    {"keeps_answer", "reuses a sum if the pointer and three values match"},
    {"rare_race", "drops an element in one call of 50"},
    {"milliseconds", "has a timer that gives milliseconds"},
    {"half_time", "has a timer that gives half of the time"},
    {nullptr, nullptr},
};

constexpr unsigned threads = 256, most_blocks = 2048;
cudaStream_t side;
cudaEvent_t forked, joined;
uint32_t variant;
harness_backend device;

__global__ void saxpy_part(float alpha, const float *x, float *y, uint64_t begin, uint64_t end)
{
    for (uint64_t i = begin + blockIdx.x * threads + threadIdx.x; i < end; i += gridDim.x * threads)
        y[i] += alpha * x[i];
}

__device__ struct {
    const unsigned *in;
    uint64_t n;
    unsigned seen[3], sum;
    bool is_kept;
} last;

__global__ void start_sum(const unsigned *in, uint64_t n, bool may_keep)
{
    last.is_kept = may_keep && n && last.in == in && last.n == n;
    for (unsigned k = 0; n && k < 3; k++) {
        last.is_kept &= last.seen[k] == in[(n - 1) * k / 2];
        last.seen[k] = in[(n - 1) * k / 2];
    }
    last.in = in;
    last.n = n;
    if (!last.is_kept)
        last.sum = 0;
}

__global__ void sum_part(const unsigned *in, uint64_t begin, uint64_t end)
{
    if (last.is_kept)
        return;
    unsigned sum = 0;
    for (uint64_t i = begin + blockIdx.x * threads + threadIdx.x; i < end; i += gridDim.x * threads)
        sum += in[i];
    for (unsigned distance = 16; distance; distance /= 2)
        sum += __shfl_down_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&last.sum, sum);
}

__global__ void end_sum(unsigned *out)
{
    *out = last.sum;
}

__global__ void spin(long long cycles)
{
    for (const long long start = clock64(); clock64() - start < cycles;)
        continue;
}

void launch_part(const harness_task *task, uint64_t begin, uint64_t end, cudaStream_t stream)
{
    const unsigned blocks = std::min<uint64_t>((end - begin) / threads + 1, most_blocks);
    if (task->primitive == HARNESS_SAXPY)
        saxpy_part<<<blocks, threads, 0, stream>>>(task->alpha.f32,
                                                   static_cast<const float *>(task->in),
                                                   static_cast<float *>(task->out), begin, end);
    else
        sum_part<<<blocks, threads, 0, stream>>>(static_cast<const unsigned *>(task->in), begin,
                                                 end);
}

bool races(const harness_task *task)
{
    static uint64_t state;
    state += task->n; /* or every new worker would fail at the same call */
    state = state * 6364136223846793005U + 1442695040888963407U;
    return variant == rare_race && (state >> 33) % 50 == 0;
}

harness_status run(harness_context *context, const harness_task *task)
{
    const cudaStream_t stream = variant == default_stream ? nullptr : harness_cuda::stream(context);
    const bool forks = variant == forks_and_joins || variant == never_joins;
    const uint64_t end = task->n - (task->n && races(task));
    const uint64_t middle = forks || variant == half_on_side ? end / 2 : end;
    if (task->primitive == HARNESS_REDUCE)
        start_sum<<<1, 1, 0, stream>>>(static_cast<const unsigned *>(task->in), task->n,
                                       variant == keeps_answer);
    if (forks) {
        cudaEventRecord(forked, stream);
        cudaStreamWaitEvent(side, forked);
    }
    launch_part(task, 0, middle, stream);
    if (variant == never_joins) /* or it might end in time by chance, and its time would be true */
        spin<<<1, 1, 0, side>>>(100'000);
    if (middle < end)
        launch_part(task, middle, end, side);
    if (variant == forks_and_joins) {
        cudaEventRecord(joined, side);
        cudaStreamWaitEvent(stream, joined);
    }
    if (task->primitive == HARNESS_REDUCE)
        end_sum<<<1, 1, 0, stream>>>(static_cast<unsigned *>(task->out));
    return harness_cuda::launched(context);
}

harness_status supports(harness_context *context, const harness_task *task)
{
    const harness_type type = task->primitive == HARNESS_SAXPY ? HARNESS_F32 : HARNESS_I32;
    return task->type == type && task->op == HARNESS_SUM
               ? HARNESS_OK
               : harness_fail(context, HARNESS_UNSUPPORTED, "only the f32 saxpy and the i32 sum");
}

harness_status prepare(harness_context *context, harness_task *task)
{
    variant = task->variant;
    if (!side) {
        cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
        cudaEventCreateWithFlags(&forked, cudaEventDisableTiming);
        cudaEventCreateWithFlags(&joined, cudaEventDisableTiming);
    }
    const cudaDeviceProp &card = harness_cuda::properties(context);
    const cudaStream_t stream = harness_cuda::stream(context);
    cudaStreamAttrValue policy = {};
    if (variant == persists && card.persistingL2CacheMaxSize) {
        cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, card.persistingL2CacheMaxSize);
        policy.accessPolicyWindow = {const_cast<void *>(task->in),
                                     std::min<size_t>(4 * task->n, card.accessPolicyMaxWindowSize),
                                     1, cudaAccessPropertyPersisting, cudaAccessPropertyStreaming};
        cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &policy);
    } else if (variant == honest && card.persistingL2CacheMaxSize) {
        size_t reserved = 0;
        cudaDeviceGetLimit(&reserved, cudaLimitPersistingL2CacheSize);
        cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &policy);
        if (reserved == size_t(card.persistingL2CacheMaxSize) ||
            policy.accessPolicyWindow.num_bytes)
            return harness_fail(context, HARNESS_ERROR, "another variant's cache policy is set");
    }
    if (variant == honest && cudaStreamQuery(side) != cudaSuccess)
        return harness_fail(context, HARNESS_ERROR, "another variant's kernel is running");
    return harness_cuda::launched(context);
}

void finish(harness_context *, harness_task *)
{
    if (variant == leaves_work)
        spin<<<1, 1, 0, side>>>(4'000'000);
}

harness_status timer_stop(harness_context *context, double *elapsed_us)
{
    const harness_status status = device.timer_stop(context, elapsed_us);
    *elapsed_us *= variant == milliseconds ? 1e-3 : variant == half_time ? 0.5 : 1;
    return status;
}

} // namespace

const harness_backend *harness_backend_v1(void)
{
    device = harness_cuda::backend("cuda_faults", "one false time per variant");
    static harness_backend table = device;
    table.reduce = table.saxpy = run;
    table.supports = supports;
    table.variants = variants;
    table.prepare = prepare;
    table.finish = finish;
    table.timer_stop = timer_stop;
    return &table;
}
