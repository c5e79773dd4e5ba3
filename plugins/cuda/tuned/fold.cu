/* The fold kernel, for every type, operator and size. */
#include "fold.cuh"
#include "select.cuh"
#include "tuning.cuh"

namespace tuned
{

cudaError_t plan_fold(Plan &plan, const harness_task &task)
{
    return with_op(task, [&](auto op) {
        return with_flat_monoid<decltype(op)::value>(task, [&](auto monoid) {
            using M = decltype(monoid);
            const uint64_t bytes = task.n * sizeof(typename M::Item);
            return with_tuning<fold_tunings>(
                bytes, [&](auto tuning) { return plan_fold_as<M, decltype(tuning)>(plan); });
        });
    });
}

} // namespace tuned
