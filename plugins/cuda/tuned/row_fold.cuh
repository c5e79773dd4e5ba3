/* Fold of long equal rows straight from global memory.
 *
 * A block takes one part of one row. Parts are small, so that the card reads the array in order.
 * The block that ends last joins a row's parts. */
#ifndef CUDA_TUNED_ROW_FOLD_CUH
#define CUDA_TUNED_ROW_FOLD_CUH

#include "block.cuh"
#include "divisor.cuh"
#include "row_input.cuh"
#include "select.cuh"
#include "slots.cuh"

namespace tuned
{

/* `Rows` is from row_input.cuh. */
template <class M, class Rows>
struct RowFold {
    using Partial = typename M::Partial;
    using Order = typename Rows::Order;
    static constexpr unsigned threads = Rows::threads, blocks_per_sm = Rows::blocks_per_sm,
                              warps = threads / warp_lanes;

    Rows rows;
    typename M::Element *out;
    Divisor<unsigned> parts;
    unsigned steps;     /* of each part */
    Slots<Order> slots; /* for each row, one for each part and then a counter */
    Partial init;

    __device__ void operator()() const
    {
        __shared__ Pack<Partial, warps> of_warp, of_parts;
        const unsigned row = parts.quotient(blockIdx.x), part = parts.remainder(blockIdx.x);
        const Slots<Order> own = {slots.at + row * (parts + 1), slots.epoch};
        if (parts > 1 && threadIdx.x == 0)
            ptx::prefetch(own.at + part);
        Partial total = fold_warps<Order>(rows.fold_part(row, part, parts, steps), of_warp);
        if (parts > 1) {
            if (threadIdx.x == 0)
                own.publish(part, total);
            if (!own.arrives_last(parts, parts))
                return;
            total = fold_warps<Order>(own.template await_share<warps, 2>(parts), of_parts);
        }
        if (threadIdx.x == 0)
            out[row] = M::result(M::combine(init, total));
    }

    static RowFold of(const Plan &plan, const harness_task &task)
    {
        const uint64_t all_steps = divide_up(task.length / Rows::width, Rows::step_vectors);
        const unsigned steps =
            divide_up(all_steps, row_parts(all_steps, task.segments,
                                           plan.multiprocessors * blocks_per_sm, !M::commutes));
        return {Rows::of(task),
                static_cast<typename M::Element *>(task.out),
                Divisor<unsigned>::of(divide_up(all_steps, steps)),
                steps,
                slots_of<Order>(plan),
                M::start(task.init)};
    }
};

/* Returns visit(body) for the task's kernel. */
template <class M, class Visit>
cudaError_t with_row_fold(const Plan &plan, const harness_task &task, Visit visit)
{
    if constexpr (M::commutes)
        return visit(RowFold<M, RowItems<M>>::of(plan, task));
    else if (has_feature(task, HARNESS_FEATURE_REVERSE))
        return visit(RowFold<M, RowPairs<Backwards<M>>>::of(plan, task));
    else
        return visit(RowFold<M, RowPairs<M>>::of(plan, task));
}

template <class M>
cudaError_t launch_row_fold(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    if constexpr (!M::commutes)
        if (!RowPairs<M>::is_aligned(task))
            return plan.unaligned_launcher(plan, task, stream);
    Plan own = plan;
    own.shared_bytes = 0; /* only the other launcher needs any */
    return with_row_fold<M>(plan, task, [&](auto fold) {
        return launch(own, stream, kernel_of<decltype(fold)>, task.segments * fold.parts,
                      fold.threads, fold);
    });
}

/* Pairs that vectors cannot hold whole are left to the fold of lines, so that is planned too. */
template <harness_op Op>
cudaError_t plan_row_fold(Plan &plan, const harness_task &task)
{
    return with_monoid<Op>(task, [&](auto monoid) {
        using M = decltype(monoid);
        return with_row_fold<M>(plan, task, [&](auto fold) {
            cudaError_t error = measure_kernel(plan, kernel_of<decltype(fold)>, fold.threads);
            if constexpr (!M::commutes)
                error = error ? error : plan_line_fold<Op>(plan, task);
            plan.unaligned_launcher = plan.launcher;
            plan.launcher = launch_row_fold<M>;
            const uint64_t slots = fold.parts > 1 ? task.segments * (fold.parts + 1) : 0;
            plan.scratch_bytes = std::max(plan.scratch_bytes, slots * sizeof *fold.slots.at);
            return error;
        });
    });
}

} // namespace tuned

#endif
