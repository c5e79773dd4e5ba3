/* Untimed calls, made in the way that the task's `timing` makes them. Each needs stage_set first.
 */
#ifndef HARNESS_WORKER_CALLS_H
#define HARNESS_WORKER_CALLS_H

#include "worker/stage.h"

/* One call, with the guards and the input checked afterwards. */
bool calls_guarded(struct stage *stage, uint64_t watched, struct call_result *result);

bool calls_with_change(struct stage *stage, const struct input_change *change, uint64_t watched,
                       struct call_result *result);

/* Calls until an output's digest is not the expected one, or a limit is reached. */
bool calls_repeat(struct stage *stage, uint64_t expected, unsigned most_calls, double seconds,
                  struct repeated *repeated);

#endif
