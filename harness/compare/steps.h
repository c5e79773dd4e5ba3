/* The steps of a comparison, in order. */
#ifndef HARNESS_COMPARE_STEPS_H
#define HARNESS_COMPARE_STEPS_H

#include "compare/compare.h"

/* Makes the pairs, in the new run's order and then what is left of the old. */
void match_rows(struct comparison *comparison);

/* Gives each pair with a ratio the interval that its own samples support. Each interval may miss
 * with the chance `risk`. */
bool sampling_set_intervals(struct comparison *comparison, double risk, struct error *error);

/* Widens them by what changes from one run to the next, and no row's samples can show. */
void drift_widen_intervals(struct comparison *comparison, double risk);

/* How many standard deviations of a normal variable are exceeded, either way, with that chance. */
double sampling_deviations(double risk);

#endif
