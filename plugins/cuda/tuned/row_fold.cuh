/* Fold of long equal rows straight from global memory, for operators that commute.
 *
 * A block takes one part of one row, and its threads take turns through the vectors. Parts are
 * small, so that the card reads the array in order. The block that ends last joins a row's parts.
 */
#ifndef CUDA_TUNED_ROW_FOLD_CUH
#define CUDA_TUNED_ROW_FOLD_CUH

#include "block.cuh"
#include "divisor.cuh"
#include "select.cuh"
#include "slots.cuh"

namespace tuned
{

template <class M>
struct RowFold {
    using Input = typename M::Input;
    using Partial = typename M::Partial;
    static constexpr unsigned threads = 256, blocks_per_sm = 8, warps = threads / warp_lanes;
    static constexpr unsigned width = items_per_vector<M>;
    static constexpr unsigned batch = 4, step_vectors = batch * threads;

    const Input *in;
    typename M::Element *out;
    uint64_t length;
    Divisor<unsigned> parts;
    unsigned steps; /* of each part */
    Slots<M> slots; /* for each row, one for each part and then a counter */
    Partial init;

    /* A row is a head, a body of whole vectors, and a tail. Part 0 takes the head and the tail. */
    __device__ Partial fold_part(const Input *row, unsigned part) const
    {
        const unsigned head = bytes_to_align(row, vector_bytes) / sizeof(Input);
        const uint64_t vectors = (length - head) / width;
        Input edge = M::neutral();
        if (part == 0 && threadIdx.x < length - vectors * width)
            edge = row[threadIdx.x < head ? threadIdx.x : vectors * width + threadIdx.x];

        const uint64_t first = uint64_t{part} * steps * step_vectors + threadIdx.x;
        const uint4 *from = reinterpret_cast<const uint4 *>(row + head) + first;
        int64_t left = vectors - first;
        Partial total = M::identity();
#pragma unroll 1
        for (unsigned step = 0; step < steps; step++, from += step_vectors, left -= step_vectors) {
            const int present = min(left, int64_t{step_vectors});
            uint4 loaded[batch];
#pragma unroll
            for (int k = 0; k < batch; k++) {
                loaded[k] = neutral_vector<M>();
                if (k * int{threads} < present)
                    loaded[k] = from[k * threads];
            }
            total = M::combine(total, fold_vectors<M, batch>(loaded));
        }
        return M::combine(total, M::lift(edge));
    }

    __device__ void operator()() const
    {
        __shared__ Pack<Partial, warps> of_warp, of_parts;
        const unsigned row = parts.quotient(blockIdx.x), part = parts.remainder(blockIdx.x);
        const Slots<M> own = {slots.at + row * (parts + 1), slots.epoch};
        if (parts > 1 && threadIdx.x == 0)
            ptx::prefetch(own.at + part);
        Partial total = fold_warps<M>(fold_warp<M>(fold_part(in + row * length, part)), of_warp);
        if (parts > 1) {
            if (threadIdx.x == 0)
                own.publish(part, total);
            if (!own.arrives_last(parts, parts))
                return;
            total = fold_warps<M>(own.template await_share<warps, 2>(parts), of_parts);
        }
        if (threadIdx.x == 0)
            out[row] = M::result(M::combine(init, total));
    }

    void cut(const Plan &plan, const harness_task &task)
    {
        length = task.length;
        const uint64_t all_steps = divide_up(length / width, step_vectors);
        const unsigned wanted = row_part_steps(all_steps, task.segments, plan.most_blocks);
        steps =
            divide_up(all_steps, std::min<uint64_t>(divide_up(all_steps, wanted), most_row_parts));
        parts = Divisor<unsigned>::of(divide_up(all_steps, steps));
    }
};

template <class M>
cudaError_t launch_row_fold(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    RowFold<M> fold;
    fold.cut(plan, task);
    fold.in = static_cast<const typename M::Input *>(task.in);
    fold.out = static_cast<typename M::Element *>(task.out);
    fold.slots = slots_of<M>(plan);
    fold.init = M::start(task.init);
    return launch(plan, stream, kernel_of<RowFold<M>>, task.segments * fold.parts, fold.threads,
                  fold);
}

template <harness_op Op>
cudaError_t plan_row_fold(Plan &plan, const harness_task &task)
{
    return with_monoid<Op>(task, [&](auto monoid) {
        using M = decltype(monoid);
        RowFold<M> fold;
        const cudaError_t error = measure_kernel(plan, kernel_of<RowFold<M>>, fold.threads);
        fold.cut(plan, task);
        if (fold.parts > 1)
            plan.scratch_bytes = task.segments * (fold.parts + 1) * sizeof *fold.slots.at;
        plan.launcher = launch_row_fold<M>;
        return error;
    });
}

} // namespace tuned

#endif
