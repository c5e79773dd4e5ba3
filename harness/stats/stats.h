/* Medians, and intervals that assume no distribution.
 *
 * The samples of one round have the same addresses, CPU and clock speed, so they are not
 * independent. An interval is therefore taken from one median per round. */
#ifndef HARNESS_STATS_STATS_H
#define HARNESS_STATS_STATS_H

#include <stdbool.h>
#include <stddef.h>

/* The fewest rounds whose range contains the true median with 95% confidence. */
enum { STATS_LEAST_ROUNDS = 6 };

struct interval {
    double low, high;
    bool confident; /* false if there were too few rounds; low and high are then the extremes */
};

/* One row's times. Its arrays are borrowed. */
struct series {
    double median; /* of `round_medians`, not of all samples */
    const double *round_medians;
    size_t round_count; /* at least 1 */
    double resolution;  /* the clock's step */
};

struct moments {
    double min, mean, stddev; /* the last is NaN for one value */
};

double stats_median(const double *values, size_t count);
double stats_quantile(const double *values, size_t count, double share); /* rounds its rank down */
struct moments stats_moments(const double *values, size_t count);

/* The sign test's interval for the median. It contains series->median. */
struct interval stats_median_interval(const struct series *series, double confidence);

/* The rank-sum test's interval for a's time over b's. It contains the ratio of their medians. */
struct interval stats_ratio_interval(const struct series *a, const struct series *b,
                                     double confidence);

#endif
