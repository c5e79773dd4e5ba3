/* Holds a backend's times against the host's clock, to find work that they leave out. */
#ifndef HARNESS_WORKER_CLOCK_CHECK_H
#define HARNESS_WORKER_CLOCK_CHECK_H

#include "worker/stage.h"

/* Needs a task that has been called before. Leaves the output undefined. */
bool clock_check(struct stage *stage);

#endif
