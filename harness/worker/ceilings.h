/* The fastest that a device reads and copies memory. */
#ifndef HARNESS_WORKER_CEILINGS_H
#define HARNESS_WORKER_CEILINGS_H

#include "worker/memory.h"

/* Leaves the arena's contents undefined. */
bool ceilings_measure(struct memory *memory, uint64_t host_budget, struct ceilings *ceilings);

#endif
