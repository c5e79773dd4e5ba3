/* NVIDIA's own libraries as a backend: what each variant offers, and which call does a task. */
#include "vendor.cuh"

#include <algorithm>
#include <iterator>
#include <thrust/version.h>

namespace vendor
{
namespace
{

Storage storage; /* of the prepared task */

harness_status unsupported(harness_context *context, const char *reason)
{
    return harness_fail(context, HARNESS_UNSUPPORTED, "%s", reason);
}

/* The variant `cub`. */

bool needs_iterators(const harness_task *task)
{
    return is_reversed(task) || uses(task, HARNESS_FEATURE_SPLIT | HARNESS_FEATURE_HALF_AFFINE);
}

harness_status cub_supports(harness_context *context, const harness_task *task)
{
    return needs_iterators(task) ? iterators_support(context, task) : HARNESS_OK;
}

harness_status cub_run(harness_context *context, const harness_task *task)
{
    CubCall *call = task->primitive == HARNESS_SAXPY  ? cub_saxpy
                    : needs_iterators(task)           ? cub_iterator_scan
                    : task->op == HARNESS_AFFINE      ? cub_affine
                    : task->primitive == HARNESS_SCAN ? cub_scan
                                                      : cub_reduce;
    return call(context, task, storage);
}

/* The variant `thrust`. */

harness_status thrust_supports(harness_context *context, const harness_task *task)
{
    const auto is_built = [](auto, auto) { return HARNESS_OK; };
    if (dispatch(context, task, ThrustTypes{}, CommutativeOps{}, is_built) != HARNESS_OK)
        return unsupported(context, "thrust is built for f32, f64, i32 and i64, without affine; it "
                                    "would run the kernels of cuda_vendor:cub");
    return HARNESS_OK;
}

harness_status thrust_run(harness_context *context, const harness_task *task)
{
    if (task->primitive == HARNESS_SAXPY)
        return thrust_saxpy(context, task);
    return (task->primitive == HARNESS_SCAN ? thrust_scan : thrust_reduce)(context, task);
}

/* The variants for lines. */

harness_status segmented_supports(harness_context *context, const harness_task *task)
{
    return task->primitive == HARNESS_SCAN ? segmented_scan_supports(context, task)
                                           : segmented_reduce_supports(context, task);
}

template <CubCall *Reduce, CubCall *Scan = Reduce>
harness_status run_on_lines(harness_context *context, const harness_task *task)
{
    return (task->primitive == HARNESS_SCAN ? Scan : Reduce)(context, task, storage);
}

/* The `prepare` of each. */

harness_status run(harness_context *context, const harness_task *task);

/* For a variant whose calls all take `storage`. */
harness_status prepare_storage(harness_context *context, harness_task *task)
{
    if (harness_status status = run(context, task))
        return status;
    return scratch(context, storage.bytes, &storage.address);
}

/* CUB 3.0 fits a transform's tile to the first input that it sees, and keeps that tile for the rest
 * of the process. After one tiny call, large ones would take half as long again. So the first call
 * is always on scratch memory that is longer than any tile. */
harness_status prepare_transform(harness_context *context, const harness_task *task)
{
    harness_task first = *task;
    first.n = 1 << 16;
    const size_t array_bytes = first.n * element_bytes(task->type);
    storage.bytes = 2 * array_bytes;
    if (harness_status status = scratch(context, storage.bytes, &storage.address))
        return status;
    first.in = storage.address;
    first.out = static_cast<char *>(storage.address) + array_bytes;
    return run(context, &first);
}

/* Thrust and the calls in determinism.cu ask for scratch memory themselves, about as much as the
 * plain CUB call needs. */
harness_status prepare_flat(harness_context *context, harness_task *task)
{
    if (task->primitive == HARNESS_SAXPY)
        return prepare_transform(context, task);
    if (harness_status status = cub_run(context, task))
        return status;
    constexpr size_t thrust_result_bytes = 256;
    return scratch(context, storage.bytes + thrust_result_bytes, &storage.address);
}

harness_status prepare_thrust(harness_context *context, harness_task *task)
{
    task->synchronises = thrust_reduce_synchronises &&
                         (task->primitive == HARNESS_REDUCE || task->primitive == HARNESS_FOLD);
    return prepare_flat(context, task);
}

constexpr uint32_t element_features = HARNESS_FEATURE_REVERSE | HARNESS_FEATURE_SPLIT |
                                      HARNESS_FEATURE_WIDEN | HARNESS_FEATURE_U8 |
                                      HARNESS_FEATURE_HALF_AFFINE;
constexpr uint32_t segment_features = HARNESS_FEATURE_ROWS | HARNESS_FEATURE_RAGGED;

const struct Variant {
    harness_variant listing;
    uint32_t features;
    bool takes_flat_arrays;
    harness_primitive_fn *supports;
    harness_status (*prepare)(harness_context *context, harness_task *task);
    harness_primitive_fn *run;
} variants[] = {
    {{"cub", "CUB's DeviceReduce, DeviceScan and DeviceTransform, on flat arrays"},
     element_features,
     true,
     cub_supports,
     prepare_flat,
     cub_run},
    {{"thrust", "Thrust's reduce, scans and transform, with preallocated scratch"},
     0,
     true,
     thrust_supports,
     prepare_thrust,
     thrust_run},
    {{"cublas", "cuBLAS's axpy, and its gemv for sums of rows and columns"},
     element_features | HARNESS_FEATURE_ROWS | HARNESS_FEATURE_COLUMNS,
     true,
     cublas_supports,
     cublas_prepare,
     cublas_run},
    {{"cub_atomic", "CUB's sum by atomic additions, in no fixed order; needs CCCL 3.2"},
     0,
     true,
     atomic_supports,
     prepare_flat,
     atomic_sum},
    {{"cub_run_to_run", "CUB's floating scan with the same bits on every run; needs CCCL 3.5"},
     0,
     true,
     run_to_run_supports,
     prepare_flat,
     run_to_run_scan},
    {{"cub_segmented",
      "CUB's reduce and scan of segments between offsets; the scan needs CCCL 3.5"},
     element_features | segment_features,
     false,
     segmented_supports,
     prepare_storage,
     run_on_lines<segmented_reduce, segmented_scan>},
    {{"cub_fixed_size", "CUB's reduce of segments of one size; needs CCCL 3.1"},
     element_features | HARNESS_FEATURE_ROWS,
     false,
     fixed_size_supports,
     prepare_storage,
     run_on_lines<fixed_size_reduce>},
    {{"cub_by_key", "CUB's reduce and scan by key, with the keys made inside the call"},
     element_features | segment_features,
     false,
     iterators_support,
     prepare_storage,
     run_on_lines<reduce_by_key, scan_by_key>},
};

harness_status supports(harness_context *context, const harness_task *task)
{
    const Variant &variant = variants[task->variant];
    if (!uses(task, line_features) && !variant.takes_flat_arrays)
        return unsupported(context, "this variant is for lines; for a flat array use cub");
    if (uses(task, ~variant.features))
        return unsupported(context, "this variant lacks this shape, direction or type; "
                                    "`cuda_vendor:*` runs every variant that has it");
    if (task->has_nan && (task->op == HARNESS_MIN || task->op == HARNESS_MAX))
        return unsupported(context, "cuda::minimum and cuda::maximum do not promise to keep a NaN");
    return variant.supports(context, task);
}

harness_status prepare(harness_context *context, harness_task *task)
{
    storage = {};
    return variants[task->variant].prepare(context, task);
}

harness_status run(harness_context *context, const harness_task *task)
{
    return line_count(task) ? variants[task->variant].run(context, task) : HARNESS_OK;
}

void report_version(harness_fact_fn *emit, void *sink, const char *key, int version)
{
    char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", version / 100000, version / 100 % 1000, version % 100);
    emit(sink, key, text);
}

const harness_backend device_slots = backend("cuda_vendor", "NVIDIA's CUB, Thrust and cuBLAS");

harness_status run_to_host(harness_context *context, const harness_task *task,
                           harness_primitive_fn *primitive, void *result)
{
    /* These two may add to their output in several steps, and polling would read it too soon. */
    harness_primitive_fn *call = variants[task->variant].run;
    if (call != atomic_sum && call != cublas_run)
        return poll_result(context, task, primitive, result);
    if (harness_status status = primitive(context, task))
        return status;
    return device_slots.download(context, result, task->out, element_bytes(out_type_of(task)));
}

void facts(harness_context *context, harness_fact_fn *emit, void *sink)
{
    device_slots.facts(context, emit, sink);
    report_version(emit, sink, "library.cub", CUB_VERSION);
    report_version(emit, sink, "library.thrust", THRUST_VERSION);
    if (cublas_version())
        emit(sink, "library.cublas", cublas_version());
}

} // namespace
} // namespace vendor

const harness_backend *harness_backend_v1(void)
{
    static harness_variant listings[std::size(vendor::variants) + 1];
    std::transform(std::begin(vendor::variants), std::end(vendor::variants), listings,
                   [](const vendor::Variant &variant) { return variant.listing; });
    static harness_backend table = vendor::device_slots;
    table.reduce = table.scan = table.fold = table.saxpy = vendor::run;
    table.supports = vendor::supports;
    table.variants = listings;
    table.facts = vendor::facts;
    table.prepare = vendor::prepare;
    table.run_to_host = vendor::run_to_host;
    table.features = vendor::element_features | vendor::line_features;
    return &table;
}
