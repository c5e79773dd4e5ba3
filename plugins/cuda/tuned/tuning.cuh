/* Every number that was chosen by measurement. docs/gpu-kernels.md says how to try others. */
#ifndef CUDA_TUNED_TUNING_CUH
#define CUDA_TUNED_TUNING_CUH

#include <harness/backend.h>

#include <algorithm>
#include <cstdint>
#include <iterator>

namespace tuned
{

constexpr uint64_t KiB = 1 << 10, MiB = 1 << 20, any_size = UINT64_MAX;

/* A task takes the first row of its table that its input fits in. Each row is compiled for every
 * type and operator. */
struct LaunchTuning {
    uint64_t most_bytes;
    unsigned threads; /* per block; a power of two for fold and scan */
    unsigned vectors; /* of 16 bytes, that a thread has in flight */
    unsigned fan;     /* other blocks' results that a thread waits for at once; 0 to use a relay */
    bool streams; /* on Hopper: stagger the start, prefetch, and store through the copy engine */
};

inline constexpr LaunchTuning fold_tunings[] = {
    {4 * KiB, 128, 2, 1, false},
    {2 * MiB, 256, 4, 4, false},
    {any_size, 512, 4, 4, false},
};

/* An odd number of vectors keeps neighbouring threads off each other's shared-memory banks. */
inline constexpr LaunchTuning scan_tunings[] = {
    {256 * KiB, 128, 3, 1, false},
    {2 * MiB, 128, 7, 2, false},
    {6 * MiB, 128, 15, 2, true},
    {any_size, 128, 15, 0, true},
};

inline constexpr LaunchTuning saxpy_tunings[] = {
    {4 * MiB, 256, 1, 0, false},
    {any_size, 768, 1, 0, false},
};

/* How far ahead of its own tile a streaming block prefetches. Much further, and the lines leave the
 * cache before they are used. */
constexpr uint64_t scan_prefetch_bytes = 4 * MiB;

/* Prefetching pays only from this much input, and only where as much is written as read. */
constexpr uint64_t scan_least_prefetched_bytes = 128 * MiB;

/* The pace at which its first blocks start: about what Hopper's memory gives in one SM clock. */
constexpr unsigned scan_bytes_per_clock = 2 * KiB;

/* The shared memory of one Hopper SM. */
constexpr unsigned sm_shared_bytes = 228 * KiB;

/* The kernels for lines and columns are compiled once for all sizes, and size their tiles when they
 * are planned. */
constexpr unsigned tile_threads = 128, tile_blocks_per_sm = 7;

/* For their block_number(). Hopper deals blocks out to 8 SMs in turn, and then to the others. This
 * must share no factor with either count, or an SM gets neighbouring tiles. */
constexpr unsigned tile_block_columns = 13;

/* What a fold spends on a line, apart from its items, counted in items. */
constexpr unsigned line_work = 8;

struct TileTuning {
    unsigned least_bytes, most_bytes; /* of shared memory for a block's tile */
    unsigned tiles_per_sm;            /* between those bounds, the input is cut into this many */
    unsigned prefetch_bytes;          /* how far ahead a block prefetches input; 0 for never */
    unsigned bytes_per_clock;         /* the pace of a staggered start; 0 for none */

    unsigned tile_bytes(uint64_t all_bytes, unsigned multiprocessors) const
    {
        return std::clamp<uint64_t>(all_bytes / (multiprocessors * tiles_per_sm), least_bytes,
                                    most_bytes);
    }

