/* Fold of ragged segments, and of any rows that have no quicker kernel.
 *
 * Each warp walks through its own share a chunk at a time. Its lanes first fold equal runs of the
 * chunk, with a reset at each head, and note the fold so far at each pack. Then each line that ends
 * in the chunk gets a lane, which needs only that note and the line's last pack. Lines that cross
 * shares are joined at the end, where a block waits only for earlier ones. */
#ifndef CUDA_TUNED_LINE_FOLD_CUH
#define CUDA_TUNED_LINE_FOLD_CUH

#include "block.cuh"
#include "chunk.cuh"
#include "pieces.cuh"
#include "select.cuh"
#include "slots.cuh"

namespace tuned
{

template <class M>
struct LineFold {
    using Input = typename M::Input;
    using Partial = typename M::Partial;
    using S = Segmented<M>;
    static constexpr unsigned threads = tile_threads, blocks_per_sm = tile_blocks_per_sm,
                              warps = threads / warp_lanes;
    static constexpr unsigned width = vector_bytes / sizeof(Input);
    static constexpr unsigned aligned_items = line_bytes / sizeof(Input);
    using WarpChunk = Chunk<M, width>;
    using Bits = typename WarpChunk::Bits;

    Lines lines;
    WarpChunk chunk;
    typename M::Element *out;
    int64_t share_work;
    Slots<M> slots;
    Partial init;
    bool evicts_input;
    unsigned part_bytes;  /* of shared memory, for each warp */
    unsigned run_inverse; /* 2^16 / chunk.run, rounded up, to divide by */

    /* A warp's shared memory. */
    struct Part {
        Input *input;
        Partial *before_pack; /* the fold since the last head, or since the run's start */
        unsigned *heads;
        int16_t *bounds;
    };

    /* What a warp leaves for joining: its pieces of its first and last lines. */
    struct Ends {
        Partial first, last;
        uint64_t first_line;
        bool finishes_first;
    };

    /* Where the operator commutes, every task runs forwards. */
    __device__ bool reverse() const { return !M::commutes && lines.reverse; }

    __device__ Part own_part() const
    {
        auto *input = reinterpret_cast<Bits *>(dynamic_shared() + warp_index() * part_bytes);
        auto *before_pack = reinterpret_cast<Partial *>(input + chunk.packs());
        auto *heads = reinterpret_cast<unsigned *>(before_pack + chunk.packs());
        return {reinterpret_cast<Input *>(input), before_pack, heads,
                reinterpret_cast<int16_t *>(heads + chunk.items() / word_bits)};
    }

    __device__ void store(uint64_t line, Partial total) const
    {
        out[reverse() ? lines.count - 1 - line : line] = M::result(M::combine(init, total));
    }

    /* Each lane gets the fold of its own piece, `start` up to `end`. It passes in the fold so far
     * of the line that runs into its run. */
    __device__ Partial fold_piece(const Part &part, int start, int end, Partial before_run) const
    {
        const unsigned pack = static_cast<unsigned>(max(end - 1, 0)) / width,
                       owner = pack * run_inverse >> 16;
        const unsigned at = chunk.place(pack, reverse());
        const int first = pack * width;
        const Partial before_owner = from_lane(owner, before_run),
                      before_pack = part.before_pack[at];
        Partial total = start < first ? before_pack : M::identity();
        if (start < static_cast<int>(owner * chunk.run * width))
            total = M::combine(before_owner, total);
        return fold_chosen<M>(total, chunk.read(part.input, at, reverse()),
                              ptx::bits_between(max(start - first, 0), end - first));
    }

    /* Every lane gets the fold of a chunk that lies within one line. */
    __device__ Partial fold_whole(const Part &part) const
    {
        Partial total = M::identity();
#pragma unroll 2
        for (unsigned k = 0; k < chunk.run; k++) {
            const unsigned at = chunk.place(lane_index() * chunk.run + k, reverse());
            total = M::combine(total, fold_vector<M>(chunk.read(part.input, at, reverse())));
        }
        return from_lane(0, fold_lanes<M, warp_lanes>(total));
    }

    /* Each lane gets the fold so far of the line that runs into its run. Moves `carry` past the
     * chunk. */
    __device__ Partial fold_runs(const Part &part, Partial &carry) const
    {
        const auto note = [&](unsigned at, Partial so_far) { part.before_pack[at] = so_far; };
        const auto own = chunk.fold_run(part.input, part.heads, reverse(), M::identity(), note);
        const Partial after_run = S::resume(carry, scan_lanes<S>(own));
        const Partial after_neighbour = from_lane_at(-1, after_run);
        const Partial before_run = lane_index() > 0 ? after_neighbour : carry;
        carry = from_lane(warp_lanes - 1, after_run);
        __syncwarp();
        return before_run;
    }

