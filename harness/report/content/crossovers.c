/* The size from which one variant overtakes another. */
#include "report/content/content.h"

#include "report/format/digits.h"

#include <math.h>

/* With more variants than this, only their meetings with a baseline are of interest. */
enum { MOST_FOR_ALL_PAIRS = 4 };

/* 1 if `a` is clearly the faster, -1 if `b` is, else 0. */
static int clear_winner(const struct row *a, const struct row *b)
{
    if (grid_is_baseline_of(b, a))
        return (a->speedup_low > 1) - (a->speedup_high < 1);
    if (grid_is_baseline_of(a, b))
        return (b->speedup_high < 1) - (b->speedup_low > 1);
    /* Otherwise, their intervals must not meet. */
    const double lead = grid_lead(a, b);
    return (lead * (b->ci_low_us / b->median_us) > a->ci_high_us / a->median_us) -
           (lead * (b->ci_high_us / b->median_us) < a->ci_low_us / a->median_us);
}

struct crossing {
    const struct row *behind;            /* the leader, at the last size where it clearly lost */
    const struct row *ahead;             /* and where its unbroken lead first became clear */
    const struct row *last, *last_other; /* at the largest size */
    bool meets_baseline;
    unsigned marks;
};

static struct crossing find_crossing(const struct grid *sweep, size_t leader, size_t other)
{
    struct crossing crossing = {0};
    for (size_t size = 0; size < sweep->size_count; size++) {
        const struct row *a = grid_timed(sweep, size, leader), *b = grid_timed(sweep, size, other);
        if (!a || !b)
            continue;
        const int winner = clear_winner(a, b);
        if (winner < 0)
            crossing.behind = a;
        if (grid_lead(a, b) < 1)
            crossing.ahead = NULL;
        else if (winner > 0 && !crossing.ahead)
            crossing.ahead = a;
        crossing.last = a;
        crossing.last_other = b;
        crossing.meets_baseline |= grid_is_baseline_of(a, b) || grid_is_baseline_of(b, a);
        crossing.marks |= (metric_marks(a) | metric_marks(b)) & MARK_INEXACT;
    }
    return crossing;
}

static struct item *start(struct document *document, const struct section *section)
{
    struct item *item = content_start_findings(
        document, section,
        "Where one backend overtakes another: the last size at which it is clearly behind, the "
        "size from which it stays ahead, and its lead at the largest size.");
    struct table *table = &item->table;

    table_add_column(table, ALIGN_LEFT, "Overtakes");
    table_add_column(table, ALIGN_RIGHT, "After");
    table_add_column(table, ALIGN_RIGHT, "From");
    table_add_column(table, ALIGN_RIGHT, "Lead");
    return item;
}

static bool is_ever_baseline(const struct grid *sweep, size_t variant)
{
    for (size_t size = 0; size < sweep->size_count; size++) {
        const struct row *row = grid_timed(sweep, size, variant);
        if (row && row->baseline_row == row->row)
            return true;
    }
    return false;
}

static void consider(struct document *document, struct item **item, const struct grid *sweep,
                     size_t leader, size_t other)
{
    const struct crossing crossing = find_crossing(sweep, leader, other);
    if (!crossing.behind || !crossing.ahead ||
        (sweep->variant_count > MOST_FOR_ALL_PAIRS && !crossing.meets_baseline))
        return;
    if (!*item)
        *item = start(document, sweep->section);
    struct table *table = &(*item)->table;
    if (sweep->section->varying)
        table_add(table, "%s", sweep->label);
    table_add(table, "%s", sweep->variants[leader]->name);
    table_add(table, "%s", sweep->variants[other]->name);
    table_add(table, "%s", digits_size(crossing.behind->n).text)->has_powers = true;
    table_add(table, "%s", digits_size(crossing.ahead->n).text)->has_powers = true;
    table_add(table, "%s×", digits_of(grid_lead(crossing.last, crossing.last_other)).text)->marks =
        crossing.marks;
    if (sweep->mixes_clocks)
        table->note = "Between a device's clock and the host's, whole calls are compared.";
}

struct item *content_crossovers(struct document *document, const struct section *section)
{
    struct item *item = NULL;
    for (size_t i = 0; i < section->sweep_count; i++) {
        const struct grid *sweep = &section->sweeps[i];
        for (size_t a = 0; sweep->size_count > 1 && a < sweep->variant_count; a++) {
            if (sweep->variant_count > MOST_FOR_ALL_PAIRS && !is_ever_baseline(sweep, a))
                continue;
            for (size_t b = 0; b < sweep->variant_count; b++) {
                /* A pair of two such is met from both sides. */
                const bool twice =
                    sweep->variant_count <= MOST_FOR_ALL_PAIRS || is_ever_baseline(sweep, b);
                if (a != b)
                    consider(document, &item, sweep, b, a);
                if (!twice)
                    consider(document, &item, sweep, a, b);
            }
        }
    }
    return item;
}
