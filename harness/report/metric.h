/* The three things that are shown of a row, in tables and in plots alike. */
#ifndef HARNESS_REPORT_METRIC_H
#define HARNESS_REPORT_METRIC_H

#include "report/data.h"
#include "report/format/document.h"

enum metric { METRIC_THROUGHPUT, METRIC_TIME, METRIC_SPEEDUP, METRIC_COUNT };

struct metric_words {
    const char *file_ending, *axis;
};
extern const struct metric_words metric_words[METRIC_COUNT];

struct estimate {
    double value, low, high; /* the value is NaN if the row has none, and never 0 */
};

/* `row` may be NULL. */
struct estimate metric_of(enum metric metric, const struct row *row);

/* The marks that a row's time deserves. */
unsigned metric_marks(const struct row *row);

/* Adds the row's value or, if it has none, its status or a dash. */
struct cell *metric_add_cell(struct table *table, enum metric metric, const struct row *row);

/* What one sweep's table or plot shows, or that of `count` sweeps of one size. The caller frees
 * it. */
char *metric_caption(enum metric metric, const struct grid *sweeps, size_t count);

/* The facets in which these sweeps differ. */
unsigned metric_varying(const struct grid *sweeps, size_t count);

#endif
