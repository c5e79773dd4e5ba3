/* Running an experiment file, for the commands that do. */
#ifndef HARNESS_CLI_RUN_H
#define HARNESS_CLI_RUN_H

#include "run/run.h"

struct run_options {
    struct plan_request plan;
    const char *out, *wrapper;
    struct shard shard;
    bool dry_run, strict, resume, quiet;
    char **arguments; /* the whole command line */

    /* For `compare --run`, and otherwise NULL. The first may change the plan before it runs. The
     * second takes the place of the report, and returns the exit status. */
    bool (*prepare)(struct plan *plan, void *context, struct error *error);
    int (*conclude)(const char *folder, void *context);
    void *context;
};

/* Returns the exit status. */
int run_file(struct run_options *options);

#endif
