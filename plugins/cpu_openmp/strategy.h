/* Which kernels take a task's lines or columns, and how they go through memory. */
#ifndef CPU_STRATEGY_H
#define CPU_STRATEGY_H

#include "plan.h"

/* Fills in those choices for a plan that has its threads and tiles. */
void strategy_choose(task_plan *plan, const harness_task *task);

#endif
