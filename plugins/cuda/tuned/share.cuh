/* Divides a fold of lines evenly among warps, by the merge-path method.
 *
 * The work is laid out in a row: each line's items, and then `line_work` for its result. Each warp
 * takes an equal share of that row, so long lines and runs of empty ones are both divided. */
#ifndef CUDA_TUNED_SHARE_CUH
#define CUDA_TUNED_SHARE_CUH

#include "lines.cuh"
#include "tuning.cuh"

namespace tuned
{

/* A warp's items are those at positions `begin` up to `end`. It finishes the lines `first_line` up
 * to `last_line`, of which the first may have begun earlier, and leaves `last_line` unfinished. */
struct Share {
    uint64_t first_line, last_line;
    int64_t begin, end;

    /* Where in the row of work a line is finished. */
    static __device__ int64_t finish(const Lines &lines, uint64_t line)
    {
        return lines.start(line + 1) + line_work * line;
    }

    static uint64_t all_work(const Lines &lines) { return lines.end() + line_work * lines.count; }

    /* The whole warp calls this; each half searches for one end. Whatever the offsets hold, the
     * share lies within the array and its lines. */
    static __device__ Share find(const Lines &lines, int64_t first_work, int64_t work)
    {
        constexpr unsigned half_warp = warp_lanes / 2;
        const int64_t cut = first_work + (lane_index() < half_warp ? 0 : work);
        const uint64_t line = lines.count_before(
            half_warp, [&](uint64_t probe) { return finish(lines, probe) < cut; });
        const int64_t position =
            min(max(cut - static_cast<int64_t>(line_work * line), lines.start(line)), lines.end());
        const uint64_t first_line = from_lane(0, line);
        const int64_t begin = from_lane(0, position);
        return {first_line, max(first_line, from_lane(half_warp, line)), begin,
                max(begin, from_lane(half_warp, position))};
    }
};

} // namespace tuned

#endif
