/* Figures, as gnuplot scripts that hold their own data. */
#ifndef HARNESS_REPORT_PLOT_PLOT_H
#define HARNESS_REPORT_PLOT_PLOT_H

#include "report/metric.h"

enum { PLOT_MOST_LINES = 12, PLOT_MOST_BARS = 60 };

struct figure {
    const struct grid *grid;
    enum metric metric;
    size_t first_curve, end_curve; /* at most PLOT_MOST_LINES of them, if they are lines */
    const char *title;             /* NULL for what the rows have in common */
    bool is_page_wide;
};

/* True if the grid is drawn as lines. Otherwise it gets a group of bars for each x. */
static inline bool plot_has_lines(const struct grid *grid)
{
    return grid->is_numeric && grid->x_count > 1;
}

/* NULL if there is nothing to draw. */
struct item *plot_add(struct document *document, const struct figure *figure);

enum plot_format { PLOT_PDF, PLOT_SVG, PLOT_PNG, PLOT_FORMAT_COUNT };

struct plot_format_info {
    const char *ending;
    const char *last_bytes; /* found near the end of a whole file */
    const char *terminal;
};
extern const struct plot_format_info plot_formats[PLOT_FORMAT_COUNT];

/* A whole script, which draws STEM.ENDING in the current folder for each format in the mask. */
void plot_write_script(FILE *stream, const struct item *item, const char *stem, unsigned formats);

#endif
