/* What follows a failed test: making it simpler, and writing an experiment file that repeats it. */
#ifndef HARNESS_CHECK_FAILURE_H
#define HARNESS_CHECK_FAILURE_H

#include "check/checked.h"

struct failure {
    struct test test;
    struct outcome outcome;
    bool recurs; /* in a fresh worker, called as a run calls it; false too if that was not tried */
};

/* Starts zeroed. The caller frees `folder`. */
struct reproductions {
    char *folder; /* reports/check/TIME, made for the first */
    unsigned count;
};

/* Both overwrite the pool's areas. The first lowers the size, and drops whatever else the failure
 * does not need. The second prints the experiment, and saves it with any data that it needs. */
void shrink_failure(struct failure *failure, struct pool *pool, struct client *client);
void reproduce_test(struct reproductions *saved, struct pool *pool,
                    const struct checked_variant *checked, const struct test *test);

#endif
