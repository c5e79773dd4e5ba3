/* One round of one row: untimed calls, then samples. */
#ifndef HARNESS_WORKER_ROUND_H
#define HARNESS_WORKER_ROUND_H

#include "worker/stage.h"

/* Needs stage_set first. */
bool round_measure(struct stage *stage, const struct round_request *request,
                   struct round_result *result);

#endif
