/* Figures, as gnuplot scripts that hold their own data. */
#ifndef HARNESS_REPORT_PLOT_PLOT_H
#define HARNESS_REPORT_PLOT_PLOT_H

#include "report/metric.h"

/* What stays legible in one column of a paper. */
enum { PLOT_MOST_LINES = 8, PLOT_MOST_BARS = 24 };

/* The metric against size, for the variants [first, end). NULL if there is nothing to draw. */
struct item *plot_lines(struct document *document, const struct grid *sweep, enum metric metric,
                        size_t first, size_t end);

/* A group of bars for each sweep, which all have the same one size. It holds at most
 * PLOT_MOST_BARS of a sweep's variants, from `first`. NULL if there is nothing to draw. */
struct item *plot_bars(struct document *document, const struct grid *sweeps, size_t count,
                       enum metric metric, size_t first);

/* What the sweeps have in common. The caller frees it. */
char *plot_title(const struct grid *sweeps, size_t count);

/* A named figure's whole script, which writes its SVG and its PDF in the current folder. */
void plot_write_script(FILE *stream, const struct item *item);

#endif
