/* Moves a warp's chunk of an array between global and shared memory.
 *
 * Both sides are indexed alike, and in global memory only the chunk's extent is touched. The shared
 * side is whole lines.
 *
 * `Compact` asks for the least code, at a cost to chunks that are partial or not aligned. It is for
 * short scans, in whose time every instruction shows. */
#ifndef CUDA_TUNED_STAGING_CUH
#define CUDA_TUNED_STAGING_CUH

#include "plan.cuh"
#include "warp.cuh"

#include <climits>

namespace tuned
{

/* Elements `begin` up to `end` of a chunk that has room for `size`. */
struct Extent {
    unsigned begin, end, size;

    __device__ bool is_whole() const { return end - begin == size; }
};

/* For `Size`, where a chunk's is not known when compiling. */
constexpr unsigned any_elements = 0;

/* Calls copy(to, from) on the elements from `begin` up to `end` that are in no whole vector. Half
 * of the warp takes those at the start, and half those at the end. */
template <class T, class Copy>
__device__ void copy_edges(T *to, const T *from, unsigned begin, unsigned end, Copy copy)
{
    constexpr unsigned width = vector_bytes / sizeof(T), half_warp = warp_lanes / 2;
    const unsigned head_end = min((begin + width - 1) / width * width, end),
                   tail = max(end / width * width, head_end);
    const unsigned lane = lane_index(),
                   i = lane < half_warp ? begin + lane : tail + lane - half_warp;
    if (i < (lane < half_warp ? head_end : end))
        copy(to + i, from + i);
}

/* Calls copy(to, from) on whole vectors where it can, and on single elements elsewhere. Unless it
 * is `Compact`, the warp's vectors start on a line of shared memory, since copies that straddle
 * those are much slower. */
template <unsigned Size, bool Compact, class T, class Copy>
__device__ void copy_chunk(T *to, const T *from, Extent extent, Copy copy)
{
    constexpr unsigned width = vector_bytes / sizeof(T), batch = 4;
    const unsigned lane = lane_index();
    const auto copy_row = [&](unsigned v) {
        copy(reinterpret_cast<uint4 *>(to) + lane + v,
             reinterpret_cast<const uint4 *>(from) + lane + v);
    };
    if constexpr (Size != any_elements) {
        if (extent.is_whole()) {
#pragma unroll
            for (unsigned v = 0; v < Size / width; v += warp_lanes)
                if (v + lane < Size / width)
                    copy_row(v);
            return;
        }
    }
    const unsigned first = (extent.begin + width - 1) / width, last = extent.end / width;
    unsigned v = Compact ? first : first - first % warp_lanes;
    if constexpr (Size == any_elements) {
#pragma unroll 1
        for (; v + batch * warp_lanes <= last; v += batch * warp_lanes)
#pragma unroll
            for (unsigned k = 0; k < batch; k++)
                if (k > 0 || v + lane >= first)
                    copy_row(v + k * warp_lanes);
    }
#pragma unroll 1
    for (; v + lane < last; v += warp_lanes)
        if (Compact || v + lane >= first)
            copy_row(v);
    if (Compact || !extent.is_whole())
        copy_edges(to, from, extent.begin, extent.end, copy);
}

/* Input that does not start on a sector is still copied in whole lines. It then lies in shared
 * memory this many bytes late, with its last bytes in front, and has to be rotated back. */
inline __device__ unsigned stage_in_shift(const void *global)
{
    return misalignment(global, sector_bytes) ? misalignment(global, line_bytes) : 0;
}

/* The elements have arrived after finish_stage_in(). */
template <unsigned Size, bool Compact, bool EvictsFirst = false, class T>
__device__ void start_stage_in(T *shared, const T *global, Extent extent)
{
    const auto copy = [](auto *to, auto *from) { ptx::copy_async<EvictsFirst>(to, from); };
    if constexpr (!Compact) {
        const int size = extent.size, end = extent.end;
#pragma unroll 1
        for (int late = stage_in_shift(global) / sizeof(T); end + late > 0; late -= size) {
            const auto moved = [&](int i) -> unsigned { return min(max(i + late, 0), size); };
            copy_chunk<Size, Compact>(shared, global - late,
                                      {moved(extent.begin), moved(end), extent.size}, copy);
        }
    } else if (misalignment(global, vector_bytes) == 0) {
        copy_chunk<Size, Compact>(shared, global, extent, copy);
    } else {
#pragma unroll 4
        for (unsigned i = extent.begin + lane_index(); i < extent.end; i += warp_lanes)
            copy(shared + i, global + i);
    }
}

/* The vector that starts `shift` bytes, modulo a vector, into `low`, and runs on into `high`. */
inline __device__ uint4 shifted_vector(uint4 low, uint4 high, unsigned shift)
{
    auto words = same_bits<Pack<unsigned, 8>>(Pack<uint4, 2>{{low, high}});
#pragma unroll
    for (unsigned w = 0; w < 6; w++)
        words.at[w] = shift & 8 ? words.at[w + 2] : words.at[w];
#pragma unroll
    for (unsigned w = 0; w < 5; w++)
        words.at[w] = shift & 4 ? words.at[w + 1] : words.at[w];
    Words<uint4> shifted;
#pragma unroll
    for (unsigned w = 0; w < shifted.count; w++)
        shifted.at[w] = __funnelshift_r(words.at[w], words.at[w + 1], shift * CHAR_BIT);
    return same_bits<uint4>(shifted);
}

/* Moves every byte of `count` vectors `shift` places forward, and the first ones to the end. */
inline __device__ void rotate_vectors(uint4 *vectors, int count, unsigned shift)
{
    constexpr int batch = 2, lanes = warp_lanes;
    const int lane = lane_index(), ahead = shift / vector_bytes, last = count - lanes + lane;
    const auto wrapped = [&](int v) { return vectors[v < count ? v : v - count]; };
    uint4 of_last;
    if (last >= 0)
        of_last = shifted_vector(wrapped(last + ahead), wrapped(last + ahead + 1), shift);
#pragma unroll 1
    for (int done = 0; done < count - lanes; done += batch * lanes) {
        uint4 moved[batch];
#pragma unroll
        for (int k = 0, v = done + lane; k < batch; k++, v += lanes)
            if (v < count - lanes)
                moved[k] = shifted_vector(vectors[v + ahead], vectors[v + ahead + 1], shift);
        __syncwarp();
#pragma unroll
        for (int k = 0, v = done + lane; k < batch; k++, v += lanes)
            if (v < count - lanes)
                vectors[v] = moved[k];
    }
    __syncwarp();
    if (last >= 0)
        vectors[last] = of_last;
    __syncwarp();
}

template <bool Compact, class T>
__device__ void finish_stage_in(T *shared, const T *global, Extent extent)
{
    ptx::await_copies();
    __syncwarp();
    if (const unsigned shift = Compact ? 0 : stage_in_shift(global))
        rotate_vectors(reinterpret_cast<uint4 *>(shared), extent.size * sizeof(T) / vector_bytes,
                       shift);
}

/* `global` must be aligned to a vector. `evicts_first` is for a chunk that streams. */
template <unsigned Size, bool Compact, bool Streams, class T>
__device__ void stage_out(T *global, const T *shared, Extent extent, bool evicts_first = true)
{
    constexpr unsigned width = vector_bytes / sizeof(T);
    const auto copy = [](auto *to, auto *from) { *to = *from; };
    if constexpr (Streams && ptx::has_copy_engine) {
        if (!Compact || extent.is_whole()) {
            ptx::show_shared_to_engine();
            __syncwarp();
            const unsigned first = Compact ? 0 : (extent.begin + width - 1) / width * width,
                           last = Compact ? Size : extent.end / width * width;
            if (lane_index() == 0 && first < last)
                ptx::store_range(global + first, shared + first, (last - first) * sizeof(T),
                                 evicts_first);
            if (!extent.is_whole())
                copy_edges(global, shared, extent.begin, extent.end, copy);
            return;
        }
    }
    __syncwarp();
    copy_chunk<Size, Compact>(global, shared, extent, copy);
}

} // namespace tuned

#endif
