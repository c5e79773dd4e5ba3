/* Scan and fold of columns, in tiles.
 *
 * A block holds one tile in shared memory, and each thread takes a run of rows in one column. It
 * folds the run, learns the fold of the runs and tiles above it, and scans from there. A scan keeps
 * every result. A fold keeps those where a line ends, and skips the scan where none does. */
#ifndef CUDA_TUNED_COLUMNS_CUH
#define CUDA_TUNED_COLUMNS_CUH

#include "block.cuh"
#include "column_exchange.cuh"
#include "side_by_side.cuh"

namespace tuned
{

/* M is Single, or SideBySide<Single>. */
template <class M, class Single>
struct Columns {
    using Input = typename M::Input;
    using Element = typename M::Element;
    using Partial = typename M::Partial;
    static constexpr unsigned threads = tile_threads, blocks_per_sm = tile_blocks_per_sm;
    static constexpr bool has_pairs = sizeof(typename M::Item) > sizeof(Input);

    ColumnTiles tiles;
    const Input *in, *in_b; /* the second is NULL unless pairs are split */
    Element *out;
    Slots<M> slots;
    Partial init;
    bool scans, inclusive;
    /* Where those parts of shared memory start. The second is 0 if results replace the input. */
    unsigned b_part, results_part;
    unsigned stagger_clocks, prefetch_items;

    __device__ ColumnExchange<M> exchange() const { return {tiles, slots, init}; }

    /* How many Inputs of `in` an item has. */
    __device__ unsigned stride() const { return has_pairs && !in_b ? 2 : 1; }

    __device__ Partial read(const Input *item, unsigned b_offset) const
    {
        if constexpr (has_pairs)
            return M::lift({item[0], item[b_offset]});
        else
            return M::lift(*item);
    }

    /* Steps through one column of `rows` rows in shared memory, in reading order. */
    template <class T>
    struct Cursor {
        T *at;
        int step;
    };

    template <class T>
    __device__ Cursor<T> cursor(T *column, unsigned pitch, unsigned row, unsigned rows) const
    {
        const int step = tiles.reverse ? -static_cast<int>(pitch) : pitch;
        return {column + (tiles.reverse ? (rows - 1) * pitch : 0) + static_cast<int>(row) * step,
                step};
    }

    /* Calls visit(item) `count` times. Reading a few ahead lets loads overlap with its stores. */
    template <class Visit>
    __device__ void for_items(Cursor<const Input> from, unsigned b_offset, unsigned count,
                              Visit visit) const
    {
        constexpr unsigned batch = 4;
#pragma unroll 1
        for (; count >= batch; count -= batch) {
            Partial items[batch];
#pragma unroll
            for (unsigned k = 0; k < batch; k++, from.at += from.step)
                items[k] = read(from.at, b_offset);
#pragma unroll
            for (const Partial &item : items)
                visit(item);
        }
#pragma unroll 1
        for (; count > 0; count--, from.at += from.step)
            visit(read(from.at, b_offset));
    }

    /* One thread calls this, for a tile of whole rows without pairs. Another block will soon want
     * these items. */
    __device__ void prefetch_input(const ColumnTile &tile) const
    {
        const uint64_t n = tiles.rows * tiles.inner,
                       ahead = tiles.rows_before(tile) * tiles.inner + prefetch_items;
        const unsigned count = tiles.band_rows * tiles.inner;
        if constexpr (ptx::has_copy_engine)
            if (ahead + count <= n)
                ptx::prefetch_within(in + (tiles.reverse ? n - ahead - count : ahead),
                                     count * sizeof(Input));
    }

    /* Returns where the tile of `array` will be, in its part of shared memory. */
    __device__ Input *start_load(const ColumnTile &tile, const Input *array, unsigned part) const
    {
        const Input *global = array + tiles.index(tile, tile.first_row) * stride();
        Input *shared = tiles.place(dynamic_shared() + part, global);
        tiles.template rectangle<typename Single::Input>(tile, shared, global, tile.rows, stride())
            .start_load(array, array + tiles.rows * tiles.inner * stride());
        return shared;
    }

