/* Flat affine scans and folds of interleaved pairs. DeviceReduce reorders its operands, so a fold
 * is a scan that stores only its last output. */
#include "device_scan.cuh"
#include "iterators.cuh"

#include <thrust/iterator/transform_output_iterator.h>

namespace vendor
{
namespace
{

template <class T>
struct Pack {
    __host__ __device__ typename Affine<T>::Value operator()(Step<T> step) const
    {
        return Affine<T>::pack(step.a, step.b);
    }
};

template <class T>
struct Finish {
    __host__ __device__ T operator()(typename Affine<T>::Value prefix) const
    {
        return Affine<T>::finish(prefix);
    }
};

template <class T, class In, class Count>
cudaError_t scan_steps(harness_context *context, const harness_task *task, Storage &storage, In in,
                       Count n)
{
    if (task->primitive != HARNESS_SCAN)
        return device_fold<Affine<T>>(context, task, storage, in, n);
    const auto out =
        thrust::make_transform_output_iterator(static_cast<T *>(task->out), Finish<T>{});
    return device_scan<Affine<T>>(context, task, storage, in, out, n);
}

} // namespace

harness_status cub_affine(harness_context *context, const harness_task *task, Storage &storage)
{
    return dispatch(context, task, WordTypes{}, Ops<HARNESS_AFFINE>{}, [&](auto type, auto) {
        using T = typename decltype(type)::type;
        using Value = typename Affine<T>::Value;
        const bool aligned = reinterpret_cast<uintptr_t>(task->in) % sizeof(Value) == 0;
        const auto *whole = static_cast<const Value *>(task->in);
        const auto halves =
            thrust::make_transform_iterator(static_cast<const Step<T> *>(task->in), Pack<T>{});
        const cudaError_t error =
            aligned && has_narrow_count(task)
                ? scan_steps<T>(context, task, storage, whole, static_cast<int32_t>(task->n))
                : scan_steps<T>(context, task, storage, halves, static_cast<int64_t>(task->n));
        return check(context, error, "cub::DeviceScan");
    });
}

} // namespace vendor
