/* Scan and fold of columns, in tiles.
 *
 * A block holds one tile in shared memory, and each thread takes a run of rows in one column. It
 * folds the run, learns the fold of the runs and tiles above it, and scans from there. A scan keeps
 * every result. A fold keeps those where a line ends, and skips the scan where none does. */
#ifndef CUDA_TUNED_COLUMNS_CUH
#define CUDA_TUNED_COLUMNS_CUH

#include "block.cuh"
#include "column_fold.cuh"
#include "column_tiles.cuh"
#include "select.cuh"
#include "tree.cuh"

namespace tuned
{

template <class M>
struct Columns {
    using Input = typename M::Input;
    using Element = typename M::Element;
    using Partial = typename M::Partial;
    using S = Segmented<M>;
    static constexpr bool has_pairs = sizeof(typename M::Item) > sizeof(Input);

    ColumnTiles tiles;
    const Input *in, *in_b; /* the second is NULL unless pairs are split */
    Element *out;
    Slots<M> slots; /* one for each column of each band but the last */
    Partial init;
    bool scans, inclusive;
    unsigned b_offset;       /* in shared memory, how many Inputs each b lies past its a */
    unsigned results_offset; /* in bytes; 0 where results replace the input */
    unsigned blocks_per_sm, stagger_clocks;

    /* How many Inputs of `in` an item has. */
    __device__ unsigned stride() const { return has_pairs && !in_b ? 2 : 1; }

    __device__ Partial read(const Input *item) const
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
    __device__ void for_items(Cursor<const Input> from, unsigned count, Visit visit) const
    {
        constexpr unsigned batch = 4;
#pragma unroll 1
        for (; count >= batch; count -= batch) {
            Partial items[batch];
#pragma unroll
            for (unsigned k = 0; k < batch; k++, from.at += from.step)
                items[k] = read(from.at);
#pragma unroll
            for (const Partial &item : items)
                visit(item);
        }
#pragma unroll 1
        for (; count > 0; count--, from.at += from.step)
            visit(read(from.at));
    }

    __device__ void start_load(const ColumnTile &tile, Input *input) const
    {
        const uint64_t index = tiles.index(tile, tile.first_row) * stride();
#pragma unroll 1
        for (unsigned array = 0; array < (has_pairs && in_b ? 2 : 1); array++)
            tiles.rectangle(tile, tile.rows, stride())
                .start_load(input + array * b_offset, (array ? in_b : in) + index);
    }

    /* The tree of the line that has had `line_rows` rows before the tile. */
    __device__ Tree<M> tree_of(const ColumnTile &tile, unsigned column, uint64_t line_rows) const
    {
        const unsigned band_slots = tiles.strips * tiles.strip_columns,
                       earlier = tiles.bands_holding(line_rows);
        const uint64_t first =
            uint64_t{tile.band - earlier} * band_slots + tile.strip * tiles.strip_columns + column;
        return {{slots.at + first, slots.epoch}, band_slots, earlier};
    }

    /* Each thread gets the fold of the runs of its column up to its own, and in `before` of those
     * before its own. */
    __device__ typename S::Partial scan_runs(typename S::Partial own,
                                             typename S::Partial &before) const
    {
        __shared__ typename S::Partial of_run[2][tile_threads];
        before = S::identity();
#pragma unroll 1
        for (unsigned distance = tiles.strip_columns, side = 0;
             distance < tiles.groups * tiles.strip_columns; distance *= 2, side ^= 1) {
            of_run[side][threadIdx.x] = own;
            __syncthreads();
            if (threadIdx.x >= distance) {
                const typename S::Partial earlier = of_run[side][threadIdx.x - distance];
                own = S::combine(earlier, own);
                before = S::combine(earlier, before);
            }
        }
        return own;
    }

    /* Each thread passes the fold of its run, and if the tile `has_results`, gets that of its line
     * before the run. The threads of a column divide the polling, whose trips then overlap. */
    __device__ Partial prefix_of(const ColumnTile &tile, uint64_t line_rows,
                                 typename S::Partial own, bool has_results) const
    {
        __shared__ Partial parts[tile_threads];
        const unsigned columns = tiles.strip_columns, group = threadIdx.x / columns,
                       column = threadIdx.x % columns;
        typename S::Partial before;
        const typename S::Partial through = scan_runs(own, before);
        const bool publishes =
            group == tiles.groups - 1 && column < tile.columns && tile.band + 1 < tiles.bands;
        if (!publishes && !has_results)
            return init;
        const Tree<M> tree = tree_of(tile, column, line_rows);
        /* A line that starts in this tile has it as its tile 0. */
        if (publishes && (through.has_head || tree.tile == 0))
            tree.slots.publish(tree.tile * tree.stride, S::resume(init, through));
        else if (publishes)
            tree.publish(through.value);
        if (!has_results || tree.tile == 0)
            return S::resume(init, before);

        const unsigned sizes = tree.sizes(), helpers = min(tiles.groups, sizes);
        if (group < helpers && column < tile.columns)
            parts[threadIdx.x] =
                tree.part_of_prefix(group, group + 1 < helpers ? group + 1 : sizes);
        __syncthreads();
        Partial carry = parts[column];
#pragma unroll 1
        for (unsigned helper = 1; helper < helpers; helper++)
            carry = M::combine(parts[helper * columns + column], carry);
        return S::resume(carry, before);
    }

