/* How an array of columns is cut into tiles.
 *
 * outer x length x inner is a matrix of outer * length rows, in which every column's line ends each
 * `length` rows. A tile is where a band of rows meets a strip of columns. Bands, and the rows in
 * them, are numbered in reading order. */
#ifndef CUDA_TUNED_COLUMN_TILES_CUH
#define CUDA_TUNED_COLUMN_TILES_CUH

#include "divisor.cuh"
#include "lines.cuh"
#include "rectangle.cuh"

namespace tuned
{

struct ColumnTile {
    unsigned band, strip, rows, columns;
    uint64_t first_row; /* the lowest in memory */
};

/* The bytes of an item in shared memory, of an Input, and of a scan's result; 0 for a fold's. */
struct ColumnBytes {
    unsigned held, input, result;
};

struct ColumnTiles {
    uint64_t outer, rows, inner;
    Divisor<uint64_t> length, band_rows;
    Divisor<unsigned> strips, strip_columns;
    Divisor<unsigned> period; /* `length`, cut to beyond_tile */
    unsigned bands;
    unsigned overlap;     /* how many columns a strip shares with the next */
    unsigned pitch;       /* of a tile in shared memory, in items */
    unsigned width_bits;  /* the vectors that cover a strip hold at most 2^width_bits columns */
    unsigned groups, run; /* a strip's threads form groups, and each takes a run of a band's rows */
    unsigned relays;      /* one for each column of a narrow, tall scan; otherwise 0 */
    bool holds_lines;     /* a band is whole lines, so tiles need nothing from each other */
    bool reverse;

    static ColumnTiles of(const harness_task &task, unsigned multiprocessors, ColumnBytes bytes)
    {
        const auto items_of = [&](const TileTuning &tuning) {
            return tuning.tile_bytes(task.n * bytes.held, multiprocessors) / bytes.held;
        };
        ColumnTiles tiles = {};
        tiles.outer = task.outer;
        tiles.rows = task.outer * task.length;
        tiles.inner = task.inner;
        tiles.length = Divisor<uint64_t>::of(task.length);
        tiles.period = Divisor<unsigned>::of(std::min<uint64_t>(task.length, beyond_tile));
        tiles.reverse = has_feature(task, HARNESS_FEATURE_REVERSE);
        const bool has_pairs = task.op == HARNESS_AFFINE;
        const unsigned items = items_of(task.inner <= few_columns ? few_columns_tuning
                                        : has_pairs               ? column_pair_tuning
                                                                  : column_tuning);
        tiles.cut_strips(items, bytes, has_pairs);
        tiles.cut_bands(items, items_of(whole_columns_tuning), bytes.input);
        if (bytes.result > 0 && tiles.is_tall() &&
            task.inner <= most_column_relays(multiprocessors))
            tiles.relays = task.inner;
        return tiles;
    }

    /* For tiles of about so many items.
     *
     * Where rows start within a vector, they lie in shared memory as they do outside it, with room
     * for the vectors at their ends. The strips of a scan then overlap, so that each of them can
     * store whole sectors. */
    void cut_strips(unsigned items, ColumnBytes bytes, bool has_pairs)
    {
        const unsigned width = vector_bytes / bytes.input;
        unsigned widest = tuned_strip_columns(inner, bytes.input, has_pairs);
        while (widest < tile_threads && 2 * widest * length <= items)
            widest *= 2;
        unsigned columns = pitch = widest;
        if (inner <= tile_threads && inner % widest != 0) {
            columns = pitch = inner;
        } else if (inner % width != 0) {
            overlap = inner * bytes.result % sector_bytes ? sector_bytes / bytes.result - 1 : 0;
            const uint64_t count = divide_up(inner - overlap, widest - width - overlap);
            columns = divide_up(inner - overlap, count) + overlap;
            pitch = (divide_up(columns, width) + 1) * width + inner % width;
        }
        width_bits = __builtin_ctz(widest);
        strip_columns = Divisor<unsigned>::of(columns);
        strips = Divisor<unsigned>::of(divide_up(inner - overlap, columns - overlap));
        groups = tile_threads / columns;
    }

