/* The best parameters of each variant that was run with several. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "report/format/digits.h"

#include <math.h>
#include <stdlib.h>

/* One variant's settings in a sweep, as its columns. */
struct param_sweep {
    const struct grid *sweep;
    size_t *members;
    size_t count;
};

struct ranking {
    size_t winner;     /* a variant, or SIZE_MAX */
    double next, last; /* their times over the winner's */
    unsigned marks;
};

/* By geometric mean time over the sizes [first, end), of the settings that have all of them. */
static struct ranking rank(const struct param_sweep *family, size_t first, size_t end)
{
    struct ranking ranking = {SIZE_MAX, NAN, NAN, 0};
    double best = NAN;
    for (size_t i = 0; i < family->count; i++) {
        double logs = 0;
        unsigned marks = 0;
        for (size_t size = first; size < end; size++) {
            const struct row *row = grid_timed(family->sweep, size, family->members[i]);
            logs += row ? log(row->median_us) : NAN;
            marks |= row ? metric_marks(row) : 0;
        }
        const double time = exp(logs / (double)(end - first));
        ranking.last = fmax(ranking.last, time);
        if (!isnan(time) && !(time >= best)) {
            ranking = (struct ranking){family->members[i], best, ranking.last, marks};
            best = time;
        } else {
            ranking.next = fmin(ranking.next, time);
        }
    }
    ranking.next /= best;
    ranking.last /= best;
    return ranking;
}

static struct item *start(struct document *document, const struct section *section)
{
    struct item *item = content_start_findings(
        document, section,
        "The best parameters by geometric mean, the sizes at which others are clearly "
        "better, and how many times as long the next best and the worst took.");
    struct table *table = &item->table;

    table_add_column(table, ALIGN_LEFT, "Elements");
    table_add_column(table, ALIGN_LEFT, "Best");
    table_add_column(table, ALIGN_RIGHT, "Next");
    table_add_column(table, ALIGN_RIGHT, "Worst");
    return item;
}

static void add_line(struct document *document, struct item **item,
                     const struct param_sweep *family, size_t first, size_t end)
{
    const struct grid *sweep = family->sweep;
    const struct ranking ranking = rank(family, first, end);
    if (ranking.winner == SIZE_MAX)
        return;
    if (!*item)
        *item = start(document, sweep->section);
    struct table *table = &(*item)->table;
    const struct curve *winner = sweep->variants[ranking.winner];
    const bool whole = end - first == sweep->size_count;
    const size_t first_cell = table->cell_count;
    if (sweep->section->varying)
        table_add(table, "%s", sweep->label);
    table_add(table, "%s", winner->family);
    table->cells[first_cell].starts_group = whole && sweep->size_count > 1;
    table_add(table, "%s", digits_sizes(sweep->sizes[first], sweep->sizes[end - 1]).text)
        ->has_powers = true;
    struct cell *cell = table_add(table, "%s", *winner->params ? winner->params : "defaults");
    cell->bold = whole;
    cell->marks = ranking.marks;
    table_add(table, "%s", digits_of(ranking.next).text);
    table_add(table, "%s", digits_of(ranking.last).text);
}

/* The winner at one size if it clearly beats `overall` there, else `overall`. */
static size_t local_winner(const struct param_sweep *family, size_t size, size_t overall)
{
    const size_t winner = rank(family, size, size + 1).winner;
    if (winner == SIZE_MAX || overall == SIZE_MAX)
        return winner;
    return grid_row(family->sweep, size, winner)->ci_high_us <
                   grid_row(family->sweep, size, overall)->ci_low_us
               ? winner
               : overall;
}

/* The best overall, then each stretch of sizes where another is better. */
static void add_family(struct document *document, struct item **item,
                       const struct param_sweep *family)
{
    const size_t count = family->sweep->size_count, overall = rank(family, 0, count).winner;
    add_line(document, item, family, 0, count);
    for (size_t first = 0, end; first < count; first = end) {
        const size_t winner = local_winner(family, first, overall);
        for (end = first + 1; end < count && local_winner(family, end, overall) == winner;)
            end++;
        if (winner != overall)
            add_line(document, item, family, first, end);
    }
}

struct item *content_best_params(struct document *document, const struct section *section)
{
    struct item *item = NULL;
    for (size_t s = 0; s < section->sweep_count; s++) {
        const struct grid *sweep = &section->sweeps[s];
        struct dictionary names = {0};
        struct param_sweep *families = alloc_zeroed(sweep->variant_count, sizeof *families);
        bool *has_params = alloc_zeroed(sweep->variant_count, sizeof *has_params);
        for (size_t variant = 0; variant < sweep->variant_count; variant++) {
            const size_t number = dictionary_add(&names, sweep->variants[variant]->family);
            struct param_sweep *family = &families[number];
            family->sweep = sweep;
            family->members = alloc_grow(family->members, family->count, sizeof(size_t));
            family->members[family->count++] = variant;
            has_params[number] |= *sweep->variants[variant]->params != '\0';
        }
        for (size_t i = 0; i < names.count; i++) {
            if (families[i].count > 1 && has_params[i])
                add_family(document, &item, &families[i]);
            free(families[i].members);
        }
        free(has_params);
        free(families);
        dictionary_free(&names);
    }
    return item;
}
