/* What the scripts of all figures share. Lengths are in points, of which a line of text has 10. */
#ifndef HARNESS_REPORT_PLOT_SCRIPT_H
#define HARNESS_REPORT_PLOT_SCRIPT_H

#include "base/buffer.h"
#include "report/plot/plot.h"

enum { SCRIPT_LINE = 10 };
static const double SCRIPT_CHARACTER = 4.2; /* a little over the average width */

/* A script that is being written. */
struct script {
    const struct figure *figure;
    double width;
    char *headings[3]; /* the title, and a speed-up's baseline and basis */
    size_t heading_count;
    struct buffer text;
};

struct margins {
    double left, right, top, bottom;
};

/* Settles the width and the headings. Returns the height that those need. */
double script_prepare(struct script *script, const struct figure *figure);

/* Starts the text with the size, the margins, the headings and the look of the axes. */
FILE *script_begin(struct script *script, double height, struct margins margins);

/* Adds the finished script to the document, with the metric's caption and then `remark`. */
struct item *script_end(struct script *script, struct document *document, const char *remark);

/* Any text as a quoted string of at most `limit` characters, for use with `noenhanced`. */
void script_string(FILE *stream, const char *text, size_t limit);

const char *script_colour(const struct curve *curve);

/* Defines the line style `number` as the curve's colour, dashes and marker. */
void script_style(FILE *stream, size_t number, const struct curve *curve);

/* The rate that the row's device could reach, in GB/s, or NaN. */
double script_ceiling(const struct row *row);

/* The two kinds of figure, as for plot_add. */
struct item *lines_add(struct document *document, const struct figure *figure);
struct item *bars_add(struct document *document, const struct figure *figure);

#endif
