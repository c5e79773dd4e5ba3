#include "stats/stopping.h"

#include <math.h>
#include <sys/param.h>

unsigned stopping_next_look(unsigned rounds)
{
    return rounds + MAX(2, rounds / 4);
}

bool stopping_is_precise(const struct series *series, double confidence, double precision,
                         double resolution)
{
    const struct interval interval = stats_median_interval(series, confidence);
    /* Clocks tick, so the limit is often met exactly, and rounding must not decide. */
    return fmax(interval.high - series->median, series->median - interval.low) <=
           fmax(precision * series->median, 1.001 * resolution / 2);
}
