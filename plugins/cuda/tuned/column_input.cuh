/* What the kernels that read columns straight from global memory have in common. */
#ifndef CUDA_TUNED_COLUMN_INPUT_CUH
#define CUDA_TUNED_COLUMN_INPUT_CUH

#include "divisor.cuh"
#include "item_arrays.cuh"
#include "side_by_side.cuh"

namespace tuned
{

template <class M>
struct ColumnInput : ItemArrays<M> {
    uint64_t lines, length;
    Divisor<uint64_t> inner;
    bool reverse;

    static ColumnInput of(const harness_task &task)
    {
        return {ItemArrays<M>::of(task), task.segments, task.length,
                Divisor<uint64_t>::of(task.inner), has_feature(task, HARNESS_FEATURE_REVERSE)};
    }

    /* The index of the item that a line reads after `done` others. */
    __device__ int64_t index(uint64_t line, uint64_t done) const
    {
        const uint64_t row = reverse ? length - 1 - done : done;
        return (inner.quotient(line) * (length - 1) + row) * inner + line;
    }

    /* From the index of one item of a line to that of the next. */
    __device__ int64_t step() const { return reverse ? -inner.value : inner.value; }
};

/* Launches Kernel<M>, or Kernel<Single> if the arrays are not aligned for columns side by side. */
template <template <class> class Kernel, class M, class Single>
cudaError_t launch_direct(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    using Input = typename M::Input;
    if constexpr (!std::is_same_v<M, Single>)
        if (misalignment(task.in, sizeof(Input)) ||
            misalignment(task.out, sizeof(typename M::Element)) ||
            (has_feature(task, HARNESS_FEATURE_SPLIT) && misalignment(task.in_b, sizeof(Input))))
            return launch_direct<Kernel, Single, Single>(plan, task, stream);
    const auto body = Kernel<M>::of(plan, task_for<M>(task));
    return launch(plan, stream, kernel_of<Kernel<M>>, body.blocks(), body.block_threads(), body);
}

/* Plans for both kernels that launch_direct() may choose. */
template <template <class> class Kernel, harness_op Op>
cudaError_t plan_direct(Plan &plan, const harness_task &task)
{
    const auto plan_for = [&](auto monoid) {
        using Body = Kernel<decltype(monoid)>;
        const Body body = Body::of(plan, task_for<decltype(monoid)>(task));
        plan.scratch_bytes = std::max(plan.scratch_bytes, body.scratch_bytes());
        return measure_kernel(plan, kernel_of<Body>, Body::threads);
    };
    return with_column_monoid<Op>(task, [&](auto monoid, auto single) {
        plan.launcher = launch_direct<Kernel, decltype(monoid), decltype(single)>;
        const cudaError_t error = plan_for(single);
        return error ? error : plan_for(monoid);
    });
}

} // namespace tuned

#endif
