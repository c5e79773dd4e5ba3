/* What is worked out once for a task, and how each call is launched from it.
 *
 * Nothing here knows of the harness but its description of a task. Plans share no state, so plans
 * with scratch memory of their own may run on different streams at once. */
#ifndef CUDA_TUNED_PLAN_CUH
#define CUDA_TUNED_PLAN_CUH

#include <cuda_runtime.h>
#include <harness/cuda_dispatch.cuh>

namespace tuned
{

using namespace harness_cuda;

struct Plan;
using Launcher = cudaError_t(const Plan &plan, const harness_task &task, cudaStream_t stream);
using Planner = cudaError_t(Plan &plan, const harness_task &task);

struct Plan {
    unsigned multiprocessors; /* of the card */
    Launcher *launcher;       /* for this type, operator, shape and size */
    unsigned most_blocks;     /* how many blocks of its kernel the card holds at once */
    unsigned shared_bytes;    /* of dynamic shared memory, per block */
    bool starts_early;        /* its kernel was compiled with ptx::await_earlier_kernels() */

    /* What a fold of long `affine` rows calls where the arrays' alignment does not suit it. */
    Launcher *unaligned_launcher;

    void *scratch; /* where blocks exchange partial results; all zeros when `epoch` is */
    uint64_t scratch_bytes;
    uint16_t epoch; /* of the last launch; narrow, so that wrapping is no rare event */
};

/* Plans for the current device, without looking at the task's arrays. The caller then sets
 * `scratch` to `scratch_bytes` of device memory, aligned to 16, and calls clear_scratch(). */
cudaError_t plan_task(Plan &plan, const harness_task &task, unsigned multiprocessors);
cudaError_t clear_scratch(Plan &plan, cudaStream_t stream);

/* Queues one call. The task may differ from the planned one in its arrays and `init`. A graph that
 * is to be replayed must capture clear_scratch() before it. */
cudaError_t run_task(Plan &plan, const harness_task &task, cudaStream_t stream);

/* One for each kernel. Each fills in `launcher`, and what else that needs. */
Planner plan_fold, plan_saxpy;
template <harness_op Op>
cudaError_t plan_scan(Plan &plan, const harness_task &task);
template <harness_op Op>
cudaError_t plan_line_scan(Plan &plan, const harness_task &task);
template <harness_op Op>
cudaError_t plan_line_fold(Plan &plan, const harness_task &task);
template <harness_op Op>
cudaError_t plan_short_line_fold(Plan &plan, const harness_task &task);
template <harness_op Op>
cudaError_t plan_row_fold(Plan &plan, const harness_task &task);
template <harness_op Op>
cudaError_t plan_columns(Plan &plan, const harness_task &task);
template <harness_op Op>
cudaError_t plan_column_fold(Plan &plan, const harness_task &task);
template <harness_op Op>
cudaError_t plan_short_columns(Plan &plan, const harness_task &task);

inline bool has_feature(const harness_task &task, uint32_t features)
{
    return harness_task_features(&task) & features;
}

__host__ __device__ constexpr uint64_t divide_up(uint64_t count, uint64_t divisor)
{
    return (count + divisor - 1) / divisor;
}

/* How far `address` lies past a multiple of `alignment`, in bytes. */
__host__ __device__ inline unsigned misalignment(const void *address, unsigned alignment)
{
    return reinterpret_cast<uintptr_t>(address) % alignment;
}

__host__ __device__ inline unsigned bytes_to_align(const void *address, unsigned alignment)
{
    return (alignment - misalignment(address, alignment)) % alignment;
}

/* Fills in `most_blocks` and `starts_early`. */
template <class Arguments>
cudaError_t measure_kernel(Plan &plan, void (*kernel)(Arguments), unsigned threads)
{
    int per_sm = 0;
    cudaFuncAttributes attributes = {};
    cudaError_t error = cudaFuncGetAttributes(&attributes, kernel);
    if (error == cudaSuccess)
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, threads,
                                                              plan.shared_bytes);
    plan.most_blocks = per_sm * plan.multiprocessors;
    plan.starts_early = attributes.ptxVersion >= 90;
    return error;
}

/* With `together`, CUDA starts no block until it has room for them all. */
template <class Arguments>
cudaError_t launch(const Plan &plan, cudaStream_t stream, void (*kernel)(Arguments),
                   unsigned blocks, unsigned threads, Arguments arguments, bool together = false)
{
    cudaLaunchAttribute attribute = {};
    if (together) {
        attribute.id = cudaLaunchAttributeCooperative;
        attribute.val.cooperative = 1;
    } else if (plan.starts_early) {
        attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
        attribute.val.programmaticStreamSerializationAllowed = 1;
    }
    const cudaLaunchConfig_t config = {blocks, threads, plan.shared_bytes, stream, &attribute, 1};
    return cudaLaunchKernelEx(&config, kernel, arguments);
}

} // namespace tuned

#endif
