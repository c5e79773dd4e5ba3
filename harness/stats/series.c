#include "stats/series.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

static double *times_of(const struct reading *readings, size_t count)
{
    double *times = alloc_zeroed(count, sizeof *times);
    for (size_t i = 0; i < count; i++)
        times[i] = readings[i].time_us;
    return times;
}

/* Writes one median per launch, or per round, and returns how many. */
static size_t group_medians(const struct reading *readings, const double *times, size_t count,
                            bool by_round, double *medians)
{
    size_t groups = 0;
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end < count && readings[end].launch == readings[first].launch &&
            (!by_round || readings[end].round == readings[first].round))
            continue;
        medians[groups++] = stats_median(times + first, end - first);
        first = end;
    }
    return groups;
}

struct series series_build(const struct reading *readings, size_t count, double resolution)
{
    double *times = times_of(readings, count), *medians = alloc_zeroed(count, sizeof *medians);
    double *of_launch = alloc_zeroed(count, sizeof *of_launch);
    const size_t launches = group_medians(readings, times, count, false, of_launch);
    const bool by_round = launches < STATS_LEAST_ROUNDS;
    const size_t units = group_medians(readings, times, count, by_round, medians);
    struct series series = {stats_median(medians, units), medians, units, resolution};
    for (size_t i = 0; by_round && launches > 1 && i < launches; i++)
        series.resolution = fmax(series.resolution, 2 * fabs(of_launch[i] - series.median));
    free(of_launch);
    free(times);
    return series;
}

void series_free(struct series *series)
{
    free((double *)series->round_medians);
    *series = (struct series){0};
}

struct moments series_moments(const struct reading *readings, size_t count)
{
    double *times = times_of(readings, count);
    const struct moments moments = stats_moments(times, count);
    free(times);
    return moments;
}
