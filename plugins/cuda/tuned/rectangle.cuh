/* Moves a rectangle of a matrix between global and shared memory. A whole block calls each
 * function. */
#ifndef CUDA_TUNED_RECTANGLE_CUH
#define CUDA_TUNED_RECTANGLE_CUH

#include "plan.cuh"
#include "ptx.cuh"
#include "tuning.cuh"

namespace tuned
{

/* In elements. `shared_pitch` is a power of two, and a whole number of vectors, unless the
 * rectangle spans the matrix. */
struct Rectangle {
    unsigned rows, columns, shared_pitch;
    uint64_t global_pitch;

    __device__ bool is_contiguous() const { return shared_pitch == global_pitch; }

    template <class T>
    __device__ bool has_whole_vectors(const T *global) const
    {
        const uint64_t lengths = is_contiguous() ? rows * columns : columns | global_pitch;
        return lengths % (vector_bytes / sizeof(T)) == 0 && misalignment(global, vector_bytes) == 0;
    }

    /* Calls copy(shared, global) on each Unit. A thread keeps to one column, so that its addresses
     * advance by constant steps. */
    template <class Unit, class T, class Copy>
    __device__ void copy_units(T *shared, T *global, Copy copy) const
    {
        constexpr unsigned width = sizeof(Unit) / sizeof(T), batch = 4;
        const unsigned pitch = is_contiguous() ? tile_threads * width : shared_pitch;
        const unsigned shift = __ffs(pitch) - 1, step = max(tile_threads * width, pitch);
        const uint64_t global_step = is_contiguous() ? step : (step >> shift) * global_pitch;
#pragma unroll 1
        for (unsigned first = threadIdx.x * width; first < step; first += tile_threads * width) {
            const unsigned column = first & (pitch - 1);
            const unsigned end = is_contiguous() || column < columns ? rows * shared_pitch : 0;
            T *there = global + (first >> shift) * global_pitch + column;
            unsigned at = first;
            const auto copy_next = [&] {
                copy(reinterpret_cast<Unit *>(shared + at), reinterpret_cast<Unit *>(there));
                at += step;
                there += global_step;
            };
#pragma unroll 1
            while (at + (batch - 1) * step < end)
#pragma unroll
                for (unsigned k = 0; k < batch; k++)
                    copy_next();
#pragma unroll 1
            while (at < end)
                copy_next();
        }
    }

    /* The elements have arrived after ptx::await_copies() and a barrier. */
    template <class T>
    __device__ void start_load(T *shared, const T *global) const
    {
        const auto copy = [](auto *to, auto *from) { ptx::copy_async(to, from); };
        if (has_whole_vectors(global))
            copy_units<uint4>(shared, const_cast<T *>(global), copy);
        else
            copy_units<T>(shared, const_cast<T *>(global), copy);
    }

    /* Waits until all threads have written `shared`, and again until all may reuse it. Vectors are
     * marked to leave the cache first. */
    template <class T>
    __device__ void store(T *global, T *shared) const
    {
        if constexpr (ptx::has_copy_engine)
            ptx::show_shared_to_engine();
        __syncthreads();
        if (!has_whole_vectors(global)) {
            copy_units<T>(shared, global, [](const T *from, T *to) { *to = *from; });
        } else if (!ptx::has_copy_engine || !is_contiguous()) {
            copy_units<uint4>(shared, global,
                              [](const uint4 *from, uint4 *to) { __stcs(to, *from); });
        } else if constexpr (ptx::has_copy_engine) {
            if (threadIdx.x == 0)
                ptx::store_range(global, shared, rows * columns * sizeof(T));
        }
        __syncthreads();
    }
};

} // namespace tuned

#endif
