/* Where the lines of an array start: its rows, its ragged segments, or the whole of it.
 *
 * Kernels number lines and items in the order in which they read them, so a reversed task is a
 * forward one to everything but the loads and stores. An item's position is its number plus `pad`,
 * which makes tiles start on cache lines. A head is the first item of a line. */
#ifndef CUDA_TUNED_LINES_CUH
#define CUDA_TUNED_LINES_CUH

#include "plan.cuh"
#include "warp.cuh"

#include <climits>

namespace tuned
{

constexpr unsigned word_bits = 32;

/* More items than any tile holds. Longer distances are cut to this, and then fit 32 bits. */
constexpr unsigned beyond_tile = 1 << 16;

inline __device__ unsigned within_tile(uint64_t distance)
{
    return min(distance, uint64_t{beyond_tile});
}

struct Lines {
    const int64_t *offsets; /* NULL for rows */
    uint64_t length;        /* of a row; 0 for ragged segments */
    uint64_t count, n;
    unsigned pad;
    unsigned row_heads; /* a bit at each multiple of `length` */
    bool reverse;

    /* Tiles are aligned to `array`, whose items have `item_bytes`. */
    static Lines of(const harness_task &task, bool reverse, const void *array, unsigned item_bytes)
    {
        const bool ragged = has_feature(task, HARNESS_FEATURE_RAGGED);
        Lines lines = {ragged ? task.offsets : nullptr,
                       ragged ? 0 : task.length,
                       task.segments,
                       task.n,
                       0,
                       0,
                       reverse};
        const char *end = static_cast<const char *>(array) + task.n * item_bytes;
        lines.pad = (reverse ? bytes_to_align(end, line_bytes) : misalignment(array, line_bytes)) /
                    item_bytes;
        for (uint64_t bit = 0; lines.length > 0 && bit < word_bits; bit += lines.length)
            lines.row_heads |= 1u << bit;
        return lines;
    }

    __host__ __device__ int64_t end() const { return pad + n; }

    __device__ const int64_t *offset_of(uint64_t line) const
    {
        return offsets + (reverse ? count - line : line);
    }

    __device__ int64_t position(uint64_t offset) const
    {
        return pad + (reverse ? n - offset : offset);
    }

    /* The position of a line, from 0 to `count`. Whatever the offsets hold, it is in the array. */
    __device__ int64_t start(uint64_t line) const
    {
        return offsets ? position(min(static_cast<uint64_t>(*offset_of(line)), n))
                       : pad + line * length;
    }

    /* How many lines is_before() holds for, given that those come first. The whole warp calls
     * this, and each group of `lanes` lanes, a power of two from 2, makes a search of its own. */
    template <class IsBefore>
    __device__ uint64_t count_before(unsigned lanes, IsBefore is_before) const
    {
        const unsigned lane = lane_index() & (lanes - 1), shift = __ffs(lanes) - 1;
        const unsigned group = all_lanes >> (warp_lanes - lanes) << (lane_index() - lane);
        uint64_t low = 0, high = count;
        while (__any_sync(all_lanes, low < high)) {
            const uint64_t step = (high - low + lanes - 1) >> shift;
            const uint64_t probe = low + (lane + 1) * step - 1;
            const bool before = low < high && probe < high && is_before(probe);
            low += __popc(__ballot_sync(all_lanes, before) & group) * step;
            high = step ? min(high, low + step - 1) : high;
        }
        return low;
    }

    /* Sets a bit for each head among `items`, of rows whose first head is at `head`. `threads`
     * threads share the words, and this is number `thread`. */
    __device__ void mark_rows(unsigned *heads, unsigned items, unsigned head, unsigned thread,
                              unsigned threads) const
    {
        const unsigned period = within_tile(length);
#pragma unroll 1
        for (unsigned item = thread * word_bits; item < items; item += threads * word_bits) {
            const unsigned next =
                item <= head ? head - item : period - 1 - (item - head - 1) % period;
            heads[item / word_bits] = next < word_bits ? row_heads << next : 0;
        }
    }
};

inline __device__ void clear_heads(unsigned *heads, unsigned items, unsigned thread,
                                   unsigned threads)
{
#pragma unroll 1
    for (unsigned word = thread; word < items / word_bits; word += threads)
        heads[word] = 0;
}

inline __device__ void mark_head(unsigned *heads, unsigned item)
{
    atomicOr(heads + item / word_bits, 1u << item % word_bits);
}

} // namespace tuned

#endif
