/* What a report opens with: which variant is the fastest, by how much, and where it is not. */
#include "report/content/content.h"

#include "base/buffer.h"
#include "report/format/digits.h"
#include "report/speedup.h"
#include "report/totals.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_LOSSES = 5 };

struct loss {
    const struct grid *grid;
    size_t x, winner, faster; /* the last two are curves */
    double speedup;           /* the winner's, so under 1 */
};

/* The fastest curve of a grid, against the fastest other variant in each case. */
struct winner {
    const struct grid *grid;
    struct totals totals;
    struct ratios speedups;
    size_t wins, clear_wins;
    const char *only_other; /* NULL if several variants were the fastest other */
    struct loss *losses;    /* those that are clear, and over 1% */
    size_t loss_count;
};

/* SIZE_MAX if no other variant has a time. */
static size_t fastest_other(const struct grid *grid, size_t x, size_t own)
{
    size_t best = SIZE_MAX;
    for (size_t curve = 0; curve < grid->curve_count; curve++) {
        const struct row *row = grid_timed(grid, x, curve);
        if (row && grid->curves[curve].variant != grid->curves[own].variant &&
            (best == SIZE_MAX || speedup_between(row, grid_row(grid, x, best)) > 1))
            best = curve;
    }
    return best;
}

/* Its `grid` is NULL if no row has a time. The caller frees its losses. */
static struct winner find_winner(const struct grid *grid)
{
    struct totals *ranked = totals_rank(grid);
    struct winner winner = {ranked->timed ? grid : NULL, .totals = *ranked};
    free(ranked);
    const size_t own = winner.totals.curve;
    for (size_t x = 0; winner.grid && x < grid->x_count; x++) {
        const struct row *row = grid_timed(grid, x, own);
        const size_t other = row ? fastest_other(grid, x, own) : SIZE_MAX;
        if (other == SIZE_MAX)
            continue;
        const double speedup = speedup_between(row, grid_row(grid, x, other));
        const char *name = grid->curves[other].variant;
        winner.only_other = !winner.speedups.count || winner.only_other == name ? name : NULL;
        winner.wins += speedup >= 1;
        ratios_add(&winner.speedups, speedup);
        const int sign = speedup_clear_sign(row, grid_row(grid, x, other));
        winner.clear_wins += sign > 0;
        if (sign >= 0 || speedup > 0.99)
            continue;
        winner.losses = alloc_grow(winner.losses, winner.loss_count, sizeof *winner.losses);
        winner.losses[winner.loss_count++] = (struct loss){grid, x, own, other, speedup};
    }
    return winner;
}

/* Over the fastest curve of another variant. The count is 0 if there is none. */
static struct ratios over_runner_up(const struct winner *winner, const char **name)
{
    const struct grid *grid = winner->grid;
    const size_t own = winner->totals.curve;
    struct totals *ranked = totals_rank(grid);
    struct ratios speedups = {0};
    for (size_t i = 1; i < grid->curve_count && !speedups.count; i++) {
        const size_t other = ranked[i].curve;
        for (size_t x = 0; x < grid->x_count; x++)
            if (grid->curves[other].variant != grid->curves[own].variant &&
                grid_timed(grid, x, own) && grid_timed(grid, x, other))
                ratios_add(&speedups,
                           speedup_between(grid_row(grid, x, own), grid_row(grid, x, other)));
        *name = grid->curves[other].label;
    }
    free(ranked);
    return speedups;
}

/* A winner that loses to the best of the others is set against the next best alone. */
static void say_lead(FILE *stream, const struct winner *winner)
{
    const char *other = winner->only_other ? winner->only_other : "the best of the others";
    const struct ratios speedups =
        ratios_mean(&winner->speedups) >= 1 ? winner->speedups : over_runner_up(winner, &other);
    fprintf(stream, ": %s× as fast as %s", digits_of(ratios_mean(&speedups)).text, other);
    if (speedups.count > 1)
        fprintf(stream, " (geometric mean; range %s). It wins %zu of %zu cases",
                digits_range(speedups.least, speedups.most).text, winner->wins,
                winner->speedups.count);
    fputs(winner->clear_wins ? "." : ", but its lead is within the noise.", stream);
}

static void add_headline(struct document *document, const struct winner *winner)
{
    const struct grid *grid = winner->grid;
    struct buffer text;
    FILE *stream = buffer_open(&text);
    fprintf(stream, "%s %s", grid->curves[winner->totals.curve].label,
            winner->totals.slowdowns.count ? "is the fastest overall"
                                           : "ran, with no other backend to compare it with");
    if (winner->speedups.count)
        say_lead(stream, winner);
    else
        fputc('.', stream);
    const struct row *largest = grid_row(grid, winner->totals.largest, winner->totals.curve);
    if (largest->gb_per_s > 0)
        fprintf(stream, " It reaches %s GB/s%s", digits_of(largest->gb_per_s).text,
                grid->x_count > 1 ? " on its largest case" : "");
    if (largest->gb_per_s > 0 && largest->percent_of_ceiling > 0)
        fprintf(stream, ", %s of the ceiling", digits_percent(largest->percent_of_ceiling).text);
    fputs(largest->gb_per_s > 0 ? "." : "", stream);
    if (winner->totals.failures)
        fprintf(stream, " It failed in %zu case%s.", winner->totals.failures,
                digits_plural(winner->totals.failures));
    fputs(winner->totals.is_inexact ? " Some of its results are inexact." : "", stream);
    document_add(document, ITEM_ANSWER, "%s", buffer_close(&text));
    free(text.text);
    if (grid->mixes_clocks)
        document_add(document, ITEM_PARAGRAPH,
                     "Between a device's clock and the host's, whole calls are compared.");
}

