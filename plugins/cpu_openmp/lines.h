/* Fold and scan of lines of adjacent elements, on any number of threads: a flat array, rows, or
 * ragged segments. */
#ifndef CPU_LINES_H
#define CPU_LINES_H

#include "plan.h"

void lines_fold(const harness_task *task);
void lines_scan(const harness_task *task);

#endif
