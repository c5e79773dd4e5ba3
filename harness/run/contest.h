/* One case: its data made, and each of its variants admitted, verified and timed. */
#ifndef HARNESS_RUN_CONTEST_H
#define HARNESS_RUN_CONTEST_H

#include "run/entrant.h"

/* What outlasts a case. Neighbours that differ only in `timing` or `cache` share their data. */
struct venue {
    struct pool *pool;
    const char *folder; /* the run's */
    struct solved_input own, probe;
    const struct plan_section *posed_for;
};

struct contest {
    const struct plan_case *planned;
    size_t number; /* from 1 */
    struct entrant *entrants;
    size_t count;
    char *input_file; /* saved, relative to the run's folder */
};

/* Fails only if data cannot be saved. Call contest_free whatever the result. */
bool contest_run(struct contest *contest, struct venue *venue, struct error *error);
void contest_free(struct contest *contest);

#endif
