/* The x values from which one variant overtakes another. */
#include "report/content/content.h"

#include "report/format/digits.h"
#include "report/speedup.h"

/* With more curves than this, only pairs that include a baseline are of interest. */
enum { MOST_FOR_ALL_PAIRS = 4 };

struct crossing {
    const char *behind; /* the last x at which the leader is clearly slower */
    const char *ahead;  /* the x from which it stays ahead, and is clearly so at first */
    double last_speedup;
    bool meets_baseline, is_inexact;
};

static struct crossing find_crossing(const struct grid *grid, size_t leader, size_t other)
{
    struct crossing crossing = {0};
    for (size_t x = 0; x < grid->x_count; x++) {
        const struct row *a = grid_timed(grid, x, leader), *b = grid_timed(grid, x, other);
        if (!a || !b)
            continue;
        const int sign = speedup_clear_sign(a, b);
        crossing.last_speedup = speedup_between(a, b);
        if (sign < 0)
            crossing.behind = grid->xs[x].text;
        if (crossing.last_speedup < 1)
            crossing.ahead = NULL;
        else if (sign > 0 && !crossing.ahead)
            crossing.ahead = grid->xs[x].text;
        crossing.meets_baseline |= speedup_is_baseline_of(a, b) || speedup_is_baseline_of(b, a);
        crossing.is_inexact |= a->status == STATUS_INEXACT || b->status == STATUS_INEXACT;
    }
    return crossing;
}

static struct item *start(struct document *document, const struct report_section *section)
{
    static const char *const headings[] = {"Case", "Backend", "Overtakes", "After", "From", "Lead"};
    struct item *item = document_add(
        document, ITEM_TABLE,
        "Where one backend overtakes another: the last %s at which it is clearly behind, the one "
        "from which it stays ahead, and its lead at the largest.",
        section->x.key.name);
    for (size_t i = !section->varying; i < sizeof headings / sizeof *headings; i++)
        table_add_column(&item->table, i < 3 ? ALIGN_LEFT : ALIGN_RIGHT, "%s", headings[i]);
    return item;
}

static bool is_ever_baseline(const struct grid *grid, size_t curve)
{
    for (size_t x = 0; x < grid->x_count; x++) {
        const struct row *row = grid_timed(grid, x, curve);
        if (row && row->baseline_row == row->row)
            return true;
    }
    return false;
}

static void add_crossing(struct document *document, struct item **item,
                         const struct report_section *section, const struct case_group *group,
                         size_t leader, size_t other)
{
    const struct grid *grid = &group->grid;
    const struct crossing crossing = find_crossing(grid, leader, other);
    if (!crossing.behind || !crossing.ahead ||
        (grid->curve_count > MOST_FOR_ALL_PAIRS && !crossing.meets_baseline))
        return;
    if (!*item)
        *item = start(document, section);
    struct table *table = &(*item)->table;
    if (section->varying)
        table_add(table, "%s", group->label);
    table_add(table, "%s", grid->curves[leader].label);
    table_add(table, "%s", grid->curves[other].label);
    table_add(table, "%s", crossing.behind)->has_powers = true;
    table_add(table, "%s", crossing.ahead)->has_powers = true;
    table_add(table, "%s×", digits_of(crossing.last_speedup).text)->marks =
        crossing.is_inexact ? MARK_INEXACT : 0;
    if (grid->mixes_clocks)
        table->note = "Between a device's clock and the host's, whole calls are compared.";
}

struct item *content_crossovers(struct document *document, const struct report_section *section)
{
    struct item *item = NULL;
    for (size_t i = 0; i < section->group_count; i++) {
        const struct grid *grid = &section->groups[i].grid;
        const bool all_pairs = grid->curve_count <= MOST_FOR_ALL_PAIRS;
        for (size_t a = 0; grid->x_count > 1 && a < grid->curve_count; a++) {
            if (!all_pairs && !is_ever_baseline(grid, a))
                continue;
            for (size_t b = 0; b < grid->curve_count; b++) {
                if (a != b)
                    add_crossing(document, &item, section, &section->groups[i], b, a);
                /* Otherwise the outer loop comes to `b` too. */
                if (!all_pairs && !is_ever_baseline(grid, b))
                    add_crossing(document, &item, section, &section->groups[i], a, b);
            }
        }
    }
    return item;
}
