/* The ratio of two rows' times, where they took turns in the same rounds. */
#ifndef HARNESS_STATS_PAIRED_H
#define HARNESS_STATS_PAIRED_H

#include "stats/series.h"

struct paired_ratio {
    double ratio; /* NaN if they share no round */
    struct interval interval;
};

/* The time of `a` over that of `b`. Each round that both ran gives a ratio, and each launch the
 * median of those. The result is the median of the launches, with the sign test's interval.
 * Readings are in the order taken. */
struct paired_ratio paired_ratio(const struct reading *a, size_t a_count, const struct reading *b,
                                 size_t b_count, double confidence);

#endif