static int worst_first(const void *a, const void *b)
{
    const struct loss *left = a, *right = b;
    return (left->speedup > right->speedup) - (left->speedup < right->speedup);
}

static void add_losses(struct document *document, struct loss *losses, size_t count, size_t limit)
{
    if (!count)
        return;
    qsort(losses, count, sizeof *losses, worst_first);
    const size_t shown = MIN(count, MIN(limit, MOST_LOSSES));
    struct table *table =
        &document_add(document, ITEM_TABLE, "It is clearly slower than another in %zu case%s%s.",
                      count, digits_plural(count), shown < count ? "; these are the worst" : "")
             ->table;
    table_add_column(table, ALIGN_LEFT, "Case");
    table_add_column(table, ALIGN_LEFT, "Faster");
    table_add_column(table, ALIGN_RIGHT, "By");
    for (const struct loss *loss = losses; loss < losses + shown; loss++) {
        table_add(table, "%s", loss->grid->xs[loss->x].text)->has_powers = true;
        table_add(table, "%s", loss->grid->curves[loss->faster].label);
        table_add(table, "%s×", digits_of(1 / loss->speedup).text);
    }
}

static void add_section_line(struct table *table, const char *name, const struct winner *winner)
{
    const struct ratios *speedups = &winner->speedups;
    const size_t own = winner->totals.curve;
    table_add(table, "%s", name);
    table_add(table, "%s", winner->grid->curves[own].label);
    table_add(table, speedups->count ? "%zu/%zu" : "–", winner->wins, speedups->count);
    table_add(table, "%s", digits_of(ratios_mean(speedups)).text)->marks =
        winner->totals.is_inexact ? MARK_INEXACT : 0;
    table_add(table, "%s",
              speedups->count > 1 ? digits_range(speedups->least, speedups->most).text : "");
    metric_add_cell(table, winner->grid, METRIC_THROUGHPUT, winner->totals.largest, own)->bold =
        false;
}

static void add_sections(struct document *document, const struct report *report, size_t limit)
{
    static const char *const headings[] = {"Section",  "Fastest", "Ahead",
                                           "Speed-up", "Range",   "GB/s"};
    struct table *table = NULL;
    for (size_t s = 0; s < report->section_count && s < limit; s++) {
        const struct winner winner = find_winner(&report->sections[s].cases);
        if (winner.grid && !table) {
            table = &document_add(document, ITEM_TABLE,
                                  "The fastest of each section: its speed-up over the best of the "
                                  "others, and its rate on its largest case.")
                         ->table;
            table->note =
                report->section_count > limit ? "report.html has the other sections." : NULL;
            for (size_t i = 0; i < COUNT_OF(headings); i++)
                table_add_column(table, i < 2 ? ALIGN_LEFT : ALIGN_RIGHT, "%s", headings[i]);
        }
        if (winner.grid)
            add_section_line(table, report->sections[s].name, &winner);
        free(winner.losses);
    }
}

/* False if the sections have too little in common for one variant to be the fastest of all. */
static bool add_overall(struct document *document, const struct grid *grid, bool is_one_section,
                        size_t limit)
{
    const struct winner winner = find_winner(grid);
    const bool stands = winner.grid && (is_one_section || grid->curve_count == 1 ||
                                        2 * winner.totals.slowdowns.count > grid->x_count);
    if (stands) {
        add_headline(document, &winner);
        add_losses(document, winner.losses, winner.loss_count, limit);
    }
    free(winner.losses);
    return stands;
}

void content_answer(struct document *document, const struct report *report, size_t limit)
{
    struct naming naming = {.user_labels = &report->joined.user_labels};
    const struct grid_request request = {x_axis_over(NULL, NULL), .full_labels = true,
                                         .naming = &naming};
    struct grid all;
    struct error too_large;
    const bool answered = grid_build(&all, &report->rows, &request, &too_large) &&
                          add_overall(document, &all, report->section_count == 1, limit);
    grid_free(&all);
    dictionary_free(&naming.styles);
    if (!answered || report->section_count > 1)
        add_sections(document, report, limit);
    for (size_t s = 0, lines = 0; s < report->section_count && lines < limit; s++) {
        const struct item *item =
            content_best_params(document, &report->sections[s], limit / 2 + 1);
        lines += item ? table_line_count(&item->table) + 3 : 0;
    }
}
