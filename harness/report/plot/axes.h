/* The range and the tics of the axis "x" or "y". */
#ifndef HARNESS_REPORT_PLOT_AXES_H
#define HARNESS_REPORT_PLOT_AXES_H

#include "report/grid.h"

void axes_linear(FILE *stream, const char *axis, double most, double most_steps);
void axes_log(FILE *stream, const char *axis, double least, double most);

/* True for sizes, and for other values that grow by factors. An x of 0 is then left out. */
bool axes_x_is_log(const struct grid *grid);

/* For a grid's own x values, from `least` to `most`. */
void axes_x(FILE *stream, const struct grid *grid, double least, double most);

#endif
