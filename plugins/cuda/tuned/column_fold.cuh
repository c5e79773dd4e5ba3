/* Fold of columns by a thread for each line, straight from global memory.
 *
 * Neighbouring threads take neighbouring columns, at any alignment. Where the lines are too few to
 * fill the card, each is cut into parts, whose totals are joined through a tree. */
#ifndef CUDA_TUNED_COLUMN_FOLD_CUH
#define CUDA_TUNED_COLUMN_FOLD_CUH

#include "block.cuh"
#include "tree.cuh"

namespace tuned
{

template <class M>
struct ColumnFold {
    using Input = typename M::Input;
    using Item = typename M::Item;
    using Partial = typename M::Partial;
    static constexpr bool has_pairs = sizeof(Item) > sizeof(Input);
    /* How many rows a thread has in flight. */
    static constexpr unsigned batch =
        std::min<unsigned>(column_batch_bytes / sizeof(Item), has_pairs ? 16 : 32);

    const Input *in, *in_b; /* item i is at in[i * stride], and its b at in_b[i * stride] */
    typename M::Element *out;
    uint64_t lines, length, inner, part_rows;
    unsigned stride, parts, blocks_per_part;
    Slots<M> slots; /* one for each line in each part */
    Partial init;
    bool reverse;

    /* The fold of `count` items, from 1 to `batch`. Moves `index` past them. Loads past the last
     * item repeat it, which keeps them free of branches. */
    __device__ Partial fold_batch(int64_t &index, int64_t step, unsigned count) const
    {
        Item items[batch];
#pragma unroll
        for (unsigned k = 0; k < batch; k++) {
            if constexpr (has_pairs)
                items[k] = {in[index], in_b[index]};
            else
                items[k] = in[index];
            index += k + 1 < count ? step : 0;
        }
        index += step;
        Partial total = M::identity();
#pragma unroll
        for (unsigned k = 0; k < batch; k++)
            if (k < count)
                total = M::combine(total, M::lift(items[k]));
        return total;
    }

    __device__ Partial fold_part(int64_t first, int64_t step, uint64_t rows) const
    {
        int64_t index = first * stride;
        Partial total = M::identity();
#pragma unroll 1
        for (; rows >= batch; rows -= batch)
            total = M::combine(total, fold_batch(index, step * stride, batch));
        if (rows > 0)
            total = M::combine(total, fold_batch(index, step * stride, rows));
        return total;
    }

    __device__ void operator()() const
    {
        const unsigned part = blockIdx.x / blocks_per_part;
        const uint64_t line = uint64_t{blockIdx.x % blocks_per_part} * tile_threads + threadIdx.x;
        if (line >= lines)
            return;
        const uint64_t done = part * part_rows, row = reverse ? length - 1 - done : done;
        const int64_t first = (line / inner * length + row) * inner + line % inner;
        const int64_t step = reverse ? -inner : inner;

        if (part + 1 < parts)
            ptx::prefetch(slots.at + part * lines + line);
        const Partial total = fold_part(first, step, min(length - done, part_rows));
        const Tree<M> tree = {{slots.at + line, slots.epoch}, static_cast<unsigned>(lines), part};
        if (part + 1 < parts)
            return tree.publish(total);
        const Partial earlier = M::combine(init, tree.part_of_prefix(0, tree.sizes()));
        out[line] = M::result(M::combine(earlier, total));
    }

    /* Parts wait for each other, so there are no more than the card holds at once. */
    void cut(const Plan &plan, const harness_task &task)
    {
        blocks_per_part = divide_up(task.segments, tile_threads);
        const unsigned most_parts = std::max(plan.most_blocks / blocks_per_part, 1u);
        part_rows =
            std::max<uint64_t>(divide_up(task.length, most_parts * batch), column_least_batches) *
            batch;
        parts = divide_up(task.length, part_rows);
    }
};

template <class M>
cudaError_t launch_column_fold(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    using Input = typename M::Input;
    const bool split = has_feature(task, HARNESS_FEATURE_SPLIT);
    ColumnFold<M> fold;
    fold.cut(plan, task);
    fold.in = static_cast<const Input *>(task.in);
    fold.in_b = split ? static_cast<const Input *>(task.in_b) : fold.in + 1;
    fold.stride = fold.has_pairs && !split ? 2 : 1;
    fold.out = static_cast<typename M::Element *>(task.out);
    fold.lines = task.segments;
    fold.length = task.length;
    fold.inner = task.inner;
    fold.slots = slots_of<M>(plan);
    fold.init = M::start(task.init);
    fold.reverse = has_feature(task, HARNESS_FEATURE_REVERSE);
    return launch(plan, stream, tile_kernel<ColumnFold<M>>, fold.parts * fold.blocks_per_part,
                  tile_threads, fold, fold.parts > 1);
}

template <class M>
cudaError_t plan_column_fold(Plan &plan, const harness_task &task)
{
    const cudaError_t error = measure_kernel(plan, tile_kernel<ColumnFold<M>>, tile_threads);
    ColumnFold<M> fold;
    fold.cut(plan, task);
    plan.scratch_bytes = (fold.parts - 1) * task.segments * sizeof *fold.slots.at;
    plan.launcher = launch_column_fold<M>;
    return error;
}

} // namespace tuned

#endif
