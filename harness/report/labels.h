/* The labels and styles of a grid's curves. A label shows what differs, and nothing else. */
#ifndef HARNESS_REPORT_LABELS_H
#define HARNESS_REPORT_LABELS_H

#include "report/grid.h"

void labels_assign(struct grid *grid);

/* The label of a variant on its own, given as "backend:variant". The caller frees it. */
char *labels_name_variant(const struct grid *grid, const char *variant);

#endif