    /* For tiles of about `items`, or `whole_items` if they hold whole lines. Otherwise bands start
     * on vectors. Odd runs avoid bank conflicts between the groups of a warp. */
    void cut_bands(unsigned items, unsigned whole_items, unsigned input_bytes)
    {
        const unsigned unit = vector_bytes / natural_alignment(strip_columns * input_bytes);
        const unsigned odd_run = (std::max(items / (groups * pitch), 1u) - 1) | 1;
        holds_lines = length * pitch <= items;
        band_rows = Divisor<uint64_t>::of(
            holds_lines ? std::max<uint64_t>(whole_items / (length * pitch), 1) * length
                        : std::max(groups * odd_run / unit, 1u) * unit);
        bands = divide_up(rows, band_rows);
        run = divide_up(band_rows, groups) | (strip_columns < warp_lanes);
    }

    bool is_tall() const { return strips == 1 && length >= tall_line_tiles * band_rows; }

    /* A scan in place must not read columns that another tile writes. */
    void drop_overlap()
    {
        overlap = 0;
        strips = Divisor<unsigned>::of(divide_up(inner, strip_columns));
    }

    __host__ __device__ unsigned count() const { return bands * strips; }

    __device__ ColumnTile at(unsigned tile) const
    {
        const unsigned band = strips.quotient(tile), strip = strips.remainder(tile);
        const uint64_t first_row = uint64_t{reverse ? bands - 1 - band : band} * band_rows;
        const unsigned height = min(rows - first_row, band_rows.value);
        const unsigned columns =
            min(inner - uint64_t{strip} * (strip_columns - overlap), uint64_t{strip_columns});
        return {band, strip, height, columns, first_row};
    }

    /* How many rows are read before the tile's. */
    __device__ uint64_t rows_before(const ColumnTile &tile) const
    {
        return reverse ? rows - tile.first_row - tile.rows : tile.first_row;
    }

    /* How many bands before the tile's hold some of the `count` rows just before it. Only the first
     * band can be short, and no line starts before it. */
    __device__ unsigned bands_holding(uint64_t count) const
    {
        return band_rows.quotient(count + band_rows - 1);
    }

    __device__ bool overlaps_before(const ColumnTile &tile) const
    {
        return overlap > 0 && tile.strip > 0;
    }

    __device__ bool overlaps_after(const ColumnTile &tile) const
    {
        return overlap > 0 && tile.strip + 1 < strips;
    }

    /* Where the tile's strip starts in row number `row` of an array. */
    __device__ uint64_t index(const ColumnTile &tile, uint64_t row) const
    {
        return row * inner + uint64_t{tile.strip} * (strip_columns - overlap);
    }

    /* Where a tile from `global` goes in a part of shared memory: aligned as it is in global
     * memory, if its rows have room for that. */
    template <class T>
    __device__ T *place(char *part, const T *global) const
    {
        const unsigned shift = strips == 1             ? misalignment(global, line_bytes)
                               : pitch > strip_columns ? misalignment(global, vector_bytes)
                                                       : 0;
        return reinterpret_cast<T *>(part + (shift % sizeof(T) ? 0 : shift));
    }

    /* `rows` rows of the tile's strip, in an array with `stride` Ts for each item. */
    template <class Scalar, class T>
    __device__ Rectangle<Scalar> rectangle(const ColumnTile &tile, T *shared, const T *global,
                                           unsigned rows, unsigned stride = 1) const
    {
        const unsigned bytes = stride * sizeof(T);
        const unsigned vector_bits = __ffs(bytes << width_bits) - __ffs(vector_bytes);
        return {reinterpret_cast<char *>(shared),
                reinterpret_cast<char *>(const_cast<T *>(global)),
                rows,
                tile.columns * bytes,
                pitch * bytes,
                inner * bytes,
                vector_bits};
    }
};

/* Where lines end in a band: after `first` rows, and then every `period`. */
struct LineEnds {
    unsigned first;
    const Divisor<unsigned> &period;

    /* How many lines end within that many rows. */
    __device__ unsigned within(unsigned rows) const
    {
        return rows < first ? 0 : period.quotient(rows - first) + 1;
    }

    /* How many rows come before the end numbered `end`. */
    __device__ unsigned rows_to(unsigned end) const { return first + end * period; }
};

} // namespace tuned

#endif