    /* The run's line ends after `rows_left` rows, and the next ones every `period`. */
    __device__ void scan_run(Cursor<const Input> from, unsigned b_offset, unsigned count,
                             Cursor<Element> to, Partial running, unsigned rows_left,
                             unsigned period) const
    {
        const auto advance = [&](Partial item, bool keeps, bool inclusive) {
            const Partial next = M::combine(running, item);
            if (keeps) {
                *to.at = M::result(inclusive ? next : running);
                to.at += to.step;
            }
            running = next;
        };
        if (scans && __all_sync(all_lanes, rows_left >= count)) {
            if (inclusive)
                return for_items(from, b_offset, count,
                                 [&](Partial item) { advance(item, true, true); });
            return for_items(from, b_offset, count,
                             [&](Partial item) { advance(item, true, false); });
        }
        for_items(from, b_offset, count, [&](Partial item) {
            const bool ends_line = --rows_left == 0;
            advance(item, scans || ends_line, inclusive);
            running = ends_line ? init : running;
            rows_left = ends_line ? period : rows_left;
        });
    }

    __device__ void do_tile(const ColumnTile &tile) const
    {
        if (threadIdx.x == warp_lanes && prefetch_items > 0)
            prefetch_input(tile);
        Input *input = start_load(tile, in, 0);
        const unsigned b_offset = has_pairs && in_b ? start_load(tile, in_b, b_part) - input : 1;

        const uint64_t lines_before = tiles.length.quotient(tiles.rows_before(tile));
        const uint64_t line_rows = tiles.rows_before(tile) - lines_before * tiles.length;
        const LineEnds ends = {within_tile(tiles.length - line_rows), tiles.period};
        const unsigned pitch = tiles.pitch, column = tiles.strip_columns.remainder(threadIdx.x);
        const unsigned first =
            column < tile.columns
                ? min(tiles.strip_columns.quotient(threadIdx.x) * tiles.run, tile.rows)
                : tile.rows;
        const unsigned end = min(first + tiles.run, tile.rows);
        const unsigned ends_before = ends.within(first), ends_through = ends.within(end);
        const auto input_from = [&](unsigned row) {
            return cursor<const Input>(input + column * stride(), pitch * stride(), row, tile.rows);
        };
        ptx::await_copies();
        __syncthreads();

        /* Only the run's last line matters to later runs. */
        const bool has_end = ends_through > ends_before;
        const unsigned last_start = has_end ? ends.rows_to(ends_through - 1) : first;
        Partial total = has_end ? init : M::identity();
        for_items(input_from(last_start), b_offset, end - last_start,
                  [&](Partial item) { total = M::combine(total, item); });
        const unsigned result_rows = scans ? tile.rows : ends.within(tile.rows);
        const Partial prefix =
            exchange().prefix(tile, line_rows, {total, has_end}, result_rows > 0);
        /* With several groups, the exchange has waited for all threads to read the input. */
        if (result_rows == 0) {
            if (tiles.groups == 1)
                __syncthreads();
            return;
        }
        const uint64_t first_line =
            tiles.reverse ? tiles.outer - lines_before - result_rows : lines_before;
        Element *global = out + tiles.index(tile, scans ? tile.first_row : first_line);
        Element *results = results_part ? tiles.place(dynamic_shared() + results_part, global)
                                        : reinterpret_cast<Element *>(input);
        if (scans || has_end)
            scan_run(input_from(first), b_offset, end - first,
                     cursor(results + column, pitch, scans ? first : ends_before, result_rows),
                     prefix, ends.rows_to(ends_before) - first, ends.period);
        tiles.template rectangle<typename Single::Element>(tile, results, global, result_rows)
            .store(tiles.overlaps_before(tile), tiles.overlaps_after(tile), prefetch_items > 0);
    }

