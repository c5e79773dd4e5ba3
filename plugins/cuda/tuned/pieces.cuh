/* The pieces into which lines cut one chunk of a warp's share. The whole warp calls each function.
 *
 * Piece j belongs to the chunk's first line plus j, and is its items from bound j up to bound j
 * + 1. A bound of -1 is anywhere before the chunk, and one of `items` + 1 anywhere after it. */
#ifndef CUDA_TUNED_6_CUH
#define CUDA_TUNED_6_CUH

#include "share.cuh"

namespace tuned
{

struct Pieces {
    static constexpr unsigned batch = 6, batch_bounds = batch * warp_lanes,
                              kept_bounds = 2 * batch_bounds;

    const Lines &lines;
    uint64_t line;
    int64_t origin;
    int items, least, most; /* the share's own bounds */
    unsigned last;          /* the piece that the share leaves unfinished */
    int16_t *kept;          /* in shared memory: some bounds of ragged segments */
    int row_start, row_head;

    static __device__ Pieces of(const Lines &lines, const Share &share, uint64_t line,
                                int64_t origin, int items, int16_t *kept)
    {
        const int least = max(share.begin - origin, int64_t{-1}),
                  most = min(share.end - origin, int64_t{items + 1});
        const unsigned last = min(share.last_line - line, uint64_t{INT_MAX});
        return {lines, line, origin, items, least, most, last, kept, 0, 0};
    }

    __device__ int local(int64_t position) const
    {
        return max(min(position - origin, int64_t{most}), int64_t{least});
    }

    /* Calls visit(j, bound) for `wanted` bounds from `first`, at most a batch, which it loads all
     * at once. Returns where it stopped, which is after a whole warp of them.
     *
     * Every bound but the first lies within the share, so the low half of its offset is enough. */
    template <class Visit>
    __device__ unsigned load_bounds(unsigned first, unsigned wanted, Visit visit) const
    {
        const int sign = lines.reverse ? -1 : 1;
        const unsigned base = lines.position(0) - origin, own = first + lane_index();
        const int64_t *offsets = lines.offset_of(line + own);
        unsigned halves[batch];
#pragma unroll
        for (unsigned k = 0; k < batch_bounds; k += warp_lanes)
            if (lines.offsets && k < wanted && own + k <= last)
                halves[k / warp_lanes] =
                    *reinterpret_cast<const unsigned *>(offsets + sign * static_cast<int>(k));
        const int start = first == 0 ? local(lines.start(line)) : 0;
        unsigned k = 0;
#pragma unroll
        for (; k < batch_bounds; k += warp_lanes) {
            if (k >= wanted)
                break;
            const unsigned j = own + k, half = lines.offsets ? halves[k / warp_lanes] : 0;
            const int bound = k == 0 && j == 0
                                  ? start
                                  : max(min(static_cast<int>(base + sign * half), most), least);
            visit(j, j <= last ? bound : j == last + 1 ? most : items + 1);
        }
        return first + k;
    }

    __device__ unsigned mark_rows(unsigned *heads)
    {
        const int64_t start = lines.pad + line * lines.length;
        row_start = local(start);
        row_head = min(start + lines.length - origin, uint64_t{items + 1u});
        if (row_start < 0 && row_head > items && most > items)
            return 0;
        lines.mark_rows(heads, items, row_head, lane_index(), warp_lanes);
        __syncwarp();
        if (lane_index() == 0 && row_start >= 0)
            mark_head(heads, row_start);
        if (most <= items)
            return last + 1;
        return row_head > items ? 0 : (items - row_head) / within_tile(lines.length) + 1;
    }

    __device__ unsigned mark_segments(unsigned *heads, unsigned expected) const
    {
        clear_heads(heads, items, lane_index(), warp_lanes);
        __syncwarp();
        unsigned reached = 0, wanted = expected + expected / 4 + 12;
#pragma unroll 1
        for (unsigned loaded = 0; reached == loaded; wanted = batch_bounds)
            loaded = load_bounds(loaded, wanted, [&](unsigned j, int bound) {
                if (j < kept_bounds)
                    kept[j] = bound;
                if (bound >= 0 && bound < items)
                    mark_head(heads, bound);
                reached += __popc(__ballot_sync(all_lanes, bound <= items));
            });
        return max(reached, 1u) - 1;
    }

    /* Comes first, and counts the pieces that end in the chunk. Unless the chunk lies within one
     * piece, it sets a bit where each starts. `expected` is a guess at the count. */
    __device__ unsigned mark(unsigned *heads, unsigned expected)
    {
        return lines.length > 0 ? mark_rows(heads) : mark_segments(heads, expected);
    }

    __device__ bool begins_earlier() const
    {
        return (lines.length > 0 ? row_start : kept[0]) < 0;
    }

    /* Every lane calls visit(j, start, end) for the same number of pieces, until `count` are done.
     * Lanes with a j past that get an `end` within the chunk too. */
    template <class Visit>
    __device__ void for_each(unsigned count, Visit visit) const
    {
        if (lines.length > 0) {
            const int period = within_tile(lines.length);
            int start = row_head + (static_cast<int>(lane_index()) - 1) * period;
#pragma unroll 1
            for (unsigned first = 0; first < count;
                 first += warp_lanes, start += warp_lanes * period)
                visit(first + lane_index(), max(start, row_start),
                      min(start + period, min(most, items)));
            return;
        }
        /* Past the bounds that were kept, more are loaded in their place. */
        constexpr unsigned per_load = kept_bounds - warp_lanes;
#pragma unroll 1
        for (unsigned base = 0; base < count; base += per_load) {
            if (base > 0) {
                __syncwarp();
#pragma unroll 1
                for (unsigned first = base, end = min(base + kept_bounds, count + 1); first < end;)
                    first = load_bounds(first, end - first,
                                        [&](unsigned j, int bound) { kept[j - base] = bound; });
                __syncwarp();
            }
#pragma unroll 1
            for (unsigned first = 0; first < min(count - base, per_load); first += warp_lanes) {
                const unsigned k = first + lane_index();
                visit(base + k, kept[k], min(int{kept[k + 1]}, items));
            }
        }
    }
};

} // namespace tuned

#endif
