/* What environment.csv says of the harness and the host, and what a resume needs to be the same. */
#ifndef HARNESS_RESULTS_ENVIRONMENT_H
#define HARNESS_RESULTS_ENVIRONMENT_H

#include "results/folder.h"
#include "results/saved.h"

/* Adds the facts of this run, this build and this host to `now`. */
void environment_gather(struct saved_run *now, const struct folder_request *request);

/* Fails if a run with the facts `before` cannot be continued by one that has this fact. */
bool environment_allows(const struct fact *before, size_t count, struct fact fact,
                        struct error *error);

#endif
