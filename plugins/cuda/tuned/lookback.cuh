/* How a tile of a short scan learns its prefix: it folds the totals of all earlier tiles itself.
 * That takes one trip through memory, but the work grows with the square of the tiles. */
#ifndef CUDA_TUNED_LOOKBACK_CUH
#define CUDA_TUNED_LOOKBACK_CUH

#include "slots.cuh"

namespace tuned
{

template <class M, class Tuning>
struct Lookback {
    using Partial = typename M::Partial;
    static constexpr unsigned warps = Tuning::threads / warp_lanes;
    static constexpr unsigned own_blocks = 0, slots_per_tile = 1;

    Slots<M> totals;
    unsigned tiles;
    Partial init;

    /* One thread calls this early, so that the tile's slot is cached when it is needed. */
    __device__ void prefetch(unsigned tile) const
    {
        if (tiles > 1)
            ptx::prefetch(totals.at + tile);
    }

    /* The whole block calls this with the tile's total, and gets the fold of all before it. */
    __device__ Partial prefix(unsigned tile, Partial total) const
    {
        __shared__ Pack<Partial, warps> shared;
        if (threadIdx.x == 0 && tile + 1 < tiles)
            totals.publish(tile, total);
        if (tile == 0)
            return init;
        const Partial share = totals.template await_share<warps, Tuning::fan>(tile);
        if (lane_index() == 0)
            shared.at[warp_index()] = share;
        __syncthreads();

        const Pack<Partial, warps> shares = shared;
        Partial earlier = shares.at[0];
#pragma unroll
        for (unsigned w = 1; w < warps; w++)
            earlier = M::combine(earlier, shares.at[w]);
        return M::combine(init, earlier);
    }
};

} // namespace tuned

#endif
