/* The tables of measurements. */
#include "report/content/content.h"

#include "report/format/digits.h"
#include "report/totals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const by_calls = "The fastest, in bold, is judged by whole calls across clocks.";

static bool has_metric(const struct grid *sweep, size_t variant, enum metric metric)
{
    for (size_t size = 0; size < sweep->size_count; size++) {
        const struct row *row = grid_row(sweep, size, variant);
        if (!isnan(metric_of(metric, row).value) &&
            (metric != METRIC_SPEEDUP || row->baseline_row != row->row))
            return true;
    }
    return false;
}

static double best_speedup(const struct grid *sweep, size_t size)
{
    double best = NAN;
    for (size_t variant = 0; variant < sweep->variant_count; variant++)
        best = fmax(best, metric_of(METRIC_SPEEDUP, grid_row(sweep, size, variant)).value);
    return best;
}

static void add_grid_line(struct table *table, const struct grid *sweep, size_t size,
                          enum metric metric)
{
    table_add(table, "%s", digits_size(sweep->sizes[size]).text)->has_powers = true;
    const double best = best_speedup(sweep, size);
    for (size_t variant = 0; variant < sweep->variant_count; variant++) {
        const struct row *row = grid_row(sweep, size, variant);
        struct cell *cell = metric_add_cell(table, metric, row);
        const double value = metric_of(metric, row).value;
        if (isnan(value))
            continue;
        cell->bold = sweep->variant_count > 1 &&
                     (metric == METRIC_SPEEDUP ? value == best : row == sweep->fastest[size]);
        if (metric == METRIC_THROUGHPUT && row_has_flag(row, "in_cache"))
            cell->marks |= MARK_IN_CACHE;
    }
}

static void add_means(struct table *table, const struct grid *sweep)
{
    struct all_totals list = {0};
    totals_add_sweep(&list, sweep);
    const double best = totals_best_speedup(&list);
    table_add(table, "Geo. mean")->starts_group = true;
    for (size_t i = 0; i < list.count; i++) {
        totals_add_cell(table, &list.items[i], best);
        if (list.items[i].speedups && list.items[i].speedups < sweep->size_count)
            table->note = "Each mean is over the sizes that have a speed-up.";
    }
    totals_free(&list);
}

struct item *content_grid(struct document *document, const struct grid *sweep, enum metric metric)
{
    bool any = false;
    for (size_t variant = 0; variant < sweep->variant_count; variant++)
        any |= has_metric(sweep, variant, metric);
    if (!any)
        return NULL;
    char *caption = metric_caption(metric, sweep, 1);
    struct item *item = document_add(document, ITEM_TABLE, "%s", caption);
    free(caption);
    struct table *table = &item->table;
    table->label_count = 1;
    table_add_column(table, ALIGN_LEFT, "Elements");
    for (size_t variant = 0; variant < sweep->variant_count; variant++)
        table_add_column(table, ALIGN_RIGHT, "%s", sweep->variants[variant]->name);
    for (size_t size = 0; size < sweep->size_count; size++)
        add_grid_line(table, sweep, size, metric);
    if (metric == METRIC_SPEEDUP)
        add_means(table, sweep);
    else if (sweep->mixes_clocks)
        table->note = by_calls;
    return item;
}

struct row_table {
    struct table *table;
    unsigned facets; /* that need a column */
    bool has_sizes, has_speedups;
};

