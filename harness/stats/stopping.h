/* When a row has had enough rounds. */
#ifndef HARNESS_STATS_STOPPING_H
#define HARNESS_STATS_STOPPING_H

#include "stats/stats.h"

enum { STOPPING_FIRST_LOOK = 10 }; /* rounds */

/* A row that stops early has often met a few rounds that happen to agree, and their 95% interval
 * would miss the true median far more often than one time in twenty. So it stops on, and reports,
 * an interval at this confidence. benchmarks/stopping.c counts the misses. */
#define STOPPING_CONFIDENCE 0.99

/* The number of rounds at which to look again, after a look at this many. */
unsigned stopping_next_look(unsigned rounds);

/* True if the interval of the median lies within `precision` of it on both sides, or is as narrow
 * as `resolution`, the clock's limit, lets it be. */
bool stopping_is_precise(const struct series *series, double confidence, double precision,
                         double resolution);

#endif
