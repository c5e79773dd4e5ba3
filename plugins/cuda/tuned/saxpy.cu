/* The saxpy kernel, for every type and size. */
#include "saxpy.cuh"
#include "select.cuh"
#include "tuning.cuh"

namespace tuned
{

cudaError_t plan_saxpy(Plan &plan, const harness_task &task)
{
    return with_type(task, FloatTypes{}, [&](auto type) {
        using T = typename decltype(type)::type;
        return with_tuning<saxpy_tunings>(task.n * sizeof(T), [&](auto tuning) {
            return plan_saxpy_as<T, decltype(tuning)>(plan);
        });
    });
}

} // namespace tuned
