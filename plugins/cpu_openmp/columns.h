/* Fold and scan of columns, on any number of threads. */
#ifndef CPU_COLUMNS_H
#define CPU_COLUMNS_H

#include "plan.h"

/* For a task with at least one element. */
void columns_run(const harness_task *task);

#endif
