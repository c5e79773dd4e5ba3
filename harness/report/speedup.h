/* Which of two saved rows of one case is faster, and by how much. */
#ifndef HARNESS_REPORT_SPEEDUP_H
#define HARNESS_REPORT_SPEEDUP_H

#include "results/row.h"

bool speedup_is_baseline_of(const struct row *baseline, const struct row *row);

/* A device's clock leaves out the launch and the host's does not, so between two clocks the times
 * of whole calls are compared. */
bool speedup_needs_calls(const struct row *a, const struct row *b);

/* How many times as fast as `b` row `a` is. Both have times. */
double speedup_between(const struct row *a, const struct row *b);

/* 1 if `a` is faster than `b` beyond their intervals, -1 if `b` is, and otherwise 0. */
int speedup_clear_sign(const struct row *a, const struct row *b);

#endif
