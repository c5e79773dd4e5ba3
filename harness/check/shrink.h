/* The search for the simplest trial that still fails. */
#ifndef HARNESS_CHECK_SHRINK_H
#define HARNESS_CHECK_SHRINK_H

#include "check/trial.h"

struct failure {
    struct trial trial;
    struct outcome outcome;
    bool recurs; /* in a fresh worker, called as a run calls it; false too if that was not tried */
};

/* Lowers the size, and drops whatever else the failure does not need. Overwrites the areas. */
void shrink_failure(struct failure *failure, struct pool *pool, struct client *client);

#endif