    /* The run's line ends after `rows_left` rows, and the next ones every `period`. */
    __device__ void scan_run(Cursor<const Input> from, unsigned count, Cursor<Element> to,
                             Partial running, unsigned rows_left, unsigned period) const
    {
        const auto advance = [&](Partial item, bool keeps) {
            const Partial next = M::combine(running, item);
            if (keeps) {
                *to.at = M::result(inclusive ? next : running);
                to.at += to.step;
            }
            running = next;
        };
        if (scans && __all_sync(all_lanes, rows_left >= count))
            return for_items(from, count, [&](Partial item) { advance(item, true); });
        for_items(from, count, [&](Partial item) {
            const bool ends_line = --rows_left == 0;
            advance(item, scans || ends_line);
            running = ends_line ? init : running;
            rows_left = ends_line ? period : rows_left;
        });
    }

    __device__ void do_tile(const ColumnTile &tile) const
    {
        auto *input = reinterpret_cast<Input *>(dynamic_shared());
        auto *results = reinterpret_cast<Element *>(dynamic_shared() + results_offset);
        start_load(tile, input);

        const uint64_t lines_before = tiles.rows_before(tile) / tiles.length;
        const uint64_t line_rows = tiles.rows_before(tile) - lines_before * tiles.length;
        const LineEnds ends = {within_tile(tiles.length - line_rows), within_tile(tiles.length)};
        const unsigned pitch = tiles.strip_columns, column = threadIdx.x % pitch;
        const unsigned first =
            column < tile.columns ? min(threadIdx.x / pitch * tiles.run, tile.rows) : tile.rows;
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
        for_items(input_from(last_start), end - last_start,
                  [&](Partial item) { total = M::combine(total, item); });
        const unsigned result_rows = scans ? tile.rows : ends.within(tile.rows);
        const Partial prefix = prefix_of(tile, line_rows, {total, has_end}, result_rows > 0);
        /* With several groups, scan_runs() has waited for all threads to read the input. */
        if (result_rows == 0) {
            if (tiles.groups == 1)
                __syncthreads();
            return;
        }
        if (scans || has_end)
            scan_run(input_from(first), end - first,
                     cursor(results + column, pitch, scans ? first : ends_before, result_rows),
                     prefix, ends.rows_to(ends_before) - first, ends.period);
        const uint64_t first_line =
            tiles.reverse ? tiles.outer - lines_before - result_rows : lines_before;
        tiles.rectangle(tile, result_rows)
            .store(out + tiles.index(tile, scans ? tile.first_row : first_line), results);
    }

    __device__ void operator()() const
    {
        const unsigned block = block_number(blocks_per_sm);
        stagger(block * stagger_clocks);
        for (unsigned tile = block; tile < tiles.count(); tile += gridDim.x) {
            if (threadIdx.x < tiles.strip_columns && tile + tiles.strips < tiles.count())
                ptx::prefetch(slots.at + uint64_t{tile} * tiles.strip_columns + threadIdx.x);
            do_tile(tiles.at(tile));
        }
    }

    /* Sizes the tiles, and returns the bytes of shared memory that a block needs. */
    unsigned lay_out(const Plan &plan, const harness_task &task)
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
        const uint64_t all_bytes = task.n * held_bytes;
        tiles = ColumnTiles::of(task, column_tuning.tile_bytes(all_bytes, plan.multiprocessors),
                                held_bytes, sizeof(Input));

        const unsigned items = tiles.band_rows * tiles.strip_columns;
        b_offset = split ? items : 1;
        results_offset = replaces ? 0 : items * item_bytes;
        stagger_clocks = column_tuning.stagger_clocks(items * item_bytes);
        const unsigned result_rows = replaces ? 0 : divide_up(tiles.band_rows, rows_per_result);
        return items * item_bytes + result_rows * tiles.strip_columns * sizeof(Element);
    }
};

template <class M>
cudaError_t launch_columns(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    Columns<M> columns;
    columns.lay_out(plan, task);
    columns.in = static_cast<const typename M::Input *>(task.in);
    columns.in_b = static_cast<const typename M::Input *>(
        has_feature(task, HARNESS_FEATURE_SPLIT) ? task.in_b : nullptr);
    columns.out = static_cast<typename M::Element *>(task.out);
    columns.slots = slots_of<M>(plan);
    columns.init = M::start(task.init);
    columns.inclusive = task.inclusive || !columns.scans;
    columns.blocks_per_sm = plan.most_blocks / plan.multiprocessors;
    const unsigned blocks = std::min(columns.tiles.count(), plan.most_blocks);
    return launch(plan, stream, tile_kernel<Columns<M>>, blocks, tile_threads, columns,
                  columns.tiles.bands > 1);
}

template <harness_op Op>
cudaError_t plan_columns(Plan &plan, const harness_task &task)
{
    return with_monoid<Op>(task, [&](auto monoid) {
        using M = decltype(monoid);
        if (task.primitive != HARNESS_SCAN &&
            folds_columns_directly(task.length, task.inner, sizeof(typename M::Input),
                                   Op == HARNESS_AFFINE))
            return plan_column_fold<M>(plan, task);
        Columns<M> columns;
        plan.shared_bytes = columns.lay_out(plan, task);
        const ColumnTiles &tiles = columns.tiles;
        plan.scratch_bytes =
            uint64_t{tiles.count() - tiles.strips} * tiles.strip_columns * sizeof *columns.slots.at;
        plan.launcher = launch_columns<M>;
        return measure_kernel(plan, tile_kernel<Columns<M>>, tile_threads);
    });
}

} // namespace tuned

#endif
