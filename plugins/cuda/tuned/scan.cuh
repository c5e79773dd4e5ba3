/* Scan of a flat array in one launch, reading the input once.
 *
 * A block holds one tile in shared memory, a chunk for each warp and a run of it for each thread.
 * It folds the tile, learns the fold of all earlier tiles, scans from there and writes out. Blocks
 * wait for each other, so they are launched together, and take turns through the tiles. */
#ifndef CUDA_TUNED_SCAN_CUH
#define CUDA_TUNED_SCAN_CUH

#include "block.cuh"
#include "lookback.cuh"
#include "plan.cuh"
#include "relay.cuh"
#include "select.cuh"
#include "staging.cuh"
#include "tuning.cuh"

#include <algorithm>

namespace tuned
{

template <class M, class Tuning>
struct Scan {
    using Element = typename M::Element;
    using Item = typename M::Item;
    using Partial = typename M::Partial;

    static constexpr unsigned warps = Tuning::threads / warp_lanes;
    static constexpr unsigned chunk_vectors = warp_lanes * Tuning::vectors;
    static constexpr unsigned chunk_items = chunk_vectors * items_per_vector<M>;
    static constexpr unsigned tile_items = warps * chunk_items;
    static constexpr unsigned tile_bytes = tile_items * sizeof(Item);
    static constexpr unsigned item_elements = sizeof(Item) / sizeof(Element);
    static constexpr unsigned blocks_per_sm =
        std::min(1024 / Tuning::threads, sm_shared_bytes / tile_bytes);
    static constexpr bool streams = Tuning::streams && ptx::has_copy_engine;
    static constexpr bool compact = Tuning::fan > 0; /* see staging.cuh */
    using Exchange =
        std::conditional_t<Tuning::fan == 0, Relay<M, Tuning::threads>, Lookback<M, Tuning>>;

    /* Items are numbered from the start of the output's first line, so that tiles are aligned. Only
     * those from `first` to `end` exist. */
    const Item *in;
    Element *out;
    unsigned first;
    uint64_t end;
    bool inclusive;
    Exchange exchange;

    /* Another block will soon want these items. Fetching them now keeps the memory busy while
     * blocks wait for each other. */
    __device__ void prefetch_input(unsigned tile) const
    {
        const uint64_t ahead = uint64_t{tile} * tile_items + scan_prefetch_bytes / sizeof(Item);
        const char *items = reinterpret_cast<const char *>(in + ahead);
        if (end >= scan_least_prefetched_bytes / sizeof(Item) && threadIdx.x == warp_lanes &&
            ahead + tile_items <= end)
            ptx::prefetch_range(items - misalignment(items, line_bytes), tile_bytes);
    }

    /* The fold of `init` and of everything before this thread's run. */
    __device__ Partial prefix_of(unsigned tile, const uint4 *run) const
    {
        Partial total;
        const Partial in_tile = scan_block<M, warps>(fold_vectors<M, Tuning::vectors>(run), total);
        return M::combine(exchange.prefix(tile, total), in_tile);
    }

    /* Leaves the chunk's results at its start. */
    template <bool Inclusive>
    static __device__ void scan_run(uint4 *chunk, Partial running)
    {
        Results<M> results[Tuning::vectors];
        Results<M> *to = reinterpret_cast<Results<M> *>(chunk) + lane_index() * Tuning::vectors;
#pragma unroll
        for (unsigned v = 0; v < Tuning::vectors; v++) {
            results[v] =
                scan_vector<M, Inclusive>(chunk[lane_index() * Tuning::vectors + v], running);
            if constexpr (item_elements == 1)
                to[v] = results[v];
        }
        /* Results that are smaller than their items land on other lanes' runs. */
        if constexpr (item_elements > 1) {
            __syncwarp();
#pragma unroll
            for (unsigned v = 0; v < Tuning::vectors; v++)
                to[v] = results[v];
        }
    }

    /* Fills in what comes before the array. Rotating the chunk would undo that. */
    static __device__ void clear_start(uint4 *chunk, unsigned count)
    {
#pragma unroll 1
        for (unsigned i = lane_index(); i < count; i += warp_lanes)
            reinterpret_cast<Item *>(chunk)[i] = M::neutral();
    }

