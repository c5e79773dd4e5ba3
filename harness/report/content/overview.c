/* How each variant did over a whole section. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "report/format/digits.h"
#include "report/speedup.h"
#include "report/totals.h"

#include <math.h>
#include <stdlib.h>

/* Of the rows of one run at this x that are their own baseline, the fastest, or NULL. */
static const struct row *fastest_baseline(const struct grid *grid, size_t x, const char *run)
{
    const struct row *best = NULL;
    for (size_t curve = 0; curve < grid->curve_count; curve++) {
        const struct row *row = grid_timed(grid, x, curve);
        if (row && row->run == run && row->baseline_row == row->row &&
            (!best || speedup_between(row, best) > 1))
            best = row;
    }
    return best;
}

/* By curve. A saved speed-up may be over the baseline at equal parameters, which hides how slow
 * those parameters are; these are over the baseline's fastest row. The caller frees them. */
static struct ratios *speedups_by_curve(const struct grid *grid)
{
    struct ratios *speedups = alloc_zeroed(grid->curve_count, sizeof *speedups);
    for (size_t x = 0; x < grid->x_count; x++) {
        const struct row *baseline = NULL;
        const char *run = NULL;
        for (size_t curve = 0; curve < grid->curve_count; curve++) {
            const struct row *row = grid_timed(grid, x, curve);
            if (row && row->run != run) {
                run = row->run;
                baseline = fastest_baseline(grid, x, run);
            }
            if (row && baseline)
                ratios_add(&speedups[curve], speedup_between(row, baseline));
        }
    }
    return speedups;
}

/* `speedups` is NULL for a table without them. */
static void add_line(struct table *table, const struct grid *grid, const struct totals *totals,
                     const struct ratios *speedups)
{
    const bool is_first = table_line_count(table) == 1;
    table_add(table, "%s", grid->curves[totals->curve].label);
    table_add(table, "%zu/%zu", totals->wins, totals->timed);
    struct cell *time = table_add(table, "%s", digits_of(ratios_mean(&totals->slowdowns)).text);
    time->bold = is_first;
    time->marks = totals->is_inexact ? MARK_INEXACT : 0;
    if (speedups)
        table_add(table, "%s", digits_of(ratios_mean(&speedups[totals->curve])).text);
    const struct row *largest = grid_timed(grid, totals->largest, totals->curve);
    table_add(table, "%s", digits_of(metric_of(METRIC_THROUGHPUT, largest).value).text);
    table_add(table, "%s", digits_percent(metric_of(METRIC_CEILING, largest).value).text);
}

struct item *content_overview(struct document *document, const struct report_section *section,
                              size_t limit)
{
    const struct grid *grid = &section->cases;
    if (grid->curve_count < 2 || (grid->x_count < 2 && grid->curve_count <= limit))
        return NULL;
    char cut[64] = "", *baseline = metric_baseline(grid);
    if (grid->curve_count > limit)
        snprintf(cut, sizeof cut, " The best %zu of %zu.", limit, grid->curve_count);
    struct item *item = document_add(
        document, ITEM_TABLE,
        "Over all cases: how often each was the fastest, its time over the fastest%s%s (geometric "
        "mean%s), and its throughput on its largest case.%s",
        baseline ? " and its speed-up over the fastest row of " : "", baseline ? baseline : "",
        baseline ? "s" : "", cut);
    struct table *table = &item->table;
    table->label_count = 1;
    table_add_column(table, ALIGN_LEFT, "Backend");
    table_add_column(table, ALIGN_RIGHT, "Fastest");
    table_add_column(table, ALIGN_RIGHT, "Time");
    if (baseline)
        table_add_column(table, ALIGN_RIGHT, "Speed-up");
    table_add_column(table, ALIGN_RIGHT, "GB/s");
    table_add_column(table, ALIGN_RIGHT, "Ceiling");
    struct totals *ranked = totals_rank(grid);
    struct ratios *speedups = baseline ? speedups_by_curve(grid) : NULL;
    for (size_t i = 0; i < grid->curve_count && i < limit; i++)
        add_line(table, grid, &ranked[i], speedups);
    free(speedups);
    free(ranked);
    free(baseline);
    return item;
}
