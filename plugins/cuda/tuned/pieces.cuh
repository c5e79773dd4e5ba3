/* The pieces into which lines cut one chunk of a warp's share. The whole warp calls each function.
 *
 * Piece j belongs to the chunk's first line plus j, and is its items from bound j up to bound j
 * + 1. A bound of -1 is anywhere before the chunk, and one of `items` + 1 anywhere after it. */
#ifndef CUDA_TUNED_PIECES_CUH
#define CUDA_TUNED_PIECES_CUH

#include "share.cuh"

namespace tuned
{

struct Pieces {
    static constexpr unsigned batch = 4, batch_bounds = batch * warp_lanes,
                              kept_bounds = 3 * batch_bounds;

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

    /* Calls visit(j, bound) for a batch of bounds from `first`, which it loads all at once. */
    template <class Visit>
    __device__ void load_bounds(unsigned first, Visit visit) const
    {
        const int64_t *own = lines.offset_of(line);
        const int step = lines.reverse ? -1 : 1;
        int64_t offsets[batch];
        first += lane_index();
#pragma unroll
        for (unsigned k = 0, j = first; k < batch; k++, j += warp_lanes)
            offsets[k] = lines.offsets && j <= last ? own[static_cast<int>(j) * step] : 0;
#pragma unroll
        for (unsigned k = 0, j = first; k < batch; k++, j += warp_lanes) {
            const int bound = local(lines.position(offsets[k]));
            visit(j, j <= last ? bound : j == last + 1 ? most : items + 1);
        }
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

    __device__ unsigned mark_segments(unsigned *heads) const
    {
        const unsigned ahead = batch_bounds + lane_index() * (line_bytes / sizeof(int64_t));
        if (lines.offsets && ahead < last)
            ptx::prefetch(lines.offset_of(line + ahead));
        clear_heads(heads, items, lane_index(), warp_lanes);
        __syncwarp();
        unsigned reached = 0;
#pragma unroll 1
        for (unsigned first = 0; reached == first; first += batch_bounds)
            load_bounds(first, [&](unsigned j, int bound) {
                if (first < kept_bounds)
                    kept[j] = bound;
                if (bound >= 0 && bound < items)
                    mark_head(heads, bound);
                reached += __popc(__ballot_sync(all_lanes, bound <= items));
            });
        return max(reached, 1u) - 1;
    }

    /* Comes first, and counts the pieces that end in the chunk. Unless the chunk lies within one
     * piece, it sets a bit where each starts. */
    __device__ unsigned mark(unsigned *heads)
    {
        return lines.length > 0 ? mark_rows(heads) : mark_segments(heads);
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
                for (unsigned first = base; first < base + kept_bounds && first <= count;
                     first += batch_bounds)
                    load_bounds(first, [&](unsigned j, int bound) { kept[j - base] = bound; });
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