    /* Returns how many pieces ended in the chunk, and moves `carry` past it. */
    __device__ unsigned fold_chunk(const Share &share, uint64_t line, int64_t origin,
                                   unsigned expected, Partial &carry, Ends &ends) const
    {
        const Part part = own_part();
        const auto span = chunk.span(lines, origin, share.begin, share.end);
        chunk.start_load(part.input, span, evicts_input);
        Pieces pieces = Pieces::of(lines, share, line, origin, chunk.items(), part.bounds);
        const unsigned count = pieces.mark(part.heads, expected);
        chunk.finish_load(part.input, span);
        if (count == 0 && pieces.begins_earlier()) {
            carry = M::combine(carry, fold_whole(part));
            return 0;
        }
        const Partial before_run = fold_runs(part, carry);

        /* The share's first and last pieces are left for joining. */
        const unsigned first = line == share.first_line,
                       stored = max(min(count, pieces.last), first) - first;
        pieces.for_each(count, [&](unsigned j, int start, int end) {
            const Partial total = fold_piece(part, start, end, before_run);
            if (j - first < stored)
                store(line + j, total);
            else if (j < count)
                (j == pieces.last ? ends.last : ends.first) = total;
        });
        return count;
    }

    __device__ void fold_share(Ends &ends) const
    {
        const int64_t first_work = (blockIdx.x * warps + warp_index()) * share_work;
        const Share share = Share::find(lines, first_work, share_work);
        if (lane_index() == 0)
            ends = {M::identity(), M::identity(), share.first_line,
                    share.first_line < share.last_line};
        Partial carry = M::identity();
        uint64_t line = share.first_line;
        int64_t origin = share.begin - share.begin % aligned_items;
        unsigned count = min(share.last_line - line, uint64_t{Pieces::batch_bounds});
        do {
            count = fold_chunk(share, line, origin, count, carry, ends);
            line += count;
            origin += chunk.items();
            __syncwarp();
        } while (origin < share.end);
    }

    /* The whole block calls this. Thread 0 gets the fold of what earlier blocks had of `line`. */
    __device__ Partial await_earlier(uint64_t line) const
    {
        __shared__ Pack<Partial, warps> of_warp;
        const uint64_t started =
            line == 0 ? 0 : Share::finish(lines, line - 1) / (warps * share_work);
        const unsigned first = min(started, uint64_t{blockIdx.x});
        const Slots<M> earlier = {slots.at + first, slots.epoch};
        return fold_warps<M>(earlier.template await_share<warps, 2>(blockIdx.x - first), of_warp);
    }

    __device__ void operator()() const
    {
        __shared__ Ends ends[warps];
        if (threadIdx.x == 0)
            ptx::prefetch(slots.at + blockIdx.x);
        fold_share(ends[warp_index()]);
        __syncthreads();

        auto unfinished = S::identity();
        for (const Ends &of_warp : ends)
            unfinished = S::combine(unfinished, {of_warp.last, of_warp.finishes_first});
        if (threadIdx.x == 0)
            slots.publish(blockIdx.x, unfinished.value);
        if (!unfinished.has_head)
            return;
        Partial carry = await_earlier(ends[0].first_line);
        if (threadIdx.x > 0)
            return;
#pragma unroll 1
        for (const Ends &of_warp : ends) {
            if (of_warp.finishes_first)
                store(of_warp.first_line, M::combine(carry, of_warp.first));
            carry = S::resume(carry, {of_warp.last, of_warp.finishes_first});
        }
    }

    /* Sizes the chunks, and returns the bytes of shared memory that a block needs. */
    unsigned lay_out(const Plan &plan, const harness_task &task)
    {
        constexpr unsigned pack_bytes = sizeof(Bits) + sizeof(Partial);
        const uint64_t all_bytes = task.n / width * pack_bytes;
        const TileTuning &tuning =
            task.n < dense_line_items * task.segments ? line_fold_dense_tuning : line_fold_tuning;
        chunk = WarpChunk::of(
            task,
            WarpChunk::longest_run(tuning.tile_bytes(all_bytes, plan.multiprocessors), pack_bytes));
        run_inverse = divide_up(1 << 16, chunk.run);
        const unsigned bytes = chunk.packs() * pack_bytes + chunk.items() / CHAR_BIT +
                               Pieces::kept_bounds * sizeof(int16_t);
        part_bytes = divide_up(bytes, line_bytes) * line_bytes;
        return warps * part_bytes;
    }
};

template <class M>
cudaError_t launch_line_fold(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    if (task.segments == 0)
        return cudaSuccess;
    LineFold<M> fold;
    fold.lay_out(plan, task);
    fold.lines = fold.chunk.lines_to_fold(task);
    fold.evicts_input = fold_evicts_input<M>(task);
    fold.out = static_cast<typename M::Element *>(task.out);
    fold.slots = slots_of<M>(plan);
    fold.init = M::start(task.init);

    /* While the card has room, a share is no more than one chunk, wherever in a line it starts. */
    const uint64_t work = Share::all_work(fold.lines);
    const unsigned blocks = std::min<uint64_t>(
        divide_up(work, fold.warps * (fold.chunk.items() - fold.aligned_items)), plan.most_blocks);
    fold.share_work = divide_up(work, blocks * fold.warps);
    return launch(plan, stream, kernel_of<LineFold<M>>, blocks, tile_threads, fold, blocks > 1);
}

template <harness_op Op>
cudaError_t plan_line_fold(Plan &plan, const harness_task &task)
{
    return with_monoid<Op>(task, [&](auto monoid) {
        using M = decltype(monoid);
        plan.shared_bytes = LineFold<M>{}.lay_out(plan, task);
        plan.launcher = launch_line_fold<M>;
        const cudaError_t error = measure_kernel(plan, kernel_of<LineFold<M>>, tile_threads);
        plan.scratch_bytes = plan.most_blocks * sizeof(typename Slots<M>::Slot);
        return error;
    });
}

} // namespace tuned

#endif
