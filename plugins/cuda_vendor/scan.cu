/* Scans of sum, min and max. Thrust calls CUB, and in one file they share the compiled kernels. */
#include "device_scan.cuh"

#include <thrust/scan.h>

namespace vendor
{

harness_status cub_scan(harness_context *context, const harness_task *task, Storage &storage)
{
    return dispatch_commutative(context, task, [&](auto operation) {
        using Operation = decltype(operation);
        const auto *in = static_cast<const typename Operation::In *>(task->in);
        auto *out = static_cast<typename Operation::Out *>(task->out);
        const cudaError_t error = with_count(task, [&](auto n) {
            return device_scan<Operation>(context, task, storage, in, out, n);
        });
        return check(context, error, "cub::DeviceScan");
    });
}

harness_status thrust_scan(harness_context *context, const harness_task *task)
{
    return dispatch(context, task, ThrustTypes{}, CommutativeOps{}, [&](auto type, auto op) {
        using T = typename decltype(type)::type;
        constexpr harness_op Op = decltype(op)::value;
        const T *in = static_cast<const T *>(task->in);
        T *out = static_cast<T *>(task->out);
        const T init = init_of<T, Op>(task);
        return with_thrust(context, [&](auto policy) {
            if (task->inclusive)
                thrust::inclusive_scan(policy, in, in + task->n, out, init, Operator<T, Op>{});
            else
                thrust::exclusive_scan(policy, in, in + task->n, out, init, Operator<T, Op>{});
        });
    });
}

} // namespace vendor
