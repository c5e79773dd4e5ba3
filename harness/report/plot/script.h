/* What the scripts of all figures share. Lengths are in points, of which a line of text has 10. */
#ifndef HARNESS_REPORT_PLOT_SCRIPT_H
#define HARNESS_REPORT_PLOT_SCRIPT_H

#include "base/buffer.h"
#include "report/plot/plot.h"

enum { SCRIPT_WIDTH = 240, SCRIPT_LINE = 10 };
static const double SCRIPT_CHARACTER = 4.2; /* on the wide side of the average */

struct frame {
    double height, left, right, top, bottom; /* the last four are margins */
};

/* Opens the buffer, and sets the size, the margins, the title and the look of the axes. */
FILE *script_begin(struct buffer *script, struct frame frame, enum metric metric,
                   const struct grid *sweeps, size_t count);

/* Adds the finished script to the document, with the metric's caption and then `remark`. */
struct item *script_end(struct buffer *script, struct document *document, enum metric metric,
                        const struct grid *sweeps, size_t count, const char *remark);

/* Any text as a quoted string of at most `limit` characters, for use with `noenhanced`. */
void script_string(FILE *stream, const char *text, size_t limit);

const char *script_colour(const struct curve *variant);

/* Defines the line style `number` as the variant's colour, dashes and marker. */
void script_style(FILE *stream, size_t number, const struct curve *variant);

/* The rate that the row's device could reach, in GB/s, or NaN. */
double script_ceiling(const struct row *row);

/* Set the range and the tics of the axis "x" or "y". */
void script_linear_axis(FILE *stream, const char *axis, double most, double most_steps);
void script_log_axis(FILE *stream, const char *axis, double least, double most);
void script_size_axis(FILE *stream, double least, double most);

#endif
