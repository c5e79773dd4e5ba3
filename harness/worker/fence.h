/* A fenced call shows that a task's work lies between the two ends of a device's timer.
 *
 * The arrays hold a decoy. After `timer_start` these are queued: a copy of the real input, the
 * call, a copy of the output to spare memory, and the decoy again. The host then pauses before
 * `timer_stop`, while a timer with a gate still holds the queue. So work on any other queue meets
 * the decoy, or misses the copy of the output. */
#ifndef HARNESS_WORKER_FENCE_H
#define HARNESS_WORKER_FENCE_H

#include "worker/stage.h"

/* Compares fenced calls with the output that the last call left. Makes none unless the backend
 * has a timer and `copy`, and the task does not synchronise. */
bool fence_calls(struct stage *stage, struct repeated *repeated);

#endif
