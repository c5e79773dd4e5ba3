/* The legend above a plot of lines. It is placed by hand, because gnuplot lays out its own
 * differently for PDF and for SVG. */
#ifndef HARNESS_REPORT_PLOT_LEGEND_H
#define HARNESS_REPORT_PLOT_LEGEND_H

#include "report/plot/script.h"

struct legend {
    const struct curve *curves[PLOT_MOST_LINES];
    size_t count;
    bool has_inexact;  /* adds an entry for the ring around such points */
    double width, top; /* of the figure, and where the legend starts from its top */
    size_t columns;
    double lefts[PLOT_MOST_LINES + 1];
};

/* Chooses the columns, and returns the legend's height. */
double legend_arrange(struct legend *legend);

/* Also defines the curves' line styles, from 1. */
void legend_write(FILE *stream, const struct legend *legend);

#endif
