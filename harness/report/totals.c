#include "report/totals.h"

#include "base/alloc.h"
#include "report/format/digits.h"
#include "report/metric.h"

#include <math.h>
#include <stdlib.h>

static void add_row(struct totals *totals, const struct row *row)
{
    totals->timed++;
    totals->marks |= metric_marks(row) & MARK_INEXACT;
    const struct row *largest = totals->largest;
    if (!largest || row->bytes > largest->bytes ||
        (row->bytes == largest->bytes && row->median_us < largest->median_us))
        totals->largest = row;
    const double speedup = metric_of(METRIC_SPEEDUP, row).value;
    if (isnan(speedup))
        return;
    totals->speedups++;
    totals->log_speedup_sum += log(speedup);
    totals->least_speedup = fmin(totals->least_speedup, speedup);
    totals->most_speedup = fmax(totals->most_speedup, speedup);
}

void totals_add_sweep(struct all_totals *list, const struct grid *sweep)
{
    for (size_t variant = 0; variant < sweep->variant_count; variant++) {
        const size_t number = dictionary_add(&list->names, sweep->variants[variant]->name);
        if (number == list->count) {
            list->items = alloc_grow(list->items, number, sizeof *list->items);
            list->items[list->count++] = (struct totals){
                .variant = sweep->variants[variant], .least_speedup = NAN, .most_speedup = NAN};
        }
        for (size_t size = 0; size < sweep->size_count; size++) {
            const struct row *row = grid_timed(sweep, size, variant);
            if (!row)
                continue;
            add_row(&list->items[number], row);
            list->items[number].wins += row == sweep->fastest[size];
        }
    }
}

struct all_totals totals_section(const struct section *section)
{
    struct all_totals list = {0};
    for (size_t i = 0; i < section->sweep_count; i++)
        totals_add_sweep(&list, &section->sweeps[i]);
    return list;
}

void totals_free(struct all_totals *list)
{
    free(list->items);
    dictionary_free(&list->names);
}

const struct totals *totals_find(const struct all_totals *list, const struct curve *variant)
{
    const size_t number = dictionary_find(&list->names, variant->name);
    return number < list->count ? &list->items[number] : NULL;
}

double totals_speedup(const struct totals *totals)
{
    return totals && totals->speedups ? exp(totals->log_speedup_sum / (double)totals->speedups)
                                      : NAN;
}

double totals_best_speedup(const struct all_totals *list)
{
    double best = NAN;
    for (size_t i = 0; list->count > 1 && i < list->count; i++)
        best = fmax(best, totals_speedup(&list->items[i]));
    return best;
}

void totals_add_cell(struct table *table, const struct totals *totals, double best)
{
    struct cell *cell = table_add(table, "%s", digits_of(totals_speedup(totals)).text);
    cell->marks = totals && totals->speedups ? totals->marks : 0;
    cell->bold = totals_speedup(totals) == best;
}