    __device__ void scan_tile(unsigned tile) const
    {
        /* Copies that straddle lines of shared memory are much slower. */
        __shared__ alignas(line_bytes) uint4 chunks[warps][chunk_vectors];
        uint4 *chunk = chunks[warp_index()];
        if constexpr (streams && item_elements == 1)
            prefetch_input(tile);
        if (threadIdx.x == 0)
            exchange.prefetch(tile);

        /* What lies past the end of the array affects only results that are never written. */
        const uint64_t origin = uint64_t{tile} * tile_items + warp_index() * chunk_items;
        const unsigned from = origin == 0 ? first : 0;
        const unsigned to = origin < end ? min(end - origin, uint64_t{chunk_items}) : 0;
        if constexpr (compact)
            clear_start(chunk, from);
        const Extent extent = {from * item_elements, to * item_elements,
                               chunk_items * item_elements};
        auto *shared = reinterpret_cast<Element *>(chunk);
        const auto *global = reinterpret_cast<const Element *>(in + origin);
        start_stage_in<chunk_items * item_elements, compact>(shared, global, extent);
        finish_stage_in<compact>(shared, global, extent);
        if constexpr (!compact) {
            clear_start(chunk, from);
            __syncwarp();
        }

        const Partial prefix = prefix_of(tile, chunk + lane_index() * Tuning::vectors);
        if (inclusive)
            scan_run<true>(chunk, prefix);
        else
            scan_run<false>(chunk, prefix);
        stage_out<chunk_items, compact, Tuning::streams>(out + origin, shared,
                                                         {from, to, chunk_items});
    }

    __device__ void operator()() const
    {
        const unsigned block = block_number(Exchange::own_blocks ? blocks_per_sm : 1);
        if constexpr (Exchange::own_blocks > 0)
            if (block == 0)
                return exchange();
        if constexpr (streams)
            stagger(block * (tile_bytes / scan_bytes_per_clock));
        for (unsigned tile = block - Exchange::own_blocks;; __syncthreads()) {
            scan_tile(tile);
            tile += gridDim.x - Exchange::own_blocks;
            if (tile >= exchange.tiles)
                return;
        }
    }
};

/* The second bound keeps registers from limiting the blocks on an SM before shared memory does. */
template <class M, class Tuning>
__global__ void __launch_bounds__(Tuning::threads, (Scan<M, Tuning>::blocks_per_sm))
    scan_kernel(const Scan<M, Tuning> scan)
{
    ptx::await_earlier_kernels();
    scan();
}

template <class M, class Tuning>
cudaError_t launch_scan(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    if (task.n == 0)
        return cudaSuccess;
    Scan<M, Tuning> scan;
    scan.first = misalignment(task.out, line_bytes) / sizeof(typename M::Element);
    scan.end = scan.first + task.n;
    scan.in = static_cast<const typename M::Item *>(task.in) - scan.first;
    scan.out = static_cast<typename M::Element *>(task.out) - scan.first;
    scan.inclusive = task.inclusive;

    const unsigned tiles = divide_up(scan.end, scan.tile_items);
    scan.exchange = {slots_of<M>(plan), tiles, M::start(task.init)};
    const unsigned blocks = std::min(tiles + scan.exchange.own_blocks, plan.most_blocks);
    return launch(plan, stream, scan_kernel<M, Tuning>, blocks, Tuning::threads, scan, blocks > 1);
}

template <class M, class Tuning>
cudaError_t plan_scan_as(Plan &plan, const harness_task &task)
{
    const uint64_t tiles = divide_up(task.n + line_bytes, Scan<M, Tuning>::tile_items);
    plan.scratch_bytes =
        tiles * Scan<M, Tuning>::Exchange::slots_per_tile * sizeof(typename Slots<M>::Slot);
    plan.launcher = launch_scan<M, Tuning>;
    return measure_kernel(plan, scan_kernel<M, Tuning>, Tuning::threads);
}

template <harness_op Op>
cudaError_t plan_scan(Plan &plan, const harness_task &task)
{
    return with_flat_monoid<Op>(task, [&](auto monoid) {
        using M = decltype(monoid);
        const uint64_t bytes = task.n * sizeof(typename M::Item);
        return with_tuning<scan_tunings>(
            bytes, [&](auto tuning) { return plan_scan_as<M, decltype(tuning)>(plan, task); });
    });
}

} // namespace tuned

#endif
