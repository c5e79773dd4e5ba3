/* Which kernels take a task's lines or columns, and how they go through memory. */
#ifndef CPU_STRATEGY_H
#define CPU_STRATEGY_H

#include "plan.h"

/* Fills in those choices for a plan that has its threads and tiles. None depends on `in_place`,
 * which must not change a result, and which the library changes without making a new plan. */
void strategy_choose(task_plan *plan, const harness_task *task);

#endif
