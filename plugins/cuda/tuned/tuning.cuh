/* Every number that was chosen by measurement. docs/gpu-kernels.md explains them. */
#ifndef CUDA_TUNED_TUNING_CUH
#define CUDA_TUNED_TUNING_CUH

#include <cstdint>
#include <iterator>

namespace tuned
{

constexpr uint64_t KiB = 1 << 10, MiB = 1 << 20, any_size = UINT64_MAX;

/* A task takes the first row of its table that its input fits in. Each row is compiled for every
 * type and operator. */
struct Shape {
    uint64_t most_bytes;
    unsigned threads; /* per block */
    unsigned vectors; /* of 16 bytes, that a thread has in flight */
    unsigned fan;     /* other blocks' results that a thread waits for at once; 0 to use a relay */
    bool streams; /* on Hopper: stagger the start, prefetch, and store through the copy engine */
};

inline constexpr Shape fold_shapes[] = {
    {4 * KiB, 128, 2, 1, false},
    {2 * MiB, 256, 4, 4, false},
    {any_size, 512, 4, 4, false},
};

/* An odd number of vectors keeps neighbouring threads off each other's shared-memory banks. */
inline constexpr Shape scan_shapes[] = {
    {256 * KiB, 128, 3, 1, false},
    {2 * MiB, 128, 7, 2, false},
    {6 * MiB, 128, 15, 2, true},
    {any_size, 128, 15, 0, true},
};

inline constexpr Shape saxpy_shapes[] = {
    {4 * MiB, 256, 1, 0, false},
    {any_size, 768, 1, 0, false},
};

/* How far ahead of its own tile a streaming block prefetches. Much further, and the lines leave the
 * cache before they are used. */
constexpr uint64_t scan_prefetch_bytes = 4 * MiB;

/* It pays only from this much input, and only where as much is written as read. */
constexpr uint64_t scan_least_prefetched_bytes = 128 * MiB;

/* The pace at which its first blocks start: about what Hopper's memory gives in one SM clock. */
constexpr unsigned scan_bytes_per_clock = 2 * KiB;

/* The shared memory of one Hopper SM. */
constexpr unsigned sm_shared_bytes = 228 * KiB;

/* One row of a table, as a type that kernels can be compiled for. */
template <const auto &Table, unsigned Index>
struct TuningRow {
    static constexpr unsigned threads = Table[Index].threads, vectors = Table[Index].vectors;
    static constexpr unsigned fan = Table[Index].fan;
    static constexpr bool streams = Table[Index].streams;
};

/* Returns visit(tuning) for the row that suits `bytes`. */
template <const auto &Table, unsigned Index = 0, class Visit>
auto with_tuning(uint64_t bytes, Visit visit)
{
    if constexpr (Index + 1 < std::size(Table))
        if (bytes > Table[Index].most_bytes)
            return with_tuning<Table, Index + 1>(bytes, visit);
    return visit(TuningRow<Table, Index>{});
}

} // namespace tuned

#endif
