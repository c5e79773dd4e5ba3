/* The summary for a terminal. The larger a section, the coarser its table. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "report/format/digits.h"
#include "report/format/escape.h"
#include "report/totals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    LINES_IN_ALL = 72, /* for tables, shared by the sections */
    MOST_LINES = 36,
    LEAST_LINES = 8,
    MOST_SECTIONS = 12,
    MOST_PROBLEMS = 8,
    MOST_MEAN_COLUMNS = 6,
    TIME_COLUMN_WIDTH = 8,
    SPEEDUP_COLUMN_WIDTH = 11,
};

struct extent {
    size_t rows, lines;        /* of a listing, and of a table with sizes across */
    const struct grid *widest; /* has the most sizes */
    size_t label_width;
};

static size_t find_size(const struct grid *sweep, double size)
{
    size_t place = 0;
    while (place < sweep->size_count && sweep->sizes[place] != size)
        place++;
    return place;
}

static struct extent measure(const struct section *section)
{
    struct extent extent = {.widest = section->sweeps};
    size_t label_width = 0, name_width = strlen("Backend");
    for (size_t s = 0; s < section->sweep_count; s++) {
        const struct grid *sweep = &section->sweeps[s];
        extent.rows += sweep->size_count * sweep->variant_count;
        extent.lines += sweep->variant_count;
        if (sweep->size_count > extent.widest->size_count)
            extent.widest = sweep;
        label_width = MAX(label_width, escape_width(sweep->label));
        for (size_t i = 0; i < sweep->variant_count; i++)
            name_width = MAX(name_width, escape_width(sweep->variants[i]->name));
    }
    extent.label_width = (label_width ? MAX(label_width, strlen("Case")) + 2 : 0) + name_width;
    return extent;
}

/* Of `shown` sizes spread evenly over the sweep's, number `column`. */
static double shown_size(const struct grid *sweep, size_t column, size_t shown)
{
    return sweep->sizes[(2 * column * (sweep->size_count - 1) + shown - 1) / (2 * (shown - 1))];
}

static void add_time_lines(struct table *table, const struct grid *sweep, const struct grid *widest,
                           size_t shown)
{
    struct all_totals list = {0};
    totals_add_sweep(&list, sweep);
    for (size_t variant = 0; variant < sweep->variant_count; variant++) {
        if (sweep->section->varying)
            table_add(table, "%s", variant ? "" : sweep->label);
        table_add(table, "%s", sweep->variants[variant]->name);
        for (size_t column = 0; column < shown; column++) {
            const size_t size = find_size(sweep, shown_size(widest, column, shown));
            const struct row *row =
                size < sweep->size_count ? grid_row(sweep, size, variant) : NULL;
            metric_add_cell(table, METRIC_TIME, row)->bold =
                row && sweep->variant_count > 1 && row == sweep->fastest[size];
        }
        if (sweep->section->baseline)
            totals_add_cell(table, &list.items[variant], totals_best_speedup(&list));
    }
    totals_free(&list);
    if (sweep->mixes_clocks)
        table->note = "A device's clock leaves out the launch, so whole calls decide the fastest "
                      "and the speed-up between it and the host's.";
}

static char *common_facets(const struct section *section)
{
    return facet_describe(section->sweeps->example, FACETS_SPOKEN & ~section->varying);
}

/* A line for each variant of each sweep, with as many sizes across as there is room for. */
static void add_times(struct document *document, const struct section *section,
                      struct extent extent, size_t width)
{
    const size_t taken = extent.label_width + (section->baseline ? SPEEDUP_COLUMN_WIDTH : 1);
    const size_t room = (width - MIN(taken, width)) / TIME_COLUMN_WIDTH;
    const size_t shown = MIN(extent.widest->size_count, MAX(room, 2));
    char *what = common_facets(section), part[64] = "";
    if (shown < extent.widest->size_count)
        snprintf(part, sizeof part, " at %zu of %zu sizes", shown, extent.widest->size_count);
    struct table *table =
        &document_add(document, ITEM_TABLE, "Median time (µs)%s%s%s%s%s.", part,
                      section->baseline ? ", and the geometric mean speed-up of all sizes over "
                                        : "",
                      section->baseline ? section->baseline : "", *what ? ": " : "", what)
             ->table;
    free(what);
    if (section->varying)
        table_add_column(table, ALIGN_LEFT, "Case");
    table_add_column(table, ALIGN_LEFT, "Backend");
    table->label_count = table->column_count;
    for (size_t column = 0; column < shown; column++)
        table_add_column(table, ALIGN_RIGHT, "%s",
                         digits_size(shown_size(extent.widest, column, shown)).text);
    if (section->baseline)
        table_add_column(table, ALIGN_RIGHT, "Speed-up");
    for (size_t i = 0; i < section->sweep_count; i++)
        add_time_lines(table, &section->sweeps[i], extent.widest, shown);
}

