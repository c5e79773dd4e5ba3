/* Scan of rows and ragged segments, and of a flat array that is reversed, split or widened.
 *
 * It is the flat scan with a reset at each head. Tiles hold equal numbers of items, whatever the
 * lengths of the lines. Where a tile can hold a row, it holds whole ones, and needs no prefix. */
#ifndef CUDA_TUNED_LINE_SCAN_CUH
#define CUDA_TUNED_LINE_SCAN_CUH

#include "block.cuh"
#include "chunk.cuh"
#include "heads.cuh"
#include "relay.cuh"
#include "select.cuh"

namespace tuned
{

template <class M>
struct LineScan {
    using Input = typename M::Input;
    using Element = typename M::Element;
    using Partial = typename M::Partial;
    using S = Segmented<M>;
    static constexpr unsigned threads = tile_threads, blocks_per_sm = tile_blocks_per_sm,
                              warps = threads / warp_lanes;
    static constexpr unsigned width = vector_bytes / sizeof(Element);
    static constexpr unsigned aligned_items = line_bytes / sizeof(Element);
    using WarpChunk = Chunk<M, width>;
    using Results = Words<uint4>;

    Lines lines;
    WarpChunk chunk;
    Element *out;
    Relay<S, threads> relay; /* its `init` is the task's */
    bool inclusive;
    unsigned row_items; /* of a tile that holds whole rows; otherwise 0 */

    /* Shared memory holds a part for each warp, and then the heads. A part starts with the input.
     * Results that are wider than their items follow it. Others replace it, or each a of split
     * pairs. */
    static constexpr bool widens = sizeof(Element) > sizeof(Input);
    static constexpr unsigned input_bytes = sizeof(typename WarpChunk::Bits),
                              pack_bytes = input_bytes + (widens ? sizeof(Results) : 0);
    unsigned stagger_clocks, prefetch_items;

    __host__ __device__ unsigned tile_items() const { return warps * chunk.items(); }

    __host__ __device__ unsigned part_bytes() const { return chunk.packs() * pack_bytes; }

    /* Interleaved pairs leave their results in every second vector. */
    template <bool Inclusive>
    __device__ void scan_run(const Input *input, const unsigned *heads, Results *results,
                             Partial running) const
    {
        const auto scan_pack = [&](unsigned at, auto bits, unsigned flags, bool reverse) {
            /* Only wide packs gain by a branch around the resets. */
            const Results scanned =
                width > 4 && !flags
                    ? scan_vector<M, Inclusive>(bits, running)
                    : scan_vector<M, Inclusive>(bits, running, flags, relay.init.value);
            results[at * chunk.stride()] = reversed_if<Element>(reverse, scanned);
        };
        chunk.for_packs(input, heads, lines.reverse, scan_pack);
    }

    __device__ void close_gaps(Results *results) const
    {
        __syncwarp();
#pragma unroll 1
        for (unsigned at = lane_index(); at < chunk.packs(); at += warp_lanes) {
            const Results moved = results[2 * at];
            __syncwarp();
            results[at] = moved;
        }
    }

    /* What lies outside the array affects only results that are never written. */
    __device__ void scan_tile(unsigned tile, unsigned turn) const
    {
        char *part = dynamic_shared() + warp_index() * part_bytes();
        auto *input = reinterpret_cast<Input *>(part);
        auto *results =
            reinterpret_cast<Results *>(part + (widens ? chunk.packs() * input_bytes : 0));
        auto *tile_heads = reinterpret_cast<unsigned *>(dynamic_shared() + warps * part_bytes());
        const unsigned *heads = tile_heads + warp_index() * (chunk.items() / word_bits);

        int64_t origin = int64_t{tile} * tile_items(), begin = lines.pad, end = lines.end();
        if (row_items > 0) {
            begin += int64_t{tile} * row_items;
            end = min(begin + row_items, end);
            origin = begin / aligned_items * aligned_items;
        } else if (threadIdx.x == 0) {
            relay.prefetch(tile);
        } else if (threadIdx.x == warp_lanes && prefetch_items > 0) {
            chunk.prefetch(lines, origin + prefetch_items, tile_items());
        }
        const auto span = chunk.span(lines, origin + warp_index() * chunk.items(), begin, end);
        chunk.start_load(input, span);
        mark_tile(lines, tile_heads, origin, tile_items(), turn, (gridDim.x - 1) * tile_items());
        chunk.finish_load(input, span);

        typename S::Partial total;
        const auto own =
            chunk.fold_run(input, heads, lines.reverse, relay.init.value, [](unsigned, Partial) {});
        const auto in_tile = scan_block<S, warps>(own, total);
        const Partial prefix =
            row_items > 0 ? in_tile.value : S::resume(relay.prefix(tile, total).value, in_tile);
        if (inclusive)
            scan_run<true>(input, heads, results, prefix);
        else
            scan_run<false>(input, heads, results, prefix);
        if (chunk.stride() == 2)
            close_gaps(results);
        stage_out<any_elements, false, true>(
            out + span.index, reinterpret_cast<const Element *>(results),
            {span.from, span.to, chunk.items()}, prefetch_items > 0);
    }

