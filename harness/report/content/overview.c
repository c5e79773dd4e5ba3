/* Each variant's record over a whole section. */
#include "report/content/content.h"

#include "report/format/digits.h"
#include "report/totals.h"

#include <math.h>
#include <stdlib.h>

static int best_first(const void *a, const void *b)
{
    const double left = fmax(totals_speedup(a), 0), right = fmax(totals_speedup(b), 0);
    return (left < right) - (left > right);
}

static void add_line(struct table *table, const struct totals *totals, bool has_speedups,
                     double best)
{
    table_add(table, "%s", totals->variant->name);
    table_add(table, "%zu/%zu", totals->wins, totals->timed);
    if (has_speedups) {
        totals_add_cell(table, totals, best);
        table_add(table, "%s", digits_range(totals->least_speedup, totals->most_speedup).text);
    }
    const struct row *largest = totals->largest;
    metric_add_cell(table, METRIC_THROUGHPUT, largest)->marks &= MARK_INEXACT;
    table_add(table, "%s", digits_percent(largest ? largest->percent_of_ceiling : NAN).text);
}

struct item *content_overview(struct document *document, const struct section *section,
                              size_t limit)
{
    struct all_totals list = totals_section(section);
    struct item *item = NULL;
    if (list.count > 1 &&
        (section->sweep_count > 1 || section->sweeps->size_count > 1 || list.count > limit)) {
        char cut[64] = "";
        if (list.count > limit) {
            snprintf(cut, sizeof cut, " The best %zu of %zu.", limit, list.count);
            qsort(list.items, list.count, sizeof *list.items, best_first);
        }
        const char *baseline = section->baseline;
        item = document_add(document, ITEM_TABLE,
                            "Over all cases: how often each was the fastest, %s%s%sand its "
                            "throughput on its largest case.%s",
                            baseline ? "its speed-up over " : "", baseline ? baseline : "",
                            baseline ? " (geometric mean and range), " : "", cut);
        struct table *table = &item->table;
        table->label_count = 1;
        table_add_column(table, ALIGN_LEFT, "Backend");
        table_add_column(table, ALIGN_RIGHT, "Fastest");
        if (baseline) {
            table_add_column(table, ALIGN_RIGHT, "Speed-up");
            table_add_column(table, ALIGN_RIGHT, "Range");
        }
        table_add_column(table, ALIGN_RIGHT, "GB/s");
        table_add_column(table, ALIGN_RIGHT, "Ceiling");
        const double best = totals_best_speedup(&list);
        for (size_t i = 0; i < list.count && i < limit; i++)
            add_line(table, &list.items[i], baseline, best);
    }
    totals_free(&list);
    return item;
}
