#include "stats/paired.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

/* The median of the round that starts at `*next`, which moves past it. */
static double take_round(const struct reading *readings, size_t count, size_t *next)
{
    const size_t first = *next;
    while (*next < count && readings[*next].round == readings[first].round)
        ++*next;
    struct series round = series_build(readings + first, *next - first, 0);
    const double median = round.median;
    series_free(&round);
    return median;
}

struct paired_ratio paired_ratio(const struct reading *a, size_t a_count, const struct reading *b,
                                 size_t b_count, double confidence)
{
    double *of_rounds = alloc_zeroed(a_count, sizeof *of_rounds);
    double *of_launches = alloc_zeroed(a_count, sizeof *of_launches);
    size_t rounds = 0, launches = 0;
    for (size_t i = 0, j = 0; i < a_count;) {
        const struct reading first = a[i];
        const double time = take_round(a, a_count, &i);
        while (j < b_count && b[j].round < first.round)
            j++;
        if (j < b_count && b[j].round == first.round)
            of_rounds[rounds++] = time / take_round(b, b_count, &j);
        if (rounds && (i == a_count || a[i].launch != first.launch)) {
            of_launches[launches++] = stats_median(of_rounds, rounds);
            rounds = 0;
        }
    }
    struct paired_ratio result = {NAN, {NAN, NAN, false}};
    if (launches) {
        const struct series series = {stats_median(of_launches, launches), of_launches, launches,
                                      0};
        result = (struct paired_ratio){series.median, stats_median_interval(&series, confidence)};
    }
    free(of_rounds);
    free(of_launches);
    return result;
}
