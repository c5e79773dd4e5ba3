/* Variants take turns, in shuffled rounds, until each has enough samples. */
#ifndef HARNESS_RUN_ROUNDS_H
#define HARNESS_RUN_ROUNDS_H

#include "run/entrant.h"

#define RUN_CONFIDENCE 0.95

/* Times verified entrants that fit in memory together, and afterwards verifies them again, on
 * their own input and on the probe. */
void rounds_run(const struct plan_case *planned, struct solved_input *own,
                struct solved_input *probe, struct entrant **entrants, size_t count);

/* True if the interval of the median lies within `precision` of it on both sides. */
bool rounds_are_precise(const struct series *series, double precision);

#endif