    __device__ void operator()() const
    {
        unsigned tile = blockIdx.x;
        if (!tiles.holds_lines) {
            const unsigned block = block_number(tile_block_columns);
            if (block < tiles.relays)
                return exchange().relay_of(block)();
            tile = block - tiles.relays;
            stagger(tile * stagger_clocks);
        }
        for (; tile < tiles.count(); tile += gridDim.x - tiles.relays) {
            exchange().prefetch(tile);
            do_tile(tiles.at(tile));
        }
    }

    /* Sizes the tiles, and returns the bytes of shared memory that a block needs. */
    unsigned lay_out(const Plan &plan, const harness_task &task, bool in_place)
    {
        constexpr unsigned item_bytes = sizeof(typename M::Item);
        scans = task.primitive == HARNESS_SCAN;
        const bool split = has_feature(task, HARNESS_FEATURE_SPLIT);
        const bool replaces = scans && (split || item_bytes == sizeof(Element));
        const uint64_t rows_per_result = scans ? 1 : task.length;
        /* The results of long lines take too little room to count. */
        const bool counts_results = !replaces && rows_per_result < 64;
        const unsigned held_bytes =
            item_bytes + (counts_results ? divide_up(sizeof(Element), rows_per_result) : 0);
        tiles = ColumnTiles::of(task, plan.multiprocessors,
                                {held_bytes, sizeof(Input), scans ? unsigned{sizeof(Element)} : 0});
        if (in_place)
            tiles.drop_overlap();

        const auto part_bytes = [&](unsigned rows, unsigned bytes) -> unsigned {
            return (divide_up(rows * tiles.pitch * bytes, line_bytes) + 1) * line_bytes;
        };
        b_part = part_bytes(tiles.band_rows, split ? sizeof(Input) : item_bytes);
        const unsigned input_bytes = split ? 2 * b_part : b_part;
        results_part = replaces ? 0 : input_bytes;
        stagger_clocks = column_tuning.stagger_clocks(input_bytes);
        const bool prefetches = scans && !has_pairs && tiles.is_tall();
        prefetch_items =
            prefetches ? column_tuning.prefetched(task.n * held_bytes) / item_bytes : 0;
        const unsigned result_rows = divide_up(tiles.band_rows, rows_per_result);
        return input_bytes + (replaces ? 0 : part_bytes(result_rows, sizeof(Element)));
    }
};

template <class M, class Single>
cudaError_t launch_columns(const Plan &plan, const harness_task &given, cudaStream_t stream)
{
    const harness_task task = task_for<M>(given);
    Columns<M, Single> columns;
    columns.lay_out(plan, task, task.out == task.in || task.out == task.in_b);
    columns.in = static_cast<const typename M::Input *>(task.in);
    columns.in_b = static_cast<const typename M::Input *>(
        has_feature(task, HARNESS_FEATURE_SPLIT) ? task.in_b : nullptr);
    columns.out = static_cast<typename M::Element *>(task.out);
    columns.slots = slots_of<M>(plan);
    columns.init = M::start(task.init);
    columns.inclusive = task.inclusive || !columns.scans;
    const ColumnTiles &tiles = columns.tiles;
    const unsigned blocks = tiles.holds_lines
                                ? tiles.count()
                                : std::min(tiles.count() + tiles.relays, plan.most_blocks);
    return launch(plan, stream, kernel_of<Columns<M, Single>>, blocks, tile_threads, columns,
                  !tiles.holds_lines);
}

template <harness_op Op>
cudaError_t plan_columns(Plan &plan, const harness_task &task)
{
    return with_column_monoid<Op>(task, [&](auto monoid, auto single) {
        using M = decltype(monoid);
        using Body = Columns<M, decltype(single)>;
        Body columns;
        plan.shared_bytes = columns.lay_out(plan, task_for<M>(task), false);
        plan.scratch_bytes = ColumnExchange<M>::scratch_bytes(columns.tiles);
        plan.launcher = launch_columns<M, decltype(single)>;
        return measure_kernel(plan, kernel_of<Body>, tile_threads);
    });
}

} // namespace tuned

#endif
