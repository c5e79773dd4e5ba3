/* How an array of columns is cut into tiles.
 *
 * outer x length x inner is a matrix of outer * length rows, in which every column's line ends each
 * `length` rows. A tile is where a band of rows meets a strip of columns. Bands, and the rows in
 * them, are numbered in reading order. */
#ifndef CUDA_TUNED_COLUMN_TILES_CUH
#define CUDA_TUNED_COLUMN_TILES_CUH

#include "lines.cuh"
#include "rectangle.cuh"

namespace tuned
{

struct ColumnTile {
    unsigned band, strip, rows, columns;
    uint64_t first_row; /* the lowest in memory */
};

struct ColumnTiles {
    uint64_t outer, length, inner;
    unsigned band_rows, bands, strip_columns, strips;
    unsigned groups, run; /* a strip's threads form groups, and each takes a run of a band's rows */
    bool reverse;

    /* For tiles of about `tile_bytes`, of which each item takes `item_bytes`. */
    static ColumnTiles of(const harness_task &task, unsigned tile_bytes, unsigned item_bytes,
                          unsigned input_bytes)
    {
        const uint64_t rows = task.outer * task.length;
        const unsigned items = tile_bytes / item_bytes;
        /* A matrix of few rows fills its tiles with more columns. */
        unsigned columns = tuned_strip_columns(task.inner, input_bytes);
        while (columns < tile_threads && 2 * columns * rows <= items)
            columns *= 2;
        if (task.inner <= tile_threads && task.inner % columns != 0)
            columns = task.inner;

        /* Bands start on vectors, and odd runs avoid bank conflicts. */
        const unsigned groups = tile_threads / columns;
        const unsigned unit = vector_bytes / natural_alignment(columns * input_bytes);
        const unsigned odd_run = (std::max(items / (groups * columns), 1u) - 1) | 1;
        const unsigned band_rows = std::max(groups * odd_run / unit, 1u) * unit;
        return {task.outer,
                task.length,
                task.inner,
                band_rows,
                static_cast<unsigned>(divide_up(rows, band_rows)),
                columns,
                static_cast<unsigned>(divide_up(task.inner, columns)),
                groups,
                static_cast<unsigned>(divide_up(band_rows, groups)),
                has_feature(task, HARNESS_FEATURE_REVERSE)};
    }

    __host__ __device__ unsigned count() const { return bands * strips; }

    __device__ ColumnTile at(unsigned tile) const
    {
        const unsigned band = tile / strips, strip = tile % strips;
        const uint64_t first_row = uint64_t{reverse ? bands - 1 - band : band} * band_rows;
        const unsigned rows = min(outer * length - first_row, uint64_t{band_rows});
        const unsigned columns =
            min(inner - uint64_t{strip} * strip_columns, uint64_t{strip_columns});
        return {band, strip, rows, columns, first_row};
    }

    /* How many rows are read before the tile's. */
    __device__ uint64_t rows_before(const ColumnTile &tile) const
    {
        return reverse ? outer * length - tile.first_row - tile.rows : tile.first_row;
    }

    /* How many bands before the tile's hold some of the `rows` just before it. Only the first band
     * can be short, and no line starts before it. */
    __device__ unsigned bands_holding(uint64_t rows) const { return divide_up(rows, band_rows); }

    /* Where the tile's strip starts in row number `row` of an array. */
    __device__ uint64_t index(const ColumnTile &tile, uint64_t row) const
    {
        return row * inner + uint64_t{tile.strip} * strip_columns;
    }

    /* `rows` rows of the tile's strip, in an array with `stride` elements for each item. */
    __device__ Rectangle rectangle(const ColumnTile &tile, unsigned rows, unsigned stride = 1) const
    {
        return {rows, tile.columns * stride, strip_columns * stride, inner * stride};
    }
};

/* Where lines end in a band: after `first` rows, and then every `period`. */
struct LineEnds {
    unsigned first, period;

    /* How many lines end within that many rows. */
    __device__ unsigned within(unsigned rows) const
    {
        return rows < first ? 0 : (rows - first) / period + 1;
    }

    /* How many rows come before the end numbered `end`. */
    __device__ unsigned rows_to(unsigned end) const { return first + end * period; }
};

} // namespace tuned

#endif
