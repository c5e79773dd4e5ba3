/* The parts of a report. Each adds itself to a document. Those that add one item return it, or
 * NULL if they have nothing to show. `limit` is the most lines that a table may have. */
#ifndef HARNESS_REPORT_CONTENT_CONTENT_H
#define HARNESS_REPORT_CONTENT_CONTENT_H

#include "report/metric.h"
#include "report/sections.h"

enum { SUMMARY_MOST_LINES = 78 }; /* a blank line and the path of report.html make it 80 */

/* The whole of report.html and summary.md. */
void content_page(struct document *document, const struct report *report);

/* The summary for a terminal that is `width` characters wide. */
void content_summary(struct document *document, const struct report *report, size_t width);

/* Which variant is the fastest, by how much, and where it is not. */
void content_answer(struct document *document, const struct report *report, size_t limit);

/* A line for each x, and a column for each curve. */
struct item *content_grid(struct document *document, const struct grid *grid, enum metric metric);

/* A line for each row. */
struct item *content_listing(struct document *document, const struct grid *grid);

/* A line for each variant of the section, the fastest first. */
struct item *content_overview(struct document *document, const struct report_section *section,
                              size_t limit);

/* The x values from which one variant overtakes another. */
struct item *content_crossovers(struct document *document, const struct report_section *section);

struct item *content_best_params(struct document *document, const struct report_section *section,
                                 size_t limit);

/* Warnings of missing shards, rows and speed-ups, and of a busy machine. */
void content_warnings(struct document *document, const struct report *report, size_t limit);

/* How many rows have each status and each flag. */
struct item *content_row_counts(struct document *document, const struct report *report);

/* Masks of 1 << status. */
enum {
    PROBLEMS_ALL = ((1 << STATUS_COUNT) - 1) & ~(1 << STATUS_OK),
    PROBLEMS_BUT_UNSUPPORTED = PROBLEMS_ALL & ~(1 << STATUS_UNSUPPORTED),
};

/* The rows with these statuses, grouped by cause, the worst first. */
struct item *content_problems(struct document *document, const struct report *report,
                              unsigned statuses, size_t limit);

/* The paragraph for a paper. */
struct item *content_setup(struct document *document, const struct joined_run *run);

#endif
