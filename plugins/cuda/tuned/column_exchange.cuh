/* How a thread in a tile of columns learns the fold of its line before its own run: from the runs
 * above it in the tile, and from the tiles above that. */
#ifndef CUDA_TUNED_COLUMN_EXCHANGE_CUH
#define CUDA_TUNED_COLUMN_EXCHANGE_CUH

#include "column_tiles.cuh"
#include "relay.cuh"
#include "tree.cuh"

namespace tuned
{

template <class M>
struct ColumnExchange {
    using Partial = typename M::Partial;
    using S = Segmented<M>;
    using ColumnRelay = Relay<S, tile_threads>;

    const ColumnTiles &tiles;
    Slots<M> slots; /* for a tree, one for each column of each band but the last */
    Partial init;

    static uint64_t scratch_bytes(const ColumnTiles &tiles)
    {
        if (tiles.holds_lines)
            return 0;
        if (tiles.relays > 0)
            return uint64_t{tiles.relays} * tiles.bands * ColumnRelay::slots_per_tile *
                   sizeof(typename Slots<S>::Slot);
        return uint64_t{tiles.count() - tiles.strips} * tiles.strip_columns * sizeof *slots.at;
    }

    /* One for each thread of the block. */
    static __device__ typename S::Partial *shared()
    {
        __shared__ typename S::Partial of_thread[tile_threads];
        return of_thread;
    }

    __device__ ColumnRelay relay_of(unsigned column) const
    {
        auto *first = reinterpret_cast<typename Slots<S>::Slot *>(slots.at);
        return {{first + uint64_t{column} * tiles.bands * ColumnRelay::slots_per_tile, slots.epoch},
                tiles.bands,
                {init, true}};
    }

    /* The tree of the line that has had `line_rows` rows before the tile. */
    __device__ Tree<M> tree_of(const ColumnTile &tile, unsigned column, uint64_t line_rows) const
    {
        const unsigned band_slots = tiles.strips * tiles.strip_columns,
                       earlier = tiles.bands_holding(line_rows);
        const uint64_t first =
            uint64_t{tile.band - earlier} * band_slots + tile.strip * tiles.strip_columns + column;
        return {{slots.at + first, slots.epoch}, band_slots, earlier};
    }

    /* The whole block calls this early, so that the tile's slots are cached when they are needed.
     */
    __device__ void prefetch(unsigned tile) const
    {
        if (tiles.holds_lines || threadIdx.x >= tiles.strip_columns)
            return;
        if (tiles.relays > 0)
            relay_of(threadIdx.x).prefetch(tile);
        else if (tile + tiles.strips < tiles.count())
            ptx::prefetch(slots.at + uint64_t{tile} * tiles.strip_columns + threadIdx.x);
    }

    /* Each thread gets the fold of the runs of its column up to its own, and in `before` of those
     * before its own. */
    __device__ typename S::Partial scan_runs(typename S::Partial own,
                                             typename S::Partial &before) const
    {
        before = S::identity();
#pragma unroll 1
        for (unsigned distance = tiles.strip_columns; distance < tiles.groups * tiles.strip_columns;
             distance *= 2) {
            shared()[threadIdx.x] = own;
            __syncthreads();
            if (threadIdx.x >= distance) {
                const typename S::Partial earlier = shared()[threadIdx.x - distance];
                own = S::combine(earlier, own);
                before = S::combine(earlier, before);
            }
            __syncthreads();
        }
        return own;
    }

    /* The fold of a column's line before the tile. Its threads divide the polling, whose trips then
     * overlap. */
    __device__ Partial tree_prefix(const Tree<M> &tree, unsigned group, unsigned column,
                                   bool exists) const
    {
        const unsigned sizes = tree.sizes(), helpers = min(tiles.groups, sizes);
        if (group < helpers && exists)
            shared()[threadIdx.x].value =
                tree.part_of_prefix(group, group + 1 < helpers ? group + 1 : sizes);
        __syncthreads();
        Partial carry = shared()[column].value;
#pragma unroll 1
        for (unsigned helper = 1; helper < helpers; helper++)
            carry = M::combine(shared()[helper * tiles.strip_columns + column].value, carry);
        return carry;
    }

    /* The whole block calls this. Each thread passes the fold of its run, and if the tile
     * `has_results`, gets that of its line before the run. */
    __device__ Partial prefix(const ColumnTile &tile, uint64_t line_rows, typename S::Partial own,
                              bool has_results) const
    {
        const unsigned group = tiles.strip_columns.quotient(threadIdx.x),
                       column = tiles.strip_columns.remainder(threadIdx.x);
        const bool exists = column < tile.columns, is_last = exists && group == tiles.groups - 1;
        typename S::Partial before;
        const typename S::Partial through = scan_runs(own, before);
        if (tiles.holds_lines)
            return S::resume(init, before);
        if (tiles.relays > 0) {
            if (is_last)
                shared()[column] = relay_of(column).exchange(tile.band, through);
            __syncthreads();
            return S::resume(shared()[column].value, before);
        }

        const bool publishes = is_last && tile.band + 1 < tiles.bands;
        if (!publishes && !has_results)
            return init;
        const Tree<M> tree = tree_of(tile, column, line_rows);
        /* A line that starts in this tile has it as its tile 0. */
        if (publishes && (through.has_head || tree.tile == 0))
            tree.slots.publish(tree.tile * tree.stride, S::resume(init, through));
        else if (publishes)
            tree.publish(through.value);
        return S::resume(
            has_results && tree.tile > 0 ? tree_prefix(tree, group, column, exists) : init, before);
    }
};

} // namespace tuned

#endif
