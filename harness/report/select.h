/* The rows that `harness plot` and `harness table` show, as --where and --baseline choose them. */
#ifndef HARNESS_REPORT_SELECT_H
#define HARNESS_REPORT_SELECT_H

#include "report/grid.h"
#include "report/join.h"

/* Fails, naming the key as the value of `option`, unless some row has a value for it. */
bool select_require_key(const struct row_list *rows, const char *option, const char *name,
                        struct error *error);

/* Keeps the rows that match KEY=VALUE[,VALUE]... Fails if none does. */
bool select_where(struct row_list *rows, const char *condition, struct error *error);

/* Rewrites every speed-up to be over the fastest row of the entry, in the same case and run. */
bool select_baseline(struct joined *joined, const char *entry, struct error *error);

#endif