static void add_figures(const struct row_table *listing, const struct row *row, bool fastest)
{
    struct table *table = listing->table;
    const struct estimate time = metric_of(METRIC_TIME, row);
    const struct estimate speedup = metric_of(METRIC_SPEEDUP, row);
    const double error = fmax(time.high - time.value, time.value - time.low) / time.value;
    metric_add_cell(table, METRIC_TIME, row)->bold = fastest;
    table_add(table, "%s", digits_percent(100 * error).text);
    const double rate = metric_of(METRIC_THROUGHPUT, row).value;
    table_add(table, "%s", digits_of(rate).text)->marks =
        rate > 0 && row_has_flag(row, "in_cache") ? MARK_IN_CACHE : 0;
    table_add(table, "%s", digits_percent(rate > 0 ? row->percent_of_ceiling : NAN).text);
    if (!listing->has_speedups)
        return;
    table_add(table, "%s", digits_of(speedup.value).text);
    table_add(table, "%s",
              row->baseline_row == row->row ? "" : digits_range(speedup.low, speedup.high).text);
}

static void list_case(const struct row_table *listing, const struct grid *sweep, size_t size)
{
    struct table *table = listing->table;
    char *label = facet_describe(sweep->example, listing->facets);
    const size_t first_cell = table->cell_count;
    for (size_t variant = 0; variant < sweep->variant_count; variant++) {
        const struct row *row = grid_row(sweep, size, variant);
        if (!row)
            continue;
        const bool first = table->cell_count == first_cell;
        if (listing->facets)
            table_add(table, "%s", first ? label : "");
        if (listing->has_sizes)
            table_add(table, "%s", first ? digits_size(row->n).text : "")->has_powers = true;
        table_add(table, "%s", sweep->variants[variant]->name);
        table->cells[first_cell].starts_group = sweep->variant_count > 1;
        add_figures(listing, row, sweep->variant_count > 1 && row == sweep->fastest[size]);
    }
    free(label);
    if (sweep->mixes_clocks)
        table->note = by_calls;
}

static void add_listing_columns(const struct row_table *listing)
{
    static const char *const headings[] = {"µs",      "±",        "GB/s",
                                           "Ceiling", "Speed-up", "95% interval"};
    struct table *table = listing->table;
    if (listing->facets)
        table_add_column(table, ALIGN_LEFT, "Case");
    if (listing->has_sizes)
        table_add_column(table, ALIGN_LEFT, "Size");
    table_add_column(table, ALIGN_LEFT, "Backend");
    table->label_count = table->column_count;
    for (size_t i = 0; i < (listing->has_speedups ? 6 : 4); i++)
        table_add_column(table, ALIGN_RIGHT, "%s", headings[i]);
}

struct item *content_listing(struct document *document, const struct grid *sweeps, size_t count)
{
    const struct section *section = sweeps->section;
    struct row_table listing = {NULL, metric_varying(sweeps, count), false, section->baseline};
    const double *size = NULL;
    for (const struct grid *sweep = sweeps; sweep < sweeps + count; sweep++) {
        for (size_t i = 0; i < sweep->size_count; i++) {
            listing.has_sizes |= size && *size != sweep->sizes[i];
            size = &sweep->sizes[i];
        }
    }
    if (!size)
        return NULL;
    char *what =
        facet_describe(sweeps->example, (FACETS_SPOKEN | section->varying) & ~listing.facets);
    struct item *item = document_add(
        document, ITEM_TABLE, "Median time%s%s: %s%s%s%s.",
        section->baseline ? ", and speed-up over " : "", section->baseline ? section->baseline : "",
        what, listing.has_sizes || !*what ? "" : ", ",
        listing.has_sizes ? "" : digits_size(*size).text, listing.has_sizes ? "" : " elements");
    free(what);
    listing.table = &item->table;
    add_listing_columns(&listing);
    for (const struct grid *sweep = sweeps; sweep < sweeps + count; sweep++)
        for (size_t i = 0; i < sweep->size_count; i++)
            list_case(&listing, sweep, i);
    return item;
}

struct item *content_start_findings(struct document *document, const struct section *section,
                                    const char *caption)
{
    struct item *item = document_add(document, ITEM_TABLE, "%s", caption);
    if (section->varying)
        table_add_column(&item->table, ALIGN_LEFT, "Case");
    table_add_column(&item->table, ALIGN_LEFT, "Backend");
    return item;
}
