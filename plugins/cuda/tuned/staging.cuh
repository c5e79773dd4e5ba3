/* Moves a warp's chunk of an array between global and shared memory.
 *
 * Both sides are indexed alike, and only elements `begin` to `end` are touched. The shared side is
 * aligned to a vector; the global side need not be, but is quicker if it is. */
#ifndef CUDA_TUNED_STAGING_CUH
#define CUDA_TUNED_STAGING_CUH

#include "warp.cuh"

namespace tuned
{

/* For `ChunkElements`, where a chunk's size is not known when compiling. */
constexpr unsigned any_elements = 0;

/* Calls copy(to, from) on whole vectors where it can, and on single elements elsewhere. */
template <unsigned ChunkElements, class T, class Copy>
__device__ void copy_chunk(T *to, const T *from, unsigned begin, unsigned end, Copy copy)
{
    constexpr unsigned width = vector_bytes / sizeof(T), half_warp = warp_lanes / 2;
    const unsigned lane = lane_index();
    uint4 *to_vectors = reinterpret_cast<uint4 *>(to) + lane;
    const uint4 *from_vectors = reinterpret_cast<const uint4 *>(from) + lane;
    if constexpr (ChunkElements != any_elements) {
        if (end - begin == ChunkElements) {
#pragma unroll
            for (unsigned v = 0; v < ChunkElements / width; v += warp_lanes)
                if (v + lane < ChunkElements / width)
                    copy(to_vectors + v, from_vectors + v);
            return;
        }
    }
    const unsigned first = (begin + width - 1) / width, last = end / width;
    unsigned v = first;
    if constexpr (ChunkElements == any_elements) {
        constexpr unsigned batch = 4;
#pragma unroll 1
        for (; v + batch * warp_lanes <= last; v += batch * warp_lanes)
#pragma unroll
            for (unsigned k = 0; k < batch; k++)
                copy(to_vectors + v + k * warp_lanes, from_vectors + v + k * warp_lanes);
    }
#pragma unroll 1
    for (; v + lane < last; v += warp_lanes)
        copy(to_vectors + v, from_vectors + v);

    /* Half of the warp takes what comes before those vectors, and half what follows. */
    const unsigned head_end = min(first * width, end), tail = max(last * width, head_end);
    const unsigned i = lane < half_warp ? begin + lane : tail + lane - half_warp;
    if (i < (lane < half_warp ? head_end : end))
        copy(to + i, from + i);
}

/* The elements have arrived after finish_stage_in(). */
template <unsigned ChunkElements, class T>
__device__ void start_stage_in(T *shared, const T *global, unsigned begin, unsigned end)
{
    if (reinterpret_cast<uintptr_t>(global) % vector_bytes == 0) {
        copy_chunk<ChunkElements>(shared, global, begin, end,
                                  [](auto *to, auto *from) { ptx::copy_async(to, from); });
    } else {
#pragma unroll 4
        for (unsigned i = begin + lane_index(); i < end; i += warp_lanes)
            ptx::copy_async(shared + i, global + i);
    }
}

inline __device__ void finish_stage_in()
{
    ptx::await_copies();
    __syncwarp();
}

/* `global` must be aligned to a vector. */
template <unsigned ChunkElements, bool Streams, class T>
__device__ void stage_out(T *global, const T *shared, unsigned begin, unsigned end,
                          unsigned chunk_elements = ChunkElements)
{
    if constexpr (Streams && ptx::has_copy_engine) {
        if (end - begin == chunk_elements) {
            ptx::show_shared_to_engine();
            __syncwarp();
            if (lane_index() == 0)
                ptx::store_range(global, shared, chunk_elements * sizeof(T));
            return;
        }
    }
    __syncwarp();
    copy_chunk<ChunkElements>(global, shared, begin, end,
                              [](auto *to, auto *from) { *to = *from; });
}

} // namespace tuned

#endif
