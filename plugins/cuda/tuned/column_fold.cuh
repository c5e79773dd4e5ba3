/* Fold of columns, straight from global memory.
 *
 * Neighbouring threads take the neighbouring lines of a strip, at any alignment. A line is shared
 * by several threads of a block, one from each group. Where that does not fill the card, lines are
 * also cut into parts of one block, and the block that ends last joins them. */
#ifndef CUDA_TUNED_COLUMN_FOLD_CUH
#define CUDA_TUNED_COLUMN_FOLD_CUH

#include "block.cuh"
#include "column_input.cuh"
#include "slots.cuh"

#include <numeric>

namespace tuned
{

template <class M>
struct ColumnFold {
    using Item = typename M::Item;
    using Partial = typename M::Partial;
    using Slot = typename Slots<M>::Slot;
    static constexpr unsigned threads = 512, blocks_per_sm = 2;
    /* How many rows, and how many slots, a thread has in flight. */
    static constexpr unsigned batch =
        std::min<unsigned>(column_batch_bytes / sizeof(Item), ColumnInput<M>::has_pairs ? 16 : 32);
    static constexpr unsigned fan = 12 / Slot::count;

    ColumnInput<M> input;
    typename M::Element *out;
    Slots<M> slots; /* one for each line in each part, and then a counter for each strip */
    Partial init;
    uint64_t run; /* the most rows that one thread takes */
    unsigned strip_lines, groups, strips_per_block, blocks_per_part, parts;

    /* The fold of `count` items, from 1 to `batch`. Moves `index` past them. Loads past the last
     * item repeat it, which keeps them free of branches. */
    __device__ Partial fold_batch(int64_t &index, int64_t step, unsigned count) const
    {
        Item items[batch];
#pragma unroll
        for (unsigned k = 0; k < batch; k++) {
            items[k] = input.load(index);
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

    /* The fold of the share of the line's thread number `own`. Where order is free, those threads
     * take turns through the line, which suits the memory best. */
    __device__ Partial fold_run(uint64_t line, unsigned own) const
    {
        const unsigned row_step = M::commutes ? parts * groups : 1;
        const uint64_t done = M::commutes ? own : own * run;
        if (done >= input.length)
            return M::identity();
        uint64_t rows = M::commutes ? run - (done + (run - 1) * row_step >= input.length)
                                    : min(run, input.length - done);
        int64_t index = input.index(line, done);
        const int64_t step = input.step() * row_step;
        Partial total = M::identity();
#pragma unroll 1
        for (; rows >= batch; rows -= batch)
            total = M::combine(total, fold_batch(index, step, batch));
        if (rows > 0)
            total = M::combine(total, fold_batch(index, step, rows));
        return total;
    }

    /* The whole block calls this. Group 0 gets the fold of all groups. */
    __device__ Partial fold_groups(Partial own, unsigned group) const
    {
        __shared__ Partial of_thread[threads];
#pragma unroll 1
        for (unsigned distance = 1; distance < groups; distance *= 2) {
            const unsigned place = group & (2 * distance - 1);
            if (place == distance)
                of_thread[threadIdx.x] = own;
            __syncthreads();
            if (place == 0 && group + distance < groups)
                own = M::combine(own, of_thread[threadIdx.x + distance * strip_lines]);
        }
        return own;
    }

    /* The groups take adjacent shares of a line's parts. */
    __device__ Partial fold_parts(unsigned line, unsigned group) const
    {
        const unsigned share = (parts + groups - 1) / groups, end = min(parts, (group + 1) * share);
        Partial total = M::identity();
#pragma unroll 1
        for (unsigned part = group * share; part < end; part += fan) {
            Slot found[fan];
            slots.poll(found, part * input.lines + line, input.lines, end * input.lines);
#pragma unroll
            for (const Slot &slot : found)
                total = M::combine(total, slots.value_in(slot));
        }
        return total;
    }

    __device__ void operator()() const
    {
        const unsigned part = blockIdx.x / blocks_per_part, block = blockIdx.x % blocks_per_part;
        const unsigned group = threadIdx.x / strip_lines % groups;
        const uint64_t strip =
            uint64_t{block} * strips_per_block + threadIdx.x / (strip_lines * groups);
        const uint64_t line = strip * strip_lines + threadIdx.x % strip_lines;
        const bool exists = line < input.lines, leads = exists && group == 0;

        if (leads && parts > 1)
            ptx::prefetch(slots.at + part * input.lines + line);
        Partial total =
            fold_groups(exists ? fold_run(line, part * groups + group) : M::identity(), group);
        if (parts > 1) {
            if (leads)
                slots.publish(part * input.lines + line, total);
            if (!slots.arrives_last(parts * input.lines + block, parts))
                return;
            total = fold_groups(exists ? fold_parts(line, group) : M::identity(), group);
        }
        if (leads)
            out[line] = M::result(M::combine(init, total));
    }

    /* Lines get as many threads as the card holds at once, while each has whole batches to read. */
    void cut(unsigned multiprocessors)
    {
        constexpr unsigned sm_warps = blocks_per_sm * threads / warp_lanes;
        const uint64_t inner = input.inner, row_bytes = inner * sizeof(typename M::Input);
        strip_lines = std::min<uint64_t>(
            inner, column_fold_strip_lines(row_bytes, input.lines / inner * input.length));
        const uint64_t strips = divide_up(input.lines, strip_lines),
                       batches = divide_up(input.length, batch * column_least_batches),
                       strips_per_sm = divide_up(strips, multiprocessors);
        const unsigned warps =
            sm_warps / std::clamp<uint64_t>(strips_per_sm, blocks_per_sm, sm_warps);
        groups = std::clamp<uint64_t>(warps * warp_lanes / strip_lines, 1, batches);
        /* Where a block reads whole rows, each of its loads should be whole lines of the cache. */
        const unsigned aligned_rows = line_bytes / std::gcd<uint64_t>(row_bytes, line_bytes);
        if (strip_lines == inner && groups > aligned_rows)
            groups -= groups % aligned_rows;
        parts = std::clamp<uint64_t>(multiprocessors * blocks_per_sm / strips, 1,
                                     divide_up(batches, groups));
        strips_per_block = strips_per_sm > sm_warps ? threads / 2 / (groups * strip_lines) : 1;
        blocks_per_part = divide_up(strips, strips_per_block);
        run = divide_up(input.length, uint64_t{parts} * groups);
    }

    static ColumnFold of(const Plan &plan, const harness_task &task)
    {
        ColumnFold fold;
        fold.input = ColumnInput<M>::of(task);
        fold.out = static_cast<typename M::Element *>(task.out);
        fold.slots = slots_of<M>(plan);
        fold.init = M::start(task.init);
        fold.cut(plan.multiprocessors);
        return fold;
    }

    unsigned blocks() const
    {
        return parts * blocks_per_part;
    }
    unsigned block_threads() const
    {
        return strips_per_block * groups * strip_lines;
    }

    uint64_t scratch_bytes() const
    {
        return parts > 1 ? (parts * input.lines + blocks_per_part) * sizeof(Slot) : 0;
    }
};

template <harness_op Op>
cudaError_t plan_column_fold(Plan &plan, const harness_task &task)
{
    return plan_direct<ColumnFold, Op>(plan, task);
}

} // namespace tuned

#endif
