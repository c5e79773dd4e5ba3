/* Finds the heads in the tiles of a scan. A whole block calls each function. */
#ifndef CUDA_TUNED_HEADS_CUH
#define CUDA_TUNED_HEADS_CUH

#include "lines.cuh"
#include "tuning.cuh"

namespace tuned
{

/* A search is a chain of slow loads, so a block searches for this many of its tiles at once. */
constexpr unsigned searched_tiles = 16;

/* For tiles of `items`, which a block takes `stride` positions apart from `origin`: bounds[2 * i]
 * up to bounds[2 * i + 1] are the lines that start in its tile number i. */
inline __device__ void search_tiles(const Lines &lines, uint64_t *bounds, int64_t origin,
                                    unsigned items, unsigned stride)
{
    /* The fewer tiles are left, the more lanes each search gets. */
    unsigned lanes = warp_lanes, tiles = tile_threads / (2 * warp_lanes);
    for (; tiles < searched_tiles && origin + int64_t{tiles} * stride < lines.end(); tiles *= 2)
        lanes /= 2;
    const unsigned search = threadIdx.x / lanes;
    const int64_t position = origin + int64_t{search / 2} * stride + search % 2 * items;
    const uint64_t found =
        lines.count_before(lanes, [&](uint64_t line) { return lines.start(line) < position; });
    if (threadIdx.x % lanes == 0)
        bounds[search] = found;
}

/* Reads the offsets of lines `first` up to `last`, several for each thread at a time. */
inline __device__ void mark_each_line(const Lines &lines, unsigned *heads, int64_t origin,
                                      unsigned items, uint64_t first, uint64_t last)
{
    constexpr unsigned batch = 8;
    const int step = (lines.reverse ? -1 : 1) * int{tile_threads};
#pragma unroll 1
    for (uint64_t line = first + threadIdx.x; line < last; line += batch * tile_threads) {
        const int64_t *own = lines.offset_of(line);
        const unsigned left = last - line;
        int64_t offsets[batch];
#pragma unroll
        for (unsigned k = 0; k < batch; k++)
            offsets[k] = k * tile_threads < left ? own[static_cast<int>(k) * step] : 0;
#pragma unroll
        for (unsigned k = 0; k < batch; k++) {
            const uint64_t item = lines.position(offsets[k]) - origin;
            if (k * tile_threads < left && item < items)
                mark_head(heads, item);
        }
    }
}

/* Where most of those lines are empty, a binary search finds each head without reading them. */
inline __device__ void mark_by_search(const Lines &lines, unsigned *heads, int64_t origin,
                                      unsigned items, uint64_t first, uint64_t last)
{
#pragma unroll 1
    for (unsigned word = threadIdx.x; word < items / word_bits; word += tile_threads) {
        const int64_t word_origin = origin + word * word_bits;
        for (uint64_t bit = 0; bit < word_bits; bit++) {
            const int64_t position = word_origin + bit;
            for (uint64_t high = last; first < high;) {
                const uint64_t middle = (first + high) / 2;
                if (lines.start(middle) < position)
                    first = middle + 1;
                else
                    high = middle;
            }
            bit = first < last ? max(lines.start(first), position) - word_origin : word_bits;
            if (bit < word_bits)
                heads[word] |= 1u << bit;
        }
    }
}

/* Sets a bit for each head of the tile at `origin`, which is the block's tile number `turn`. */
inline __device__ void mark_tile(const Lines &lines, unsigned *heads, int64_t origin,
                                 unsigned items, unsigned turn, unsigned stride)
{
    __shared__ uint64_t bounds[2 * searched_tiles];
    if (lines.offsets) {
        clear_heads(heads, items, threadIdx.x, tile_threads);
        turn %= searched_tiles;
        if (turn == 0)
            search_tiles(lines, bounds, origin, items, stride);
        __syncthreads();
        const uint64_t first = bounds[2 * turn], last = bounds[2 * turn + 1];
        if (last > first + 2 * items)
            mark_by_search(lines, heads, origin, items, first, last);
        else
            mark_each_line(lines, heads, origin, items, first, last);
    } else {
        const uint64_t head =
            origin == 0 ? lines.pad : lines.length - 1 - (origin - lines.pad - 1) % lines.length;
        lines.mark_rows(heads, items, within_tile(head), threadIdx.x, tile_threads);
    }
    __syncthreads();
}

} // namespace tuned

#endif
