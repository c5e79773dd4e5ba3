/* The best parameters of each variant that was run with several. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "report/format/digits.h"

#include <math.h>
#include <stdlib.h>

/* The curves of one variant in one group of cases. */
struct param_sweep {
    const struct case_group *group;
    size_t *curves;
    size_t count;
};

struct ranking {
    size_t best;        /* a curve, or SIZE_MAX */
    double next, worst; /* their times over the best */
    bool is_inexact;
};

/* The table, which is added to the document with its first line. */
struct params_table {
    struct document *document;
    const struct report_section *section;
    size_t limit;
    struct item *item;
};

/* By geometric mean time over the x values [first, end), of the curves that have all of them. */
static struct ranking rank(const struct param_sweep *sweep, size_t first, size_t end)
{
    struct ranking ranking = {SIZE_MAX, NAN, NAN, false};
    double least = NAN;
    for (size_t i = 0; i < sweep->count; i++) {
        double logs = 0;
        bool is_inexact = false;
        for (size_t x = first; x < end; x++) {
            const struct row *row = grid_timed(&sweep->group->grid, x, sweep->curves[i]);
            logs += row ? log(row->median_us) : NAN;
            is_inexact |= row && row->status == STATUS_INEXACT;
        }
        const double time = exp(logs / (double)(end - first));
        ranking.worst = fmax(ranking.worst, time);
        if (!isnan(time) && !(time >= least)) {
            ranking = (struct ranking){sweep->curves[i], least, ranking.worst, is_inexact};
            least = time;
        } else {
            ranking.next = fmin(ranking.next, time);
        }
    }
    ranking.next /= least;
    ranking.worst /= least;
    return ranking;
}

static struct item *start(const struct params_table *params)
{
    char *x_title = metric_x_title(&params->section->groups->grid);
    const char *const headings[] = {"Case", "Backend", x_title, "Best", "Next", "Worst"};
    struct item *item = document_add(
        params->document, ITEM_TABLE,
        "The best parameters in [%s], overall and where others are clearly better, and "
        "how many times as long the next best and the worst took.",
        params->section->name);
    for (size_t i = !params->section->varying; i < COUNT_OF(headings); i++)
        table_add_column(&item->table, i < 4 ? ALIGN_LEFT : ALIGN_RIGHT, "%s", headings[i]);
    free(x_title);
    return item;
}

static void add_line(struct params_table *params, const struct param_sweep *sweep, size_t first,
                     size_t end)
{
    const struct grid *grid = &sweep->group->grid;
    const struct ranking ranking = rank(sweep, first, end);
    if (ranking.best == SIZE_MAX)
        return;
    if (!params->item)
        params->item = start(params);
    struct table *table = &params->item->table;
    if (table_line_count(table) > params->limit) {
        table->note = "The section's part of report.html has more.";
        return;
    }
    const struct curve *best = &grid->curves[ranking.best];
    const bool is_overall = end - first == grid->x_count;
    const size_t first_cell = table->cell_count;
    if (params->section->varying)
        table_add(table, "%s", sweep->group->label);
    table_add(table, "%s", best->variant);
    table->cells[first_cell].starts_group = is_overall && grid->x_count > 1;
    table_add(table, end - first > 1 ? "%s to %s" : "%s", grid->xs[first].text,
              grid->xs[end - 1].text)
        ->has_powers = true;
    struct cell *cell = table_add(table, "%s", *best->params ? best->params : "defaults");
    cell->bold = is_overall;
    cell->marks = ranking.is_inexact ? MARK_INEXACT : 0;
    table_add(table, "%s", digits_of(ranking.next).text);
    table_add(table, "%s", digits_of(ranking.worst).text);
}

/* The best curve at one x if it clearly beats `overall` there, and otherwise `overall`. */
static size_t best_at(const struct param_sweep *sweep, size_t x, size_t overall)
{
    const struct grid *grid = &sweep->group->grid;
    const size_t best = rank(sweep, x, x + 1).best;
    if (best == SIZE_MAX || overall == SIZE_MAX)
        return best;
    return grid_row(grid, x, best)->ci_high_us < grid_row(grid, x, overall)->ci_low_us ? best
                                                                                       : overall;
}

/* The best overall, and then each range of x in which another is better. */
static void add_sweep(struct params_table *params, const struct param_sweep *sweep)
{
    const size_t count = sweep->group->grid.x_count, overall = rank(sweep, 0, count).best;
    add_line(params, sweep, 0, count);
    for (size_t first = 0, end; first < count; first = end) {
        const size_t best = best_at(sweep, first, overall);
        for (end = first + 1; end < count && best_at(sweep, end, overall) == best;)
            end++;
        if (best != overall)
            add_line(params, sweep, first, end);
    }
}

struct item *content_best_params(struct document *document, const struct report_section *section,
                                 size_t limit)
{
    struct params_table params = {document, section, limit, NULL};
    for (size_t g = 0; g < section->group_count; g++) {
        const struct grid *grid = &section->groups[g].grid;
        struct dictionary variants = {0};
        struct param_sweep *sweeps = alloc_zeroed(grid->curve_count, sizeof *sweeps);
        for (size_t curve = 0; curve < grid->curve_count; curve++) {
            struct param_sweep *sweep =
                &sweeps[dictionary_add(&variants, grid->curves[curve].variant)];
            sweep->group = &section->groups[g];
            sweep->curves = alloc_grow(sweep->curves, sweep->count, sizeof(size_t));
            sweep->curves[sweep->count++] = curve;
        }
        for (size_t i = 0; i < variants.count; i++) {
            if (sweeps[i].count > 1)
                add_sweep(&params, &sweeps[i]);
            free(sweeps[i].curves);
        }
        free(sweeps);
        dictionary_free(&variants);
    }
    return params.item;
}
