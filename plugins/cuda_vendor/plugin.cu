/* NVIDIA's own libraries as a backend: what each one offers, and which call does a task. */
#include "vendor.cuh"

#include <thrust/version.h>

namespace vendor
{
namespace
{

enum Variant { CUB, THRUST, CUBLAS, CUB_ATOMIC, CUB_RUN_TO_RUN };

const harness_variant variants[] = {
    {"cub", "CUB's DeviceReduce, DeviceScan and DeviceTransform"},
    {"thrust", "Thrust's reduce, scans and transform, with preallocated scratch"},
    {"cublas", "cuBLAS's axpy"},
    {"cub_atomic", "CUB's sum by atomic additions, in no fixed order; needs CCCL 3.2"},
    {"cub_run_to_run", "CUB's floating scan with the same bits on every run; needs CCCL 3.5"},
    {},
};

harness_status supports(harness_context *context, const harness_task *task)
{
    if (task->variant == CUB_ATOMIC)
        return atomic_supports(context, task);
    if (task->variant == CUB_RUN_TO_RUN)
        return run_to_run_supports(context, task);
    if (task->variant == CUBLAS && task->primitive != HARNESS_SAXPY)
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "cuBLAS has axpy, but no reduce, scan or fold");
    if (task->variant == CUBLAS &&
        (task->type == HARNESS_F64 ? task->alpha.f64 == 0 : task->alpha.f32 == 0))
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "with alpha = 0 cuBLAS reads nothing, and so loses a NaN in x");
    if (task->has_nan && (task->op == HARNESS_MIN || task->op == HARNESS_MAX))
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "cuda::minimum and cuda::maximum do not promise to keep a NaN");
    const auto is_built = [](auto, auto) { return HARNESS_OK; };
    if (task->variant == THRUST &&
        dispatch(context, task, ThrustTypes{}, CommutativeOps{}, is_built) != HARNESS_OK)
        return harness_fail(context, HARNESS_UNSUPPORTED,
                            "thrust is built for f32, f64, i32 and i64, without affine; it would "
                            "run the kernels of cuda_vendor:cub");
    return HARNESS_OK;
}

harness_status cub_call(harness_context *context, const harness_task *task, Storage &storage)
{
    if (task->primitive == HARNESS_SAXPY)
        return cub_saxpy(context, task, storage);
    if (task->op == HARNESS_AFFINE)
        return cub_affine(context, task, storage);
    if (task->primitive == HARNESS_SCAN)
        return cub_scan(context, task, storage);
    return cub_reduce(context, task, storage);
}

harness_primitive_fn *thrust_function(const harness_task *task)
{
    if (task->primitive == HARNESS_SAXPY)
        return thrust_saxpy;
    return task->primitive == HARNESS_SCAN ? thrust_scan : thrust_reduce;
}

harness_status run(harness_context *context, const harness_task *task)
{
    switch (task->variant) {
    case CUB:
        return cub_call(context, task, *static_cast<Storage *>(task->plan));
    case THRUST:
        return thrust_function(task)(context, task);
    case CUBLAS:
        return cublas_saxpy(context, task);
    case CUB_RUN_TO_RUN:
        return run_to_run_scan(context, task);
    default:
        return atomic_sum(context, task);
    }
}

/* CUB 3.0 fits a transform's tile to the first input that it sees, and keeps that tile for the rest
 * of the process. After one tiny call, large ones would take half as long again. So the first call
 * is always on scratch memory that is longer than any tile. */
harness_status prepare_transform(harness_context *context, const harness_task *task,
                                 Storage &storage)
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

harness_status prepare(harness_context *context, harness_task *task)
{
    if (task->variant == CUBLAS)
        return cublas_prepare(context);

    static Storage storage;
    storage = {};
    task->plan = &storage;
    if (task->primitive == HARNESS_SAXPY)
        return prepare_transform(context, task, storage);
    task->synchronises = task->variant == THRUST && thrust_function(task) == thrust_reduce &&
                         thrust_reduce_synchronises;
    if (harness_status status = cub_call(context, task, storage))
        return status;
    /* Thrust asks for what CUB needs, and a little more to hold a result. */
    constexpr size_t thrust_extra_bytes = 256;
    return scratch(context, storage.bytes + thrust_extra_bytes, &storage.address);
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
    if (task->variant != CUB_ATOMIC)
        return poll_result(context, task, primitive, result);
    /* Polling would read a sum that is still being added to. */
    if (harness_status status = primitive(context, task))
        return status;
    return device_slots.download(context, result, task->out, element_bytes(task->type));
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
    static harness_backend table = vendor::device_slots;
    table.reduce = table.scan = table.fold = table.saxpy = vendor::run;
    table.supports = vendor::supports;
    table.variants = vendor::variants;
    table.facts = vendor::facts;
    table.prepare = vendor::prepare;
    table.run_to_host = vendor::run_to_host;
    table.features = HARNESS_FEATURE_U8;
    return &table;
}
