/* Moves a rectangle of a matrix between global and shared memory. A whole block calls each
 * function.
 *
 * Where the two sides are aligned alike it copies vectors, even if rows start within one. Otherwise
 * it copies single Ts. */
#ifndef CUDA_TUNED_RECTANGLE_CUH
#define CUDA_TUNED_RECTANGLE_CUH

#include "plan.cuh"
#include "ptx.cuh"
#include "tuning.cuh"

namespace tuned
{

/* In bytes. The pitches differ by a multiple of a vector. */
template <class T>
struct Rectangle {
    char *shared, *global;
    unsigned rows, row_bytes, shared_pitch;
    uint64_t global_pitch;
    unsigned lane_bits; /* 2^lane_bits vectors cover a row, however it is aligned */

    __device__ bool is_contiguous() const { return row_bytes == global_pitch; }

    __device__ bool is_aligned_alike() const
    {
        return misalignment(shared, vector_bytes) == misalignment(global, vector_bytes);
    }

    /* Calls copy(shared, global) on `count` Units, which are the two steps apart. */
    template <class Unit, class Copy>
    static __device__ void copy_units(char *here, char *there, int count, unsigned shared_step,
                                      uint64_t global_step, Copy copy)
    {
        constexpr int batch = 4;
        const auto copy_next = [&] {
            copy(reinterpret_cast<Unit *>(here), reinterpret_cast<Unit *>(there));
            here += shared_step;
            there += global_step;
        };
#pragma unroll 1
        for (; count >= batch; count -= batch)
#pragma unroll
            for (int k = 0; k < batch; k++)
                copy_next();
#pragma unroll 1
        for (; count > 0; count--)
            copy_next();
    }

    /* Bytes of a row, counted from its start. They may lie a little outside it. */
    struct Range {
        int begin, end;
    };

    /* Calls copy(shared, global) on each vector that lies in range_of(start of its row, the row's
     * bytes). A contiguous rectangle is one row, which warps take in whole lines. Otherwise a
     * thread keeps to one place in rows that are all aligned alike. */
    template <class RangeOf, class Copy>
    __device__ void for_vectors(RangeOf range_of, Copy copy) const
    {
        constexpr int block_bytes = tile_threads * vector_bytes;
        const bool joined = is_contiguous();
        const unsigned row = joined ? 0 : threadIdx.x >> lane_bits,
                       groups = tile_threads >> lane_bits;
        char *there = global + row * global_pitch;
        const Range range = range_of(there, joined ? rows * row_bytes : row_bytes);
        int place = (threadIdx.x - (row << lane_bits)) * vector_bytes -
                    (joined ? misalignment(there, line_bytes) : misalignment(there, vector_bytes));
        place += joined && place < range.begin ? block_bytes : 0;
        const int room = range.end - place - static_cast<int>(vector_bytes);
        const int count = place < range.begin || room < 0 ? 0
                          : joined                        ? room / block_bytes + 1
                                   : ((rows - row + groups - 1) << lane_bits) / tile_threads;
        copy_units<uint4>(shared + row * shared_pitch + place, there + place, count,
                          joined ? block_bytes : groups * shared_pitch,
                          joined ? block_bytes : groups * global_pitch, copy);
    }

    template <class Copy>
    __device__ void for_elements(Copy copy) const
    {
        constexpr unsigned block_bytes = tile_threads * sizeof(T);
        const unsigned first = threadIdx.x * sizeof(T);
        const bool joined = is_contiguous();
        const int count =
            joined ? (rows * row_bytes + block_bytes - sizeof(T) - first) / block_bytes : rows;
#pragma unroll 1
        for (unsigned place = first; place < (joined ? block_bytes : row_bytes);
             place += block_bytes)
            copy_units<T>(shared + place, global + place, count,
                          joined ? block_bytes : shared_pitch, joined ? block_bytes : global_pitch,
                          copy);
    }

    /* The vectors at a row's ends bring elements from outside it, so they must lie in the array,
     * from `begin` up to `end`, and shared memory needs room between the rows. The elements have
     * arrived after ptx::await_copies() and a barrier. */
    __device__ void start_load(const void *begin, const void *end) const
    {
        const auto copy = [](auto *to, const auto *from) { ptx::copy_async(to, from); };
        constexpr int most_outside = vector_bytes - 1;
        const char *last = global + (rows - 1) * global_pitch + row_bytes - 1;
        const bool in_array = global - misalignment(global, vector_bytes) >= begin &&
                              last - misalignment(last, vector_bytes) + vector_bytes <= end;
        if (is_aligned_alike() && in_array)
            for_vectors(
                [](const char *, int bytes) {
                    return Range{-most_outside, bytes + most_outside};
                },
                copy);
        else
            for_elements(copy);
    }

    /* Stores what lies before each row's first whole vector, and after its last. */
    __device__ void store_edges(bool heads, bool tails) const
    {
        constexpr unsigned width = vector_bytes / sizeof(T), groups = tile_threads / (2 * width);
        const unsigned count = is_contiguous() ? 1 : rows,
                       bytes = is_contiguous() ? rows * row_bytes : row_bytes;
        const unsigned own = threadIdx.x % (2 * width);
        const uint64_t lengths = bytes | (count > 1 ? global_pitch : 0);
        if ((misalignment(global, vector_bytes) | lengths) % vector_bytes == 0 ||
            !(own < width ? heads : tails))
            return;
#pragma unroll 1
        for (unsigned row = threadIdx.x / (2 * width); row < count; row += groups) {
            char *there = global + row * global_pitch;
            const unsigned head = min(bytes_to_align(there, vector_bytes), bytes);
            const unsigned tail = bytes - (bytes - head) % vector_bytes;
            const unsigned place = (own < width ? 0 : tail) + own % width * sizeof(T);
            if (place < (own < width ? head : bytes))
                *reinterpret_cast<T *>(there + place) =
                    *reinterpret_cast<T *>(shared + row * shared_pitch + place);
        }
    }

    __device__ void store_vectors(bool overlaps_before, bool overlaps_after,
                                  bool evicts_first) const
    {
        if constexpr (ptx::has_copy_engine) {
            if (is_contiguous()) {
                const unsigned head = bytes_to_align(global, vector_bytes),
                               bytes = rows * row_bytes;
                if (threadIdx.x == 0 && head + vector_bytes <= bytes)
                    ptx::store_range(global + head, shared + head,
                                     (bytes - head) / vector_bytes * vector_bytes, evicts_first);
                return;
            }
        }
        const auto range_of = [&](const char *row, int bytes) {
            const int head = bytes_to_align(row, sector_bytes),
                      tail = misalignment(row + bytes, sector_bytes);
            return Range{overlaps_before ? head : 0, overlaps_after ? bytes - tail : bytes};
        };
        for_vectors(range_of, [](const uint4 *from, uint4 *to) { *to = *from; });
    }

    /* Where it overlaps another rectangle, part of a sector may be left to that one. Waits until
     * all threads have written shared memory, and again until all may reuse it. With
     * `evicts_first`, a contiguous one is marked to leave the cache first. */
    __device__ void store(bool overlaps_before, bool overlaps_after, bool evicts_first) const
    {
        if constexpr (ptx::has_copy_engine)
            ptx::show_shared_to_engine();
        __syncthreads();
        if (is_aligned_alike()) {
            store_edges(!overlaps_before, !overlaps_after);
            store_vectors(overlaps_before, overlaps_after, evicts_first);
        } else {
            for_elements([](const T *from, T *to) { *to = *from; });
        }
        __syncthreads();
    }
};

} // namespace tuned

#endif
