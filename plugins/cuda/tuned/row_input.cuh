/* How a block reads and folds its part of one row, straight from global memory.
 *
 * A row is a head, a body of whole vectors, and a tail. The body is cut into steps, each of which
 * is all that a block has in flight, and a part is some adjacent steps. */
#ifndef CUDA_TUNED_ROW_INPUT_CUH
#define CUDA_TUNED_ROW_INPUT_CUH

#include "item_arrays.cuh"
#include "warp.cuh"

namespace tuned
{

/* For operators that commute. A block's threads take turns through the vectors. */
template <class M>
struct RowItems {
    using Input = typename M::Input;
    using Partial = typename M::Partial;
    using Order = M; /* joins results, the one from lower addresses first */
    static constexpr unsigned threads = 256, blocks_per_sm = 8, batch = 4;
    static constexpr unsigned width = items_per_vector<M>, step_vectors = batch * threads;

    const Input *in;
    uint64_t length;

    static RowItems of(const harness_task &task)
    {
        return {static_cast<const Input *>(task.in), task.length};
    }

    /* Each lane 0 gets the fold of its warp's share. Part 0 takes the head and the tail. */
    __device__ Partial fold_part(unsigned number, unsigned part, unsigned, unsigned steps) const
    {
        const Input *row = in + number * length;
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
        return fold_warp<M>(M::combine(total, M::lift(edge)));
    }
};

/* For `affine`. Warps take adjacent shares of a part, and lanes adjacent batches of packs. A pack
 * is two vectors: one of a and one of b, or two of interleaved pairs. `Order` is M, or
 * Backwards<M>. */
template <class InOrder>
struct RowPairs {
    using Order = InOrder;
    using Input = typename Order::Input;
    using Item = typename Order::Item;
    using Partial = typename Order::Partial;
    static constexpr unsigned threads = 128, batch = 2;
    static constexpr unsigned blocks_per_sm = sizeof(Input) < 8 ? 12 : 8; /* or registers spill */
    static constexpr unsigned width = vector_bytes / sizeof(Input), step_vectors = batch * threads;

    ItemArrays<Order> pairs;
    uint64_t length;

    static RowPairs of(const harness_task &task)
    {
        return {ItemArrays<Order>::of(task), task.length};
    }

    /* Whether vectors can hold whole pairs. */
    static bool is_aligned(const harness_task &task)
    {
        return has_feature(task, HARNESS_FEATURE_SPLIT)
                   ? misalignment(task.in, vector_bytes) == misalignment(task.in_b, vector_bytes)
                   : misalignment(task.in, sizeof(Item)) == 0;
    }

    /* Lane 0 gets the fold of `steps` steps from item `first`, or of `packs` if those are less. */
    template <bool Split>
    __device__ Partial fold_packs(uint64_t first, int64_t packs, unsigned steps) const
    {
        constexpr unsigned stride = Split ? 1 : 2, warp_packs = batch * warp_lanes;
        const uint64_t own = (first + lane_index() * batch * width) * stride;
        const auto *low = reinterpret_cast<const uint4 *>(pairs.in + own);
        const auto *high = Split ? reinterpret_cast<const uint4 *>(pairs.in_b + own) : low + 1;
        const unsigned end = min(max(packs, int64_t{0}), int64_t{steps} * warp_packs);
        Partial total = Order::identity();
#pragma unroll 1
        for (unsigned done = 0; done < end; done += warp_packs) {
            const int present = min(end - done, warp_packs) - lane_index() * batch;
            Pack<uint4, 2> loaded[batch];
#pragma unroll
            for (int k = 0; k < batch; k++)
                if (k < present)
                    loaded[k] = {low[k * stride], high[k * stride]};
            Partial of_lane = Order::identity();
#pragma unroll
            for (int k = 0; k < batch; k++) {
                const Partial of_pack =
                    Split ? fold_vector<Order>(interleaved<Order>(loaded[k].at[0], loaded[k].at[1]))
                          : fold_vector<Order>(loaded[k]);
                if (k < present)
                    of_lane = k > 0 ? Order::combine(of_lane, of_pack) : of_pack;
            }
            total = Order::combine(total, fold_warp<Order>(of_lane));
            low += warp_packs * stride;
            high += warp_packs * stride;
        }
        return total;
    }

    /* Each lane 0 gets the fold of its warp's share. The row's first warp also takes the head, and
     * its last the tail. */
    __device__ Partial fold_part(unsigned number, unsigned part, unsigned parts,
                                 unsigned steps) const
    {
        constexpr unsigned warps = threads / warp_lanes;
        const uint64_t row = number * length;
        const unsigned head_bytes = bytes_to_align(pairs.in + row * pairs.stride, vector_bytes);
        const unsigned head = head_bytes / sizeof(Input) >> (pairs.stride - 1);
        const uint64_t packs = (length - head) / width;
        const unsigned warp = part * warps + warp_index();
        const unsigned edge_items = warp == 0                   ? head
                                    : warp == parts * warps - 1 ? (length - head) % width
                                                                : 0;
        Partial edge = Order::identity();
        if (lane_index() < edge_items)
            edge =
                Order::lift(pairs.load(row + (warp == 0 ? 0 : length - edge_items) + lane_index()));

        const uint64_t before = uint64_t{warp} * steps * batch * warp_lanes,
                       first = row + head + before * width;
        const Partial body = pairs.stride == 1 ? fold_packs<true>(first, packs - before, steps)
                                               : fold_packs<false>(first, packs - before, steps);
        if (edge_items == 0)
            return body;
        edge = fold_lanes<Order, width>(edge);
        return warp == 0 ? Order::combine(edge, body) : Order::combine(body, edge);
    }
};

} // namespace tuned

#endif
