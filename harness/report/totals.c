#include "report/totals.h"

#include "base/alloc.h"
#include "report/speedup.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

void ratios_add(struct ratios *ratios, double ratio)
{
    if (!(ratio > 0))
        return;
    ratios->least = ratios->count ? fmin(ratios->least, ratio) : ratio;
    ratios->most = fmax(ratios->most, ratio);
    ratios->log_sum += log(ratio);
    ratios->count++;
}

double ratios_mean(const struct ratios *ratios)
{
    return ratios->count ? exp(ratios->log_sum / (double)ratios->count) : NAN;
}

static struct totals add_up(const struct grid *grid, size_t curve)
{
    struct totals totals = {.curve = curve};
    const struct row *largest = NULL;
    for (size_t x = 0; x < grid->x_count; x++) {
        const struct row *row = grid_timed(grid, x, curve), *fastest = grid->xs[x].fastest;
        totals.failures +=
            grid_row(grid, x, curve) && status_is_failure(grid_row(grid, x, curve)->status);
        if (!row)
            continue;
        totals.timed++;
        totals.wins += row == fastest;
        totals.is_inexact |= row->status == STATUS_INEXACT;
        if (grid->xs[x].timed > 1)
            ratios_add(&totals.slowdowns, speedup_between(fastest, row));
        if (!largest || row->bytes > largest->bytes ||
            (row->bytes == largest->bytes && row->median_us < largest->median_us)) {
            largest = row;
            totals.largest = x;
        }
    }
    return totals;
}

static double rank_of(const struct totals *totals, size_t most_cases)
{
    const double few_cases = 2 * totals->slowdowns.count < most_cases ? 1e3 : 0;
    return totals->slowdowns.count ? log(ratios_mean(&totals->slowdowns)) + few_cases
                                   : 1e9 - (double)totals->timed;
}

static int fastest_first(const void *a, const void *b, void *most_cases)
{
    const struct totals *left = a, *right = b;
    const double first = rank_of(left, *(size_t *)most_cases),
                 second = rank_of(right, *(size_t *)most_cases);
    return first != second ? (first > second) - (first < second)
                           : (left->curve > right->curve) - (left->curve < right->curve);
}

struct totals *totals_rank(const struct grid *grid)
{
    struct totals *all = alloc_zeroed(grid->curve_count, sizeof *all);
    size_t most_cases = 0;
    for (size_t curve = 0; curve < grid->curve_count; curve++) {
        all[curve] = add_up(grid, curve);
        most_cases = MAX(most_cases, all[curve].slowdowns.count);
    }
    qsort_r(all, grid->curve_count, sizeof *all, fastest_first, &most_cases);
    return all;
}
