/* Scan of rows and ragged segments, and of a flat array that is reversed, split or widened.
 *
 * It is the flat scan with a reset at each head. Tiles hold equal numbers of items, whatever the
 * lengths of the lines. */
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
    static constexpr unsigned threads = tile_threads, warps = threads / warp_lanes;
    static constexpr unsigned width = vector_bytes / sizeof(Element);
    using WarpChunk = Chunk<M, width>;
    using Results = Words<uint4>;

    Lines lines;
    WarpChunk chunk;
    Element *out;
    Relay<S, threads> relay; /* its `init` is the task's */
    bool inclusive;

    /* Shared memory holds a part for each warp, and then the heads. A part starts with the input.
     * Results replace it, or each a of split pairs, if they have its size, and otherwise follow. */
    unsigned part_bytes, results_offset;
    unsigned blocks_per_sm, stagger_clocks, prefetch_items;

    __host__ __device__ unsigned tile_items() const { return warps * chunk.items(); }

    template <bool Inclusive>
    __device__ void scan_run(const Input *input, const unsigned *heads, Results *results,
                             Partial running) const
    {
        chunk.for_packs(heads, lines.reverse, [&](unsigned at, unsigned flags) {
            const auto bits = chunk.read(input, at, lines.reverse);
            results[at] = reversed_if<Element>(
                lines.reverse, scan_vector<M, Inclusive>(bits, running, flags, relay.init.value));
        });
    }

    /* What lies outside the array affects only results that are never written. */
    __device__ void scan_tile(unsigned tile, unsigned turn) const
    {
        char *part = dynamic_shared() + warp_index() * part_bytes;
        auto *input = reinterpret_cast<Input *>(part);
        auto *results = reinterpret_cast<Results *>(part + results_offset);
        auto *tile_heads = reinterpret_cast<unsigned *>(dynamic_shared() + warps * part_bytes);
        const unsigned *heads = tile_heads + warp_index() * (chunk.items() / word_bits);

        const int64_t origin = int64_t{tile} * tile_items();
        if (threadIdx.x == warp_lanes && prefetch_items > 0)
            chunk.prefetch(lines, origin + prefetch_items, tile_items());
        if (threadIdx.x == 0)
            relay.prefetch(tile);
        const auto span =
            chunk.span(lines, origin + warp_index() * chunk.items(), lines.pad, lines.end());
        chunk.start_load(input, span);
        mark_tile(lines, tile_heads, origin, tile_items(), turn, (gridDim.x - 1) * tile_items());
        finish_stage_in();

        typename S::Partial total;
        const auto own =
            chunk.fold_run(input, heads, lines.reverse, relay.init.value, [](unsigned, Partial) {});
        const auto in_tile = scan_block<S, warps>(own, total);
        const Partial prefix = S::resume(relay.prefix(tile, total).value, in_tile);
        if (inclusive)
            scan_run<true>(input, heads, results, prefix);
        else
            scan_run<false>(input, heads, results, prefix);
        stage_out<any_elements, true>(out + span.index, reinterpret_cast<const Element *>(results),
                                      span.from, span.to, chunk.items());
    }

    __device__ void operator()() const
    {
        const unsigned block = block_number(blocks_per_sm);
        if (block == 0)
            return relay();
        stagger(block * stagger_clocks);
        for (unsigned tile = block - 1, turn = 0; tile < relay.tiles; tile += gridDim.x - 1) {
            scan_tile(tile, turn++);
            __syncthreads();
        }
    }

    /* Sizes the tiles, and returns the bytes of shared memory that a block needs. */
    unsigned lay_out(const Plan &plan, const harness_task &task)
    {
        constexpr unsigned input_bytes = sizeof(typename WarpChunk::Bits);
        const bool replaces =
            input_bytes == sizeof(Results) || has_feature(task, HARNESS_FEATURE_SPLIT);
        const unsigned pack_bytes = input_bytes + (replaces ? 0 : sizeof(Results));
        const TileTuning &tuning = !replaces              ? line_scan_copy_tuning
                                   : WarpChunk::has_pairs ? line_scan_pair_tuning
                                   : sizeof(Input) == 2   ? line_scan_half_tuning
                                                          : line_scan_tuning;
        const uint64_t all_bytes = task.n / width * pack_bytes;
        chunk = WarpChunk::of(task, tuning.tile_bytes(all_bytes, plan.multiprocessors), pack_bytes);
        part_bytes = chunk.packs() * pack_bytes;
        results_offset = replaces ? 0 : chunk.packs() * input_bytes;
        stagger_clocks = tuning.stagger_clocks(warps * chunk.packs() * input_bytes);
        prefetch_items = tuning.prefetched(all_bytes) / sizeof(typename M::Item);
        return warps * part_bytes + tile_items() / CHAR_BIT + sizeof(unsigned);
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
    scan.blocks_per_sm = plan.most_blocks / plan.multiprocessors;
    const unsigned tiles = divide_up(scan.lines.end(), scan.tile_items());
    scan.relay = {slots_of<Segmented<M>>(plan), tiles, {M::start(task.init), true}};
    return launch(plan, stream, tile_kernel<LineScan<M>>, std::min(tiles + 1, plan.most_blocks),
                  tile_threads, scan, true);
}

template <harness_op Op>
cudaError_t plan_line_scan(Plan &plan, const harness_task &task)
{
    return with_monoid<Op>(task, [&](auto monoid) {
        using M = decltype(monoid);
        LineScan<M> scan;
        plan.shared_bytes = scan.lay_out(plan, task);
        plan.scratch_bytes = divide_up(task.n + line_bytes, scan.tile_items()) *
                             scan.relay.slots_per_tile * sizeof *scan.relay.totals.at;
        plan.launcher = launch_line_scan<M>;
        return measure_kernel(plan, tile_kernel<LineScan<M>>, tile_threads);
    });
}

} // namespace tuned

#endif
