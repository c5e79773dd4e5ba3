/* The parts of a report. Each adds itself to a document, and returns its item where it has just
 * one, or NULL where it has nothing to say. */
#ifndef HARNESS_REPORT_CONTENT_CONTENT_H
#define HARNESS_REPORT_CONTENT_CONTENT_H

#include "report/metric.h"

/* The whole of report.html and summary.md. */
void content_page(struct document *document, const struct report *data);

/* A screen or two, `width` characters wide, however large the run. */
void content_summary(struct document *document, const struct report *data, size_t width);

/* Sizes by variants. */
struct item *content_grid(struct document *document, const struct grid *sweep, enum metric metric);

/* A line for each row of the sweeps. */
struct item *content_listing(struct document *document, const struct grid *sweeps, size_t count);

/* A line for each variant of the section, or for the best `limit` of them. */
struct item *content_overview(struct document *document, const struct section *section,
                              size_t limit);

/* An empty table, whose first columns are the sweep, if the section has several, and the backend.
 */
struct item *content_start_findings(struct document *document, const struct section *section,
                                    const char *caption);

/* The sizes from which one variant overtakes another. */
struct item *content_crossovers(struct document *document, const struct section *section);

struct item *content_best_params(struct document *document, const struct section *section);

/* Warnings of missing shards, rows and speed-ups; at most `limit` of the last. */
void content_missing(struct document *document, const struct report *data, size_t limit);

/* How many rows have each status and each flag. */
struct item *content_row_counts(struct document *document, const struct report *data);

/* Every row that is not `ok`, grouped by cause, worst first; or the first `limit` groups. */
struct item *content_problems(struct document *document, const struct report *data, size_t limit);

/* The paragraph for a paper. */
struct item *content_setup(struct document *document, const struct joined_run *run);

#endif
