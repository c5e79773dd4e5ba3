/* The facts that the harness records about itself and the host, and which must not change. */
#ifndef HARNESS_RESULTS_ENVIRONMENT_H
#define HARNESS_RESULTS_ENVIRONMENT_H

#include "results/folder.h"
#include "results/saved.h"

/* Adds them to `now`. */
void environment_gather(struct saved_run *now, const struct folder_request *request);

/* Fails if a run with the facts `before` cannot be continued by one that has this fact. */
bool environment_allows(const struct fact *before, size_t count, struct fact fact,
                        struct error *error);

#endif
