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

using WordTypes =
    Types<HARNESS_F32, HARNESS_F64, HARNESS_I32, HARNESS_I64, HARNESS_U32, HARNESS_U64>;
using ThrustTypes = Types<HARNESS_F32, HARNESS_F64, HARNESS_I32, HARNESS_I64>;

constexpr uint32_t line_features =
    HARNESS_FEATURE_ROWS | HARNESS_FEATURE_COLUMNS | HARNESS_FEATURE_RAGGED;

/* Whether the task uses any of these features. */
inline bool uses(const harness_task *task, uint32_t features)
{
    return harness_task_features(task) & features;
}

inline uint64_t line_count(const harness_task *task)
{
    return uses(task, line_features) ? task->segments : 1;
}

inline harness_type out_type_of(const harness_task *task)
{
    return uses(task, HARNESS_FEATURE_WIDEN) ? task->out_type : task->type;
}

/* Whether the task must be read backwards. A fold of sum, min or max need not be. */
inline bool is_reversed(const harness_task *task)
{
    return uses(task, HARNESS_FEATURE_REVERSE) &&
           (task->primitive == HARNESS_SCAN || task->op == HARNESS_AFFINE);
}

/* The answer of `supports` for a call that this build's CCCL lacks. */
inline harness_status needs_cccl(harness_context *context, const char *version)
{
    return harness_fail(context, HARNESS_UNSUPPORTED,
                        "this needs CCCL %s or later: build with -DHARNESS_CCCL_DIR", version);
}

/* CUB's temporary storage. While `address` is null, a call only sets `bytes` to what it needs. */
struct Storage {
    void *address;
    size_t bytes;
};

using CubCall = harness_status(harness_context *context, const harness_task *task,
                               Storage &storage);

/* Flat arrays. The calls named for reduce also do folds, and cub_affine does scans and folds. */
CubCall cub_reduce, cub_scan, cub_affine, cub_iterator_scan, cub_saxpy;
harness_primitive_fn atomic_supports, atomic_sum;
harness_primitive_fn run_to_run_supports, run_to_run_scan;
harness_primitive_fn thrust_reduce, thrust_scan, thrust_saxpy;
extern const bool thrust_reduce_synchronises;

/* Rows and ragged segments. */
CubCall segmented_reduce, segmented_scan, fixed_size_reduce, reduce_by_key, scan_by_key;
harness_primitive_fn segmented_reduce_supports, segmented_scan_supports, fixed_size_supports;

/* Whether cub_iterator_scan and the by-key calls are built for the task. */
harness_primitive_fn iterators_support;

/* The version in the toolkit that the plugin was built with, or null if that had no cuBLAS. */
const char *cublas_version();
harness_primitive_fn cublas_supports, cublas_run;
/* Opens the library if need be, and gives it the stream. */
harness_status cublas_prepare(harness_context *context, harness_task *task);

} // namespace vendor

#endif