    __device__ void operator()() const
    {
        unsigned tile = blockIdx.x, step = gridDim.x;
        if (row_items == 0) {
            const unsigned block = block_number(tile_block_columns);
            if (block == 0)
                return relay();
            stagger(block * stagger_clocks);
            tile = block - 1;
            step--;
        }
        for (unsigned turn = 0; tile < relay.tiles; tile += step) {
            scan_tile(tile, turn++);
            __syncthreads();
        }
    }

    /* Sizes the tiles for whole rows, which may start anywhere in a line of the cache. */
    void hold_whole_rows(const Plan &plan, const harness_task &task)
    {
        const TileTuning &tuning =
            widens || WarpChunk::has_pairs ? whole_rows_large_tuning : whole_rows_tuning;
        const unsigned bytes = tuning.tile_bytes(task.n / width * pack_bytes, plan.multiprocessors);
        const unsigned room =
            threads * width * WarpChunk::longest_run(bytes, pack_bytes) - aligned_items;
        row_items = std::max<unsigned>(room / task.length, 1) * task.length;
        chunk.run = divide_up(row_items + aligned_items - 1, threads * width) | 1;
    }

    /* Sizes the tiles, and returns the bytes of shared memory that a block needs. */
    unsigned lay_out(const Plan &plan, const harness_task &task)
    {
        const TileTuning &tuning = widens                 ? line_scan_widen_tuning
                                   : WarpChunk::has_pairs ? line_scan_pair_tuning
                                                          : line_scan_tuning;
        const uint64_t all_bytes = task.n / width * pack_bytes;
        chunk = WarpChunk::of(
            task,
            WarpChunk::longest_run(tuning.tile_bytes(all_bytes, plan.multiprocessors), pack_bytes));
        row_items = 0;
        if (!has_feature(task, HARNESS_FEATURE_RAGGED) && task.n > 0 &&
            task.length <= whole_row_bytes / pack_bytes * width)
            hold_whole_rows(plan, task);
        stagger_clocks = tuning.stagger_clocks(warps * chunk.packs() * input_bytes);
        prefetch_items =
            row_items > 0 ? 0 : tuning.prefetched(all_bytes) / sizeof(typename M::Item);
        return warps * part_bytes() + tile_items() / CHAR_BIT + sizeof(unsigned);
    }
};

template <class M>
cudaError_t launch_line_scan(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    if (task.n == 0)
        return cudaSuccess;
    LineScan<M> scan;
    scan.lay_out(plan, task);
    scan.lines =
        Lines::of(task, has_feature(task, HARNESS_FEATURE_REVERSE), task.out, sizeof *scan.out);
    scan.out = static_cast<typename M::Element *>(task.out);
    scan.inclusive = task.inclusive;
    const bool relays = scan.row_items == 0;
    const unsigned tiles =
        relays ? divide_up(scan.lines.end(), scan.tile_items()) : divide_up(task.n, scan.row_items);
    scan.relay = {slots_of<Segmented<M>>(plan), tiles, {M::start(task.init), true}};
    return launch(plan, stream, kernel_of<LineScan<M>>,
                  relays ? std::min(tiles + 1, plan.most_blocks) : tiles, tile_threads, scan,
                  relays);
}

template <harness_op Op>
cudaError_t plan_line_scan(Plan &plan, const harness_task &task)
{
    return with_monoid<Op>(task, [&](auto monoid) {
        using M = decltype(monoid);
        LineScan<M> scan;
        plan.shared_bytes = scan.lay_out(plan, task);
        if (scan.row_items == 0)
            plan.scratch_bytes = divide_up(task.n + line_bytes, scan.tile_items()) *
                                 scan.relay.slots_per_tile * sizeof *scan.relay.totals.at;
        plan.launcher = launch_line_scan<M>;
        return measure_kernel(plan, kernel_of<LineScan<M>>, tile_threads);
    });
}

} // namespace tuned

#endif
