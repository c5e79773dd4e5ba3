/* How each curve of a grid did over all of its x values. */
#ifndef HARNESS_REPORT_TOTALS_H
#define HARNESS_REPORT_TOTALS_H

#include "report/grid.h"

/* Ratios, gathered for their geometric mean and their range. Start from {0}. */
struct ratios {
    size_t count;
    double log_sum, least, most;
};

/* Passes over NaN. */
void ratios_add(struct ratios *ratios, double ratio);

/* NaN if there are none. */
double ratios_mean(const struct ratios *ratios);

struct totals {
    size_t curve, timed, wins;
    struct ratios slowdowns; /* its time over the fastest, at each x where another has a time too */
    size_t largest;          /* the x at which it moves the most bytes */
    size_t failures;
    bool is_inexact; /* somewhere */
};

/* One for each curve, the least mean slowdown first. A curve that was compared in under half as
 * many cases as another comes after all that were compared in more. The caller frees them. */
struct totals *totals_rank(const struct grid *grid);

#endif
