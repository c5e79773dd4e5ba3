/* Fold of equal lines that are short enough for a warp to hold whole ones in shared memory: rows,
 * or the columns of small matrices.
 *
 * A long row gets a power of two of lanes, and any other line one. No line crosses a chunk, so
 * warps exchange nothing, and blocks start in the order of the array, which suits the memory. */
#ifndef CUDA_TUNED_SHORT_LINE_FOLD_CUH
#define CUDA_TUNED_SHORT_LINE_FOLD_CUH

#include "block.cuh"
#include "chunk.cuh"
#include "divisor.cuh"
#include "select.cuh"

namespace tuned
{

template <class M>
struct ShortLineFold {
    using Input = typename M::Input;
    using Element = typename M::Element;
    using Partial = typename M::Partial;
    static constexpr unsigned threads = 128, blocks_per_sm = 12, warps = threads / warp_lanes;
    static constexpr unsigned width = vector_bytes / sizeof(Input);
    static constexpr unsigned aligned_items = line_bytes / sizeof(Input);
    using WarpChunk = Chunk<M, width>;
    static constexpr unsigned pack_bytes = sizeof(typename WarpChunk::Bits);

    Lines lines;
    WarpChunk chunk;
    Element *out;
    Divisor<unsigned> inner;
    unsigned length, chunk_lines;
    unsigned lane_bits, run; /* each of a row's 2^lane_bits lanes takes a run of so many packs */
    bool reads_items;        /* one at a time, unless the rows are whole packs */
    bool evicts_input;
    Partial init;

    /* Where the operator commutes, every task runs forwards. */
    __device__ bool reverse() const { return !M::commutes && lines.reverse; }

    /* The chunk's `count` lines start at item `start` of `input`, and their results at `results`.
     */
    struct Held {
        const Input *input;
        unsigned start, count;
        Element *results;
    };

    __device__ void store(const Held &held, int line, Partial total) const
    {
        held.results[reverse() ? -line : line] = M::result(total);
    }

    /* A lane takes a whole line. */
    __device__ void fold_items(const Held &held) const
    {
#pragma unroll 1
        for (unsigned line = lane_index(); line < held.count; line += warp_lanes) {
            const unsigned column = inner.remainder(line);
            const unsigned first = held.start + (line - column) * length + column;
            store(held, line, chunk.fold_items(init, held.input, first, length, inner, reverse()));
        }
    }

    /* The fold of what one pack has of the row that starts at item `from`. */
    template <bool WholePacks>
    __device__ Partial fold_pack(const Held &held, unsigned pack, unsigned from) const
    {
        const auto bits = chunk.read(held.input, chunk.place(pack, reverse()), reverse());
        const unsigned first = pack * width;
        const unsigned chosen = ptx::bits_between(max(from, first) - first, from + length - first);
        /* Only bytes gain by a branch. */
        if (WholePacks || (width > 8 && (~chosen & ((1u << width) - 1)) == 0))
            return fold_vector<M>(bits);
        return fold_chosen<M>(M::identity(), bits, chosen);
    }

    /* Where order is free, a row's lanes take turns through it, which avoids bank conflicts. */
    template <bool WholePacks>
    __device__ void fold_packs(const Held &held) const
    {
        const unsigned lanes = 1 << lane_bits, lane = lane_index() & (lanes - 1);
#pragma unroll 1
        for (unsigned done = 0; done < held.count; done += warp_lanes >> lane_bits) {
            const unsigned row = done + (lane_index() >> lane_bits),
                           from = held.start + row * length;
            unsigned pack = from / width + (M::commutes ? lane : lane * run);
            const unsigned row_end = (from + length + width - 1) / width,
                           end = M::commutes ? row_end : min(pack + run, row_end);
            Partial total = M::identity();
#pragma unroll 1
            for (; pack < end; pack += M::commutes ? lanes : 1)
                total = M::combine(total, fold_pack<WholePacks>(held, pack, from));
            total = fold_lanes<M>(total, lanes);
            if (lane == 0 && row < held.count)
                store(held, row, M::combine(init, total));
        }
    }

    __device__ void operator()() const
    {
        const uint64_t first = uint64_t{blockIdx.x * warps + warp_index()} * chunk_lines;
        if (first >= lines.count)
            return;
        const unsigned count = min(lines.count - first, uint64_t{chunk_lines});
        const uint64_t begin = lines.pad + first * length;
        const unsigned start = begin % aligned_items;
        const auto span =
            chunk.span(lines, begin - start, start, start + count * length, reverse());
        auto *input =
            reinterpret_cast<Input *>(dynamic_shared() + warp_index() * chunk.packs() * pack_bytes);
        chunk.start_load(input, span, evicts_input);
        chunk.finish_load(input, span);

        const Held held = {input, start, count,
                           out + (reverse() ? lines.count - 1 - first : first)};
        if (inner == 1 && (start | length) % width == 0)
            fold_packs<true>(held);
        else if (reads_items)
            fold_items(held);
        else
            fold_packs<false>(held);
    }

    /* Sizes the chunks, and returns the bytes of shared memory that a block needs. */
    unsigned lay_out(const Plan &plan, const harness_task &task)
    {
        length = task.length;
        inner = Divisor<unsigned>::of(task.inner);
        const unsigned line_size = length * sizeof(typename M::Item);
        const unsigned chunk_bytes =
            short_line_fold_tuning.tile_bytes(task.segments * line_size, plan.multiprocessors) /
            warps;

        /* Rows of whole cache lines would all start on one bank. */
        lane_bits = inner == 1 && line_size % line_bytes == 0;
        while (inner == 1 && (warp_lanes >> lane_bits) > std::max(chunk_bytes / line_size, 1u))
            lane_bits++;
        const unsigned unit = inner == 1 ? warp_lanes >> lane_bits : inner;
        chunk_lines = std::max(chunk_bytes / (unit * line_size), 1u) * unit;
        reads_items = inner > 1 || (lane_bits == 0 && length <= 4 * width);
        run = divide_up(divide_up(length + width - 1, width), 1 << lane_bits) | 1;
        chunk = WarpChunk::of(
            task, divide_up(chunk_lines * length + aligned_items - 1, warp_lanes * width));
        return warps * chunk.packs() * pack_bytes;
    }
};

template <class M>
cudaError_t launch_short_line_fold(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    ShortLineFold<M> fold;
    fold.lay_out(plan, task);
    fold.lines = fold.chunk.lines_to_fold(task);
    fold.evicts_input = fold_evicts_input<M>(task);
    fold.out = static_cast<typename M::Element *>(task.out);
    fold.init = M::start(task.init);
    return launch(plan, stream, kernel_of<ShortLineFold<M>>,
                  divide_up(task.segments, fold.warps * fold.chunk_lines), fold.threads, fold);
}

template <harness_op Op>
cudaError_t plan_short_line_fold(Plan &plan, const harness_task &task)
{
    return with_monoid<Op>(task, [&](auto monoid) {
        using M = decltype(monoid);
        ShortLineFold<M> fold;
        plan.shared_bytes = fold.lay_out(plan, task);
        plan.launcher = launch_short_line_fold<M>;
        return measure_kernel(plan, kernel_of<ShortLineFold<M>>, fold.threads);
    });
}

} // namespace tuned

#endif
