/* How a tile of a long scan learns its prefix: one block does nothing but scan the tiles' totals.
 * Each tile then polls a single slot, which leaves the memory to the data.
 *
 * The grouping depends on a tile's number alone, never on which blocks were quick, so floating
 * results repeat. */
#ifndef CUDA_TUNED_RELAY_CUH
#define CUDA_TUNED_RELAY_CUH

#include "slots.cuh"

namespace tuned
{

template <class M, unsigned Threads>
struct Relay {
    using Partial = typename M::Partial;
    static constexpr unsigned warps = Threads / warp_lanes;
    static constexpr unsigned own_blocks = 1, slots_per_tile = 2;

    Slots<M> totals; /* one for each tile, and then the fold up to the end of each */
    unsigned tiles;
    Partial init;

    __device__ Slots<M> prefixes() const { return {totals.at + tiles, totals.epoch}; }

    /* One thread calls this early, so that the tile's slots are cached when they are needed. */
    __device__ void prefetch(unsigned tile) const
    {
        ptx::prefetch(totals.at + tile);
        ptx::prefetch(prefixes().at + tile);
    }

    /* One thread calls this with the tile's total, and gets the fold of all before it. */
    __device__ Partial exchange(unsigned tile, Partial total) const
    {
        totals.publish(tile, total);
        Partial earlier = init;
        while (tile > 0 && !prefixes().read(tile - 1, earlier)) {
        }
        return earlier;
    }

    /* The same, for the whole block. */
    __device__ Partial prefix(unsigned tile, Partial total) const
    {
        __shared__ Partial shared;
        if (threadIdx.x == 0)
            shared = exchange(tile, total);
        __syncthreads();
        return shared;
    }

    /* The fold of `init` and all finished rows. Two levels keep the chain of roundings short. */
    struct Carry {
        static constexpr unsigned recent_tiles = 64 * warp_lanes;
        Partial settled, recent;

        __device__ Partial then(Partial later) const
        {
            return M::combine(settled, M::combine(recent, later));
        }

        /* Takes in a row that stops before tile `end`. */
        __device__ Carry past(Partial row, unsigned end) const
        {
            return end % recent_tiles ? Carry{settled, M::combine(recent, row)}
                                      : Carry{then(row), M::identity()};
        }
    };

    /* The relay's own block. Each warp looks at a row of 32 totals, from the first unfinished row
     * on. Every tile before the first missing total then gets its answer. */
    __device__ void operator()() const
    {
        /* Passes use the two sides in turn, so that one barrier is enough. */
        __shared__ Pack<Partial, warps> row_total[2];
        __shared__ Pack<unsigned, warps> row_ready[2];
        Carry carry = {init, M::identity()};
        for (unsigned done = 0, side = 0; done < tiles; side ^= 1) {
            const unsigned answered = done;
            done -= done % warp_lanes;
            const unsigned tile = done + threadIdx.x;
            Partial total = M::identity();
            const unsigned ready = leading_lanes(tile >= tiles || totals.read(tile, total));
            const Partial in_row = scan_lanes<M>(total);
            if (lane_index() == warp_lanes - 1) {
                row_total[side].at[warp_index()] = in_row;
                row_ready[side].at[warp_index()] = ready;
            }
            __syncthreads();
#pragma unroll
            for (unsigned row = 0; row < warps; row++) {
                done += row_ready[side].at[row];
                if (row == warp_index() && tile >= answered && tile < min(done, tiles))
                    prefixes().publish(tile, carry.then(in_row));
                if (row_ready[side].at[row] < warp_lanes)
                    break;
                carry = carry.past(row_total[side].at[row], done);
            }
        }
    }
};

} // namespace tuned

#endif
