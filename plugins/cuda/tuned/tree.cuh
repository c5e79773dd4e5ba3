/* How a tile of columns learns each column's prefix. There are too many columns for a relay, so
 * the tiles along one column form a Fenwick tree, which threads of that column follow.
 *
 * Tiles are numbered along the line. Each publishes one slot: the total of the largest aligned
 * group of 1, 4, 16, ... tiles that ends with it. A prefix is then at most 3 groups of each size.
 * The grouping depends on a tile's number alone, so floating results repeat. */
#ifndef CUDA_TUNED_TREE_CUH
#define CUDA_TUNED_TREE_CUH

#include "slots.cuh"

namespace tuned
{

template <class M>
struct Tree {
    using Partial = typename M::Partial;
    using Slot = typename Slots<M>::Slot;
    static constexpr unsigned digit_bits = 2, last_digit = (1 << digit_bits) - 1;

    Slots<M> slots;  /* from that of tile 0 */
    unsigned stride; /* from one tile's slot to the next */
    unsigned tile;

    /* The fold of the groups of 2^level tiles that come before this tile's, in the next larger one.
     */
    __device__ Partial earlier_groups(unsigned level) const
    {
        const unsigned group = tile >> level, digit = group & last_digit;
        const Slots<M> from = {slots.at + (((group - digit + 1) << level) - 1) * stride,
                               slots.epoch};
        Slot rows[last_digit];
        from.poll(rows, 0, stride << level, digit * (stride << level));
        Partial total = from.value_in(rows[0]);
#pragma unroll
        for (unsigned row = 1; row < last_digit; row++)
            total = M::combine(total, from.value_in(rows[row]));
        return total;
    }

    /* Publishes what later tiles need, given this tile's own total. */
    __device__ void publish(Partial total) const
    {
#pragma unroll 1
        for (unsigned level = 0; (tile >> level & last_digit) == last_digit; level += digit_bits)
            total = M::combine(earlier_groups(level), total);
        slots.publish(tile * stride, total);
    }

    /* How many sizes of group the prefix has. */
    __device__ unsigned sizes() const
    {
        return (32 - __clz(tile) + digit_bits - 1) / digit_bits;
    }

    /* The part of the prefix that is in groups of the sizes numbered `first` up to `end`. Larger
     * groups come earlier in the line. */
    __device__ Partial part_of_prefix(unsigned first, unsigned end) const
    {
        Partial total = M::identity();
#pragma unroll 1
        for (; end > first; end--)
            total = M::combine(total, earlier_groups((end - 1) * digit_bits));
        return total;
    }
};

} // namespace tuned

#endif
