/* Reduces a row's samples to independent medians, from which its intervals are taken. */
#ifndef HARNESS_STATS_SERIES_H
#define HARNESS_STATS_SERIES_H

#include "stats/stats.h"

struct reading {
    double time_us;
    unsigned round, launch;
};

/* `readings` are at least one, in the order taken. There is one median per round or, from six
 * launches up, per launch. Fewer launches cannot give an interval, so their spread widens
 * `resolution` instead. */
struct series series_build(const struct reading *readings, size_t count, double resolution);
void series_free(struct series *series);

struct moments series_moments(const struct reading *readings, size_t count);

#endif