/* Numbers the sweeps by group, leaving out facets until the groups are few enough. */
static struct dictionary group_sweeps(const struct section *section, size_t most, size_t *groups)
{
    struct dictionary labels = {0};
    for (unsigned facets = section->varying;; facets = facet_drop_least_important(facets)) {
        dictionary_free(&labels);
        for (size_t i = 0; i < section->sweep_count; i++)
            groups[i] =
                dictionary_take(&labels, facet_describe(section->sweeps[i].example, facets));
        if (labels.count <= most || !facets)
            return labels;
    }
}

static void add_mean_line(struct table *table, const struct all_totals *group,
                          const struct all_totals *all, bool speedups)
{
    for (size_t i = 0; i < all->count; i++) {
        const struct totals *totals = totals_find(group, all->items[i].variant);
        if (speedups)
            totals_add_cell(table, totals, totals_best_speedup(group));
        else
            metric_add_cell(table, METRIC_THROUGHPUT, totals ? totals->largest : NULL);
    }
}

/* A line for each group of sweeps, with the variants across. */
static void add_means(struct document *document, const struct section *section,
                      const struct all_totals *all, size_t lines)
{
    size_t *groups = alloc_zeroed(section->sweep_count, sizeof *groups);
    struct dictionary labels = group_sweeps(section, lines, groups);
    char *what = common_facets(section);
    struct table *table =
        &document_add(document, ITEM_TABLE, "%s%s%s%s.",
                      section->baseline ? "Geometric mean speed-up over "
                                        : "Throughput (GB/s) on the largest case",
                      section->baseline ? section->baseline : "", *what ? ": " : "", what)
             ->table;
    table->label_count = 1;
    table_add_column(table, ALIGN_LEFT, "Cases");
    for (size_t i = 0; i < all->count; i++)
        table_add_column(table, ALIGN_RIGHT, "%s", all->items[i].variant->name);
    for (size_t group = 0; group < labels.count; group++) {
        struct all_totals list = {0};
        for (size_t i = 0; i < section->sweep_count; i++)
            if (groups[i] == group)
                totals_add_sweep(&list, &section->sweeps[i]);
        table_add(table, "%s", *labels.words[group] ? labels.words[group] : "all");
        add_mean_line(table, &list, all, section->baseline);
        totals_free(&list);
    }
    free(what);
    free(groups);
    dictionary_free(&labels);
}

static void add_section(struct document *document, const struct section *section,
                        const struct joined_run *run, size_t lines, size_t width)
{
    const struct extent extent = measure(section);
    if (!extent.rows)
        return;
    document_add(document, ITEM_HEADING, "[%s]%s%s", section->name, run ? " of " : "",
                 run ? run->label : "");
    struct all_totals all = totals_section(section);
    if (extent.rows <= lines)
        content_listing(document, section->sweeps, section->sweep_count);
    else if (extent.lines <= lines && extent.widest->size_count > 1)
        add_times(document, section, extent, width);
    else if (all.count <= MOST_MEAN_COLUMNS)
        add_means(document, section, &all, lines);
    if (extent.rows > lines)
        content_overview(document, section, lines);
    totals_free(&all);
}

void content_summary(struct document *document, const struct report *data, size_t width)
{
    const size_t shown = MIN(data->section_count, MOST_SECTIONS);
    for (size_t i = 0; i < shown; i++)
        add_section(document, &data->sections[i],
                    data->joined.run_count > 1 ? data->sections[i].only_run : NULL,
                    MAX(LEAST_LINES, MIN(MOST_LINES, LINES_IN_ALL / shown)), width);
    if (shown < data->section_count)
        document_add(document, ITEM_PARAGRAPH, "summary.md has the other %zu sections.",
                     data->section_count - shown);
    content_problems(document, data, MOST_PROBLEMS);
    content_missing(document, data, MOST_PROBLEMS);
    content_row_counts(document, data);
}
