/* The library calls behind each variant. */
#ifndef CUDA_VENDOR_VENDOR_CUH
#define CUDA_VENDOR_VENDOR_CUH

#include <cub/version.cuh>
#include <harness/cuda.cuh>
#include <harness/cuda_dispatch.cuh>

#if CUB_VERSION < 300000
#error "cuda_vendor needs CCCL 3.0 or later"
#endif

namespace vendor
{

using namespace harness_cuda;

/* CUB's temporary storage. While `address` is null, a call only sets `bytes` to what it needs. */
struct Storage {
    void *address;
    size_t bytes;
};

/* cub_reduce serves folds too, except affine ones. cub_affine serves affine scans and folds. */
harness_status cub_reduce(harness_context *context, const harness_task *task, Storage &storage);
harness_status cub_scan(harness_context *context, const harness_task *task, Storage &storage);
harness_status cub_affine(harness_context *context, const harness_task *task, Storage &storage);
harness_status cub_saxpy(harness_context *context, const harness_task *task, Storage &storage);

/* The answer of `supports` for a call that this build's CCCL lacks. */
inline harness_status needs_cccl(harness_context *context, const char *version)
{
    return harness_fail(context, HARNESS_UNSUPPORTED,
                        "this needs CCCL %s or later: build with -DHARNESS_CCCL_DIR", version);
}

harness_primitive_fn atomic_supports, atomic_sum;
harness_primitive_fn run_to_run_supports, run_to_run_scan;

using ThrustTypes = Types<HARNESS_F32, HARNESS_F64, HARNESS_I32, HARNESS_I64>;
extern const bool thrust_reduce_synchronises;
harness_status thrust_reduce(harness_context *context, const harness_task *task);
harness_status thrust_scan(harness_context *context, const harness_task *task);
harness_status thrust_saxpy(harness_context *context, const harness_task *task);

/* The version in the toolkit that the plugin was built with, or null if that had no cuBLAS. */
const char *cublas_version();
/* Opens the library, unless that has been done, and gives it the stream. */
harness_status cublas_prepare(harness_context *context);
harness_status cublas_saxpy(harness_context *context, const harness_task *task);

} // namespace vendor

#endif
