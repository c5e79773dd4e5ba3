/* The rows of a case take turns, in shuffled rounds, until each has enough samples. */
#ifndef HARNESS_RUN_ROUNDS_H
#define HARNESS_RUN_ROUNDS_H

#include "run/row_state.h"
#include "validate/timed.h"

#define RUN_CONFIDENCE 0.95

/* Times rows that have passed their first call and can run together, and then makes the checks
 * that follow timing. */
void rounds_run(const struct plan_case *planned, struct sample_inputs *own,
                struct solved_input *probe, struct row_state **rows, size_t count);

#endif
