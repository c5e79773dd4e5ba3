/* The tables of measurements. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "report/format/digits.h"
#include "report/totals.h"

#include <math.h>
#include <stdlib.h>

static const char *const by_calls = "The fastest, in bold, is judged by whole calls across clocks.";

/* The value that a parameter of --best has in the curve's rows, or "" if they lack it. */
static const char *best_value(const struct grid *grid, size_t best, size_t x, size_t curve,
                              struct label *storage)
{
    const struct row *row = grid_timed(grid, x, curve);
    return row ? row_key_value(&grid->request.best[best], row, storage) : "";
}

static bool has_best(const struct grid *grid, size_t best, size_t curve)
{
    struct label storage;
    for (size_t x = 0; x < grid->x_count; x++)
        if (*best_value(grid, best, x, curve, &storage))
            return true;
    return false;
}

/* What a table's columns are: a curve's values, or the best value of one of its parameters. */
struct grid_column {
    size_t curve, best; /* the last is SIZE_MAX for the values */
};

static struct grid_column *add_columns(struct table *table, const struct grid *grid)
{
    struct grid_column *columns =
        alloc_zeroed(1 + grid->curve_count * (1 + grid->request.best_count), sizeof *columns);
    char *title = metric_x_title(grid);
    table->label_count = 1;
    table_add_column(table, ALIGN_LEFT, "%s", title);
    free(title);
    for (size_t curve = 0; curve < grid->curve_count; curve++) {
        columns[table->column_count] = (struct grid_column){curve, SIZE_MAX};
        table_add_column(table, ALIGN_RIGHT, "%s", grid->curves[curve].label);
        for (size_t best = 0; best < grid->request.best_count; best++) {
            if (!has_best(grid, best, curve))
                continue;
            columns[table->column_count] = (struct grid_column){curve, best};
            table_add_column(table, ALIGN_RIGHT, "best %s",
                             row_key_short_name(&grid->request.best[best]));
        }
    }
    return columns;
}

static void add_mean(struct table *table, const struct grid *grid, size_t curve, bool is_fastest)
{
    struct ratios speedups = {0};
    unsigned marks = 0;
    for (size_t x = 0; x < grid->x_count; x++) {
        const struct row *row = grid_timed(grid, x, curve);
        ratios_add(&speedups, metric_of(METRIC_SPEEDUP, row).value);
        marks |= row && row->status == STATUS_INEXACT ? MARK_INEXACT : 0;
    }
    struct cell *cell = table_add(table, "%s", digits_of(ratios_mean(&speedups)).text);
    cell->marks = marks;
    cell->bold = is_fastest && grid->curve_count > 1 && !grid->mixes_cases;
    if (speedups.count && speedups.count < grid->x_count)
        table->note = "Each mean is over the lines that have a speed-up.";
}

struct item *content_grid(struct document *document, const struct grid *grid, enum metric metric)
{
    if (!metric_has_values(grid, metric))
        return NULL;
    char *caption = metric_caption(grid, metric);
    struct item *item = document_add(document, ITEM_TABLE, "%s", caption);
    free(caption);
    struct table *table = &item->table;
    struct grid_column *columns = add_columns(table, grid);
    for (size_t x = 0; x < grid->x_count; x++) {
        struct cell *first = table_add(table, "%s", grid->xs[x].text);
        first->has_powers = grid->is_numeric;
        first->number = grid->xs[x].number;
        for (size_t i = 1; i < table->column_count; i++) {
            struct label storage;
            if (columns[i].best == SIZE_MAX)
                metric_add_cell(table, grid, metric, x, columns[i].curve);
            else
                table_add(table, "%s",
                          best_value(grid, columns[i].best, x, columns[i].curve, &storage));
        }
    }
    if (metric == METRIC_SPEEDUP) {
        table_add(table, "Geo. mean")->starts_group = true;
        table->summary_line_count = 1;
        struct totals *ranked = totals_rank(grid);
        for (size_t i = 1; i < table->column_count; i++)
            if (columns[i].best == SIZE_MAX)
                add_mean(table, grid, columns[i].curve, columns[i].curve == ranked->curve);
            else
                table_add(table, "%s", "");
        free(ranked);
    } else if (grid->mixes_clocks && !grid->mixes_cases && metric <= METRIC_TIME) {
        table->note = by_calls;
    }
    free(columns);
    return item;
}

static void add_listing_line(struct table *table, const struct grid *grid, size_t x, size_t curve,
                             bool has_speedups)
{
    const struct row *row = grid_row(grid, x, curve);
    const struct estimate time = metric_of(METRIC_TIME, row);
    const struct estimate speedup = metric_of(METRIC_SPEEDUP, row);
    const double error = fmax(time.high - time.value, time.value - time.low) / time.value;
    table_add(table, "%s", grid->curves[curve].label);
    metric_add_cell(table, grid, METRIC_TIME, x, curve);
    table_add(table, "%s", digits_percent(100 * error).text);
    table_add(table, "%s", digits_of(metric_of(METRIC_THROUGHPUT, row).value).text);
    const double share = metric_of(METRIC_CEILING, row).value;
    table_add(table, "%s", digits_percent(share).text)->marks =
        share > 100 && row_has_flag(row, "in_cache") ? MARK_IN_CACHE : 0;
    if (!has_speedups)
        return;
    table_add(table, "%s", digits_of(speedup.value).text);
    table_add(table, "%s",
              row->baseline_row == row->row ? "" : digits_range(speedup.low, speedup.high).text);
}

struct item *content_listing(struct document *document, const struct grid *grid)
{
    static const char *const headings[] = {"µs",      "±",        "GB/s",
                                           "Ceiling", "Speed-up", "95% interval"};
    if (!grid->x_count)
        return NULL;
    char *baseline = metric_baseline(grid), *basis = metric_basis(grid);
    char *what = grid_describe(grid, FACETS_SPOKEN | CASE_SIZE);
    struct item *item =
        document_add(document, ITEM_TABLE, "Median time%s%s%s%s%s%s.",
                     baseline ? ", and speed-up over " : "", baseline ? baseline : "",
                     baseline ? " " : "", baseline ? basis : "", *what ? ": " : "", what);
    struct table *table = &item->table;
    if (grid->x_count > 1)
        table_add_column(table, ALIGN_LEFT, "Case");
    table_add_column(table, ALIGN_LEFT, "Backend");
    table->label_count = table->column_count;
    table->note = grid->mixes_clocks ? by_calls : NULL;
    for (size_t i = 0; i < (baseline ? 6 : 4); i++)
        table_add_column(table, ALIGN_RIGHT, "%s", headings[i]);
    for (size_t x = 0; x < grid->x_count; x++) {
        for (size_t curve = 0, lines = 0; curve < grid->curve_count; curve++) {
            if (!grid_row(grid, x, curve))
                continue;
            if (grid->x_count > 1) {
                struct cell *cell = table_add(table, "%s", lines ? "" : grid->xs[x].text);
                cell->has_powers = true;
                cell->starts_group = !lines++ && grid->curve_count > 1;
            }
            add_listing_line(table, grid, x, curve, baseline);
        }
    }
    free(what);
    free(basis);
    free(baseline);
    return item;
}