    /* Prefetching pays only on long inputs. */
    unsigned prefetched(uint64_t all_bytes) const
    {
        return all_bytes < scan_least_prefetched_bytes ? 0 : prefetch_bytes;
    }
    unsigned stagger_clocks(unsigned bytes) const
    {
        return bytes_per_clock ? bytes / bytes_per_clock : 0;
    }
};

inline constexpr TileTuning line_scan_tuning = {6 * KiB, 26 * KiB, 2, 4 * MiB, 2 * KiB};
/* For pairs, and for widening. */
inline constexpr TileTuning line_scan_pair_tuning = {6 * KiB, 30 * KiB, 2, 0, 2 * KiB};
inline constexpr TileTuning line_scan_widen_tuning = {6 * KiB, 36 * KiB, 2, 4 * MiB, 2 * KiB};

/* For a scan's tiles of whole rows; the second is for pairs and widening. A tile grows to hold one
 * row of up to `whole_row_bytes`. */
inline constexpr TileTuning whole_rows_tuning = {6 * KiB, 22 * KiB, 8, 0, 0};
inline constexpr TileTuning whole_rows_large_tuning = {6 * KiB, 30 * KiB, 4, 0, 0};
constexpr unsigned whole_row_bytes = 33 * KiB;

/* Lines that average under `dense_line_items` take more instructions, and so need more warps. */
inline constexpr TileTuning line_fold_tuning = {12 * KiB, 38 * KiB, 2, 0, 0};
inline constexpr TileTuning line_fold_dense_tuning = {12 * KiB, 28 * KiB, 2, 0, 0};
constexpr unsigned dense_line_items = 20;

inline constexpr TileTuning short_line_fold_tuning = {4 * KiB, 24 * KiB, 8, 0, 0};

/* For tiles of columns: in general, for pairs, for up to `few_columns` of them, and where they hold
 * whole lines. */
inline constexpr TileTuning column_tuning = {6 * KiB, 34 * KiB, 4, 4 * MiB, 2 * KiB};
inline constexpr TileTuning column_pair_tuning = {6 * KiB, 40 * KiB, 4, 0, 2 * KiB};
inline constexpr TileTuning few_columns_tuning = {6 * KiB, 30 * KiB, 4, 0, 0};
inline constexpr TileTuning whole_columns_tuning = {6 * KiB, 28 * KiB, 7, 0, 0};
constexpr unsigned few_columns = 16;

/* A fold whose input is larger than the cache marks it to leave first, if the results then stay. */
template <class M>
bool fold_evicts_input(const harness_task &task)
{
    return task.n * sizeof(typename M::Item) >= 64 * MiB &&
           task.segments * sizeof(typename M::Element) <= 40 * MiB;
}

/* Into how many parts, of one block each, a fold cuts each of `rows` long rows. Parts are short,
 * but there are no more than one block can join quickly. Where that makes them long, they fill the
 * card a whole number of times. */
constexpr unsigned row_parts(uint64_t row_steps, uint64_t rows, unsigned resident_blocks,
                             bool has_pairs)
{
    const uint64_t part_steps =
        row_steps <= 2
            ? 2
            : std::clamp<uint64_t>(rows * row_steps / (4 * resident_blocks), 1, has_pairs ? 3 : 4);
    uint64_t most_blocks = rows * 1024;
    if (most_blocks > resident_blocks)
        most_blocks -= most_blocks % resident_blocks;
    return std::min((row_steps + part_steps - 1) / part_steps, most_blocks / rows);
}

/* How many columns a tile takes of a row of `inner`. Narrow strips leave few carries to pass on;
 * wide ones suit the memory, above all where rows do not start on its 32-byte sectors. */
constexpr unsigned tuned_strip_columns(uint64_t inner, unsigned input_bytes, bool has_pairs)
{
    if (input_bytes == 1 || inner * input_bytes % 32 != 0)
        return tile_threads;
    return input_bytes == 2 || (input_bytes == 4 && inner >= 256 && !has_pairs) ? 64 : 32;
}

/* A scan of lines that cross this many tiles of whole rows prefetches its input. */
constexpr unsigned tall_line_tiles = 64;

/* It also gives each column a relay, if there are no more columns than this. */
constexpr unsigned most_column_relays(unsigned multiprocessors)
{
    return std::min(multiprocessors / 4, 32u);
}

/* How many lines the neighbouring threads of a direct fold take. Each edge of a strip that is not
 * aligned costs a line of the cache, but narrow strips leave fewer parts to join. */
constexpr unsigned column_fold_strip_lines(uint64_t row_bytes, uint64_t rows)
{
    return row_bytes % 128 == 0 || rows * row_bytes <= 16 * MiB ? 32 : 128;
}

/* A thread that reads columns directly has this much in flight. In a fold of long ones it takes at
 * least so many such batches. */
constexpr unsigned column_batch_bytes = 64, column_least_batches = 2;

/* Which equal lines have a kernel of their own. A task takes the first that it suits. */
struct Shape {
    uint64_t outer, length, inner;
    unsigned input_bytes;
    bool has_pairs, scans;

    constexpr uint64_t matrix_bytes() const
    {
        return length * inner * input_bytes * (has_pairs ? 2 : 1);
    }

    constexpr bool suits_row_fold() const
    {
        return !scans && inner == 1 && matrix_bytes() >= (outer <= 1024 ? KiB : 6 * KiB);
    }

    constexpr bool suits_short_line_fold() const
    {
        return !scans && matrix_bytes() <= 10 * KiB && (inner == 1 || length < 64);
    }

    constexpr bool suits_short_columns() const
    {
        return inner >= 128 && input_bytes > 1 &&
               (outer * length < 24 || (!scans && length >= 6 && length < 16));
    }

    constexpr bool suits_column_fold() const
    {
        return !scans && inner > 1 && length >= 16 && (!has_pairs || inner * input_bytes >= 64);
    }
};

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
