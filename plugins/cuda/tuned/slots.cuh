/* How one block hands a partial result to another within a launch.
 *
 * Each 32 bits of the result share a 64-bit word with the launch's epoch. A word is written in one
 * piece, so a reader that sees the epoch has the bits too: no fence is needed, and no clearing
 * between launches. A segmented result keeps its `has_head` in a bit above the epoch. */
#ifndef CUDA_TUNED_SLOTS_CUH
#define CUDA_TUNED_SLOTS_CUH

#include "plan.cuh"
#include "warp.cuh"

namespace tuned
{

template <class M>
struct Slots {
    using Partial = typename M::Partial;
    using Slot = Pack<uint64_t, Words<typename Unsegmented<M>::Partial>::count>;
    static constexpr unsigned epoch_bit = 32, head_bit = 48;

    Slot *at;
    unsigned epoch;

    __device__ Slot tagged(Partial value) const
    {
        const auto bits = same_bits<Words<Partial>>(value);
        Slot slot;
#pragma unroll
        for (unsigned w = 0; w < Slot::count; w++)
            slot.at[w] = uint64_t{epoch} << epoch_bit | bits.at[w];
        if constexpr (is_segmented<M>)
            slot.at[0] |= static_cast<uint64_t>(value.has_head != 0) << head_bit;
        return slot;
    }

    __device__ void publish(unsigned index, Partial value) const
    {
        ptx::store_relaxed(at[index].at, tagged(value).at);
    }

    __device__ bool is_published(const Slot &slot) const
    {
        constexpr unsigned epoch_mask = is_segmented<M> ? UINT16_MAX : UINT32_MAX;
        bool published = true;
        for (uint64_t word : slot.at)
            published &= (static_cast<unsigned>(word >> epoch_bit) & epoch_mask) == epoch;
        return published;
    }

    static __device__ Partial value_in(const Slot &slot)
    {
        Words<Partial> bits = {};
#pragma unroll
        for (unsigned w = 0; w < Slot::count; w++)
            bits.at[w] = static_cast<unsigned>(slot.at[w]);
        Partial value = same_bits<Partial>(bits);
        if constexpr (is_segmented<M>)
            value.has_head = slot.at[0] >> head_bit;
        return value;
    }

    /* Each of `count` blocks calls this, with all its threads, and one of them gets true. The slot
     * counts them under the epoch, so it too needs no clearing. */
    __device__ bool arrives_last(unsigned index, unsigned count) const
    {
        bool last = false;
        if (threadIdx.x == 0) {
            auto *counter = reinterpret_cast<unsigned long long *>(at[index].at);
            atomicMax(counter, uint64_t{epoch} << epoch_bit);
            last = static_cast<unsigned>(atomicAdd(counter, 1)) + 1 == count;
        }
        return __syncthreads_or(last);
    }

    /* Looks once, and sets `value` only if the slot has been published. */
    __device__ bool read(unsigned index, Partial &value) const
    {
        Slot slot;
        ptx::load_relaxed(slot.at, at[index].at);
        if (is_published(slot))
            value = value_in(slot);
        return is_published(slot);
    }

    /* A thread waits for up to Fan slots, `stride` apart from `first` and before `end`. The other
     * rows get the identity. Polling takes bandwidth from the data, so no slot is read again once
     * it has been seen. */
    template <unsigned Fan>
    __device__ void poll(Slot (&rows)[Fan], unsigned first, unsigned stride, unsigned end) const
    {
        bool seen[Fan], all_seen;
#pragma unroll
        for (unsigned row = 0; row < Fan; row++) {
            rows[row] = tagged(M::identity());
            seen[row] = first + row * stride >= end;
        }
        do {
#pragma unroll
            for (unsigned row = 0; row < Fan; row++)
                if (!seen[row])
                    ptx::load_relaxed(rows[row].at, at[first + row * stride].at);
            all_seen = true;
#pragma unroll
            for (unsigned row = 0; row < Fan; row++)
                all_seen &= seen[row] = is_published(rows[row]);
        } while (!all_seen);
    }

    /* A warp waits for up to 32 * Fan slots, from `first` to `end`, and lane 0 gets their fold. */
    template <unsigned Fan>
    __device__ Partial await(unsigned first, unsigned end) const
    {
        Slot rows[Fan];
        poll(rows, first + lane_index(), warp_lanes, end);
        __syncwarp();
        return fold_rows<M, Fan>([&](unsigned row) { return value_in(rows[row]); });
    }

    /* A block waits for the first `count` slots. Its warps take adjacent shares, in order, and each
     * lane 0 gets the fold of its warp's. */
    template <unsigned Warps, unsigned Fan>
    __device__ Partial await_share(unsigned count) const
    {
        constexpr unsigned batch = Fan * warp_lanes;
        const unsigned share = divide_up(count, Warps * batch) * batch;
        const unsigned end = min(count, (warp_index() + 1) * share);
        Partial total = M::identity();
#pragma unroll 1
        for (unsigned first = warp_index() * share; first < end; first += batch)
            total = M::combine(total, await<Fan>(first, end));
        return total;
    }
};

template <class M>
Slots<M> slots_of(const Plan &plan)
{
    return {static_cast<typename Slots<M>::Slot *>(plan.scratch), plan.epoch};
}

} // namespace tuned

#endif
