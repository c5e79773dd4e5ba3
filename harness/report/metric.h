/* The quantities that a figure or a table can show, and the words that go with them. */
#ifndef HARNESS_REPORT_METRIC_H
#define HARNESS_REPORT_METRIC_H

#include "report/format/document.h"
#include "report/grid.h"

enum metric {
    METRIC_THROUGHPUT,
    METRIC_TIME,
    METRIC_SPEEDUP,
    METRIC_ERROR,
    METRIC_CEILING,
    METRIC_SCALING,
    METRIC_COUNT
};

struct metric_info {
    const char *name; /* for --y, and the end of a file's name */
    const char *axis;
};
extern const struct metric_info metrics[METRIC_COUNT];

struct estimate {
    double value, low, high; /* NaN if missing. Only an error can be 0 */
};

/* `row` may be NULL. Scaling needs a grid, and so metric_at. */
struct estimate metric_of(enum metric metric, const struct row *row);
struct estimate metric_at(const struct grid *grid, enum metric metric, size_t x, size_t curve);

/* The interval of a / b, from those of a and b, as if their errors were independent and normal. */
struct estimate estimate_divide(struct estimate a, struct estimate b);

/* False if the grid has no value to show, other than a baseline's own speed-up of 1. */
bool metric_has_values(const struct grid *grid, enum metric metric);

/* True if the row's interval reaches further than this share of its time, and its clock is not the
 * reason. */
bool metric_is_noisy(const struct row *row, double share);

/* Adds the value to a table or, if the row has none, its status or a dash. */
struct cell *metric_add_cell(struct table *table, const struct grid *grid, enum metric metric,
                             size_t x, size_t curve);

/* The caller frees each of these. */
char *metric_baseline(const struct grid *grid); /* "cuda", or NULL if there are no speed-ups */
char *metric_basis(const struct grid *grid);    /* "by kernel time" */
char *metric_caption(const struct grid *grid, enum metric metric);
char *metric_x_title(const struct grid *grid); /* "Size (elements)", "Threads" */

#endif
