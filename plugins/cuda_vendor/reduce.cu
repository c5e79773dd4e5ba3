/* Reduce, and the folds whose operator commutes. */
#include "operations.cuh"

#include <cub/device/device_reduce.cuh>
#include <thrust/reduce.h>

/* thrust::reduce returns its answer on the host. Thrust 3.1 can leave it on the device. */
#define HAS_REDUCE_INTO (THRUST_VERSION >= 300100)

namespace vendor
{

const bool thrust_reduce_synchronises = !HAS_REDUCE_INTO;

/* DeviceReduce::Min and Max start from the largest finite value, which is wrong for infinities. */
harness_status cub_reduce(harness_context *context, const harness_task *task, Storage &storage)
{
    return dispatch_commutative(context, task, [&](auto operation) {
        using Operation = decltype(operation);
        const auto *in = static_cast<const typename Operation::In *>(task->in);
        auto *out = static_cast<typename Operation::Out *>(task->out);
        const cudaError_t error = with_count(task, [&](auto n) {
            return cub::DeviceReduce::Reduce(storage.address, storage.bytes, in, out, n,
                                             typename Operation::Combine{}, Operation::start(task),
                                             stream(context));
        });
        return check(context, error, "cub::DeviceReduce");
    });
}

harness_status thrust_reduce(harness_context *context, const harness_task *task)
{
    return dispatch(context, task, ThrustTypes{}, CommutativeOps{}, [&](auto type, auto op) {
        using T = typename decltype(type)::type;
        constexpr harness_op Op = decltype(op)::value;
        const T *in = static_cast<const T *>(task->in);
        T value = init_of<T, Op>(task);
#if HAS_REDUCE_INTO
        return with_thrust(context, [&](auto policy) {
            thrust::reduce_into(policy, in, in + task->n, static_cast<T *>(task->out), value,
                                Operator<T, Op>{});
        });
#else
        const harness_status status = with_thrust(context, [&](auto policy) {
            value = thrust::reduce(policy, in, in + task->n, value, Operator<T, Op>{});
        });
        return status != HARNESS_OK ? status : store_result(context, task, &value);
#endif
    });
}

} // namespace vendor
