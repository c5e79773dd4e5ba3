/* The summary for a terminal. The larger a section, the coarser its table. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "report/format/digits.h"
#include "report/format/escape.h"
#include "report/tally.h"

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
    size_t rows, lines;         /* of a listing, and of a table with sizes across */
    const struct sweep *widest; /* has the most sizes */
    size_t label_width;
};

static size_t find_size(const struct sweep *sweep, double size)
{
    size_t place = 0;
    while (place < sweep->size_count && sweep->sizes[place] != size)
        place++;
    return place;
}

static struct extent measure(const struct study_section *section)
{
    struct extent extent = {.widest = section->sweeps};
    size_t label_width = 0, name_width = strlen("Backend");
    for (size_t s = 0; s < section->sweep_count; s++) {
        const struct sweep *sweep = &section->sweeps[s];
        extent.rows += sweep->size_count * sweep->entrant_count;
        extent.lines += sweep->entrant_count;
        if (sweep->size_count > extent.widest->size_count)
            extent.widest = sweep;
        label_width = MAX(label_width, escape_width(sweep->label));
        for (size_t i = 0; i < sweep->entrant_count; i++)
            name_width = MAX(name_width, escape_width(sweep->entrants[i]->name));
    }
    extent.label_width = (label_width ? MAX(label_width, strlen("Case")) + 2 : 0) + name_width;
    return extent;
}

/* Of `shown` sizes spread evenly over the sweep's, number `column`. */
static double shown_size(const struct sweep *sweep, size_t column, size_t shown)
{
    return sweep->sizes[(2 * column * (sweep->size_count - 1) + shown - 1) / (2 * (shown - 1))];
}

static void add_time_lines(struct table *table, const struct sweep *sweep,
                           const struct sweep *widest, size_t shown)
{
    struct tallies tallies = {0};
    tally_add_sweep(&tallies, sweep);
    for (size_t entrant = 0; entrant < sweep->entrant_count; entrant++) {
        if (sweep->section->varying)
            table_add(table, "%s", entrant ? "" : sweep->label);
        table_add(table, "%s", sweep->entrants[entrant]->name);
        for (size_t column = 0; column < shown; column++) {
            const size_t size = find_size(sweep, shown_size(widest, column, shown));
            const struct row *row =
                size < sweep->size_count ? sweep_row(sweep, size, entrant) : NULL;
            metric_add_cell(table, METRIC_TIME, row)->bold =
                row && sweep->entrant_count > 1 && row == sweep->fastest[size];
        }
        if (sweep->section->baseline)
            tally_add_cell(table, &tallies.items[entrant], tally_best_speedup(&tallies));
    }
    tally_free(&tallies);
    if (sweep->mixes_clocks)
        table->note = "A device's clock leaves out the launch, so whole calls decide the fastest "
                      "and the speed-up between it and the host's.";
}

static char *common_facets(const struct study_section *section)
{
    return facet_describe(section->sweeps->example, FACETS_SPOKEN & ~section->varying);
}

/* A line for each entrant of each sweep, with as many sizes across as there is room for. */
static void add_times(struct document *document, const struct study_section *section,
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
static struct dictionary group_sweeps(const struct study_section *section, size_t most,
                                      size_t *groups)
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

static void add_mean_line(struct table *table, const struct tallies *group,
                          const struct tallies *all, bool speedups)
{
    for (size_t i = 0; i < all->count; i++) {
        const struct tally *tally = tally_find(group, all->items[i].entrant);
        if (speedups)
            tally_add_cell(table, tally, tally_best_speedup(group));
        else
            metric_add_cell(table, METRIC_THROUGHPUT, tally ? tally->largest : NULL);
    }
}

/* A line for each group of sweeps, with the entrants across. */
static void add_means(struct document *document, const struct study_section *section,
                      const struct tallies *all, size_t lines)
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
        table_add_column(table, ALIGN_RIGHT, "%s", all->items[i].entrant->name);
    for (size_t group = 0; group < labels.count; group++) {
        struct tallies tallies = {0};
        for (size_t i = 0; i < section->sweep_count; i++)
            if (groups[i] == group)
                tally_add_sweep(&tallies, &section->sweeps[i]);
        table_add(table, "%s", *labels.words[group] ? labels.words[group] : "all");
        add_mean_line(table, &tallies, all, section->baseline);
        tally_free(&tallies);
    }
    free(what);
    free(groups);
    dictionary_free(&labels);
}

static void add_section(struct document *document, const struct study_section *section,
                        const struct joined_run *run, size_t lines, size_t width)
{
    const struct extent extent = measure(section);
    if (!extent.rows)
        return;
    document_add(document, ITEM_HEADING, "[%s]%s%s", section->name, run ? " of " : "",
                 run ? run->label : "");
    struct tallies all = tally_section(section);
    if (extent.rows <= lines)
        content_listing(document, section->sweeps, section->sweep_count);
    else if (extent.lines <= lines && extent.widest->size_count > 1)
        add_times(document, section, extent, width);
    else if (all.count <= MOST_MEAN_COLUMNS)
        add_means(document, section, &all, lines);
    if (extent.rows > lines)
        content_standings(document, section, lines);
    tally_free(&all);
}

void content_digest(struct document *document, const struct study *study, size_t width)
{
    const size_t shown = MIN(study->section_count, MOST_SECTIONS);
    for (size_t i = 0; i < shown; i++)
        add_section(document, &study->sections[i],
                    study->joined.run_count > 1 ? study->sections[i].only_run : NULL,
                    MAX(LEAST_LINES, MIN(MOST_LINES, LINES_IN_ALL / shown)), width);
    if (shown < study->section_count)
        document_add(document, ITEM_PARAGRAPH, "summary.md has the other %zu sections.",
                     study->section_count - shown);
    content_problems(document, study, MOST_PROBLEMS);
    content_gaps(document, study, MOST_PROBLEMS);
    content_census(document, study);
}
