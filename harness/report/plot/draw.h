/* Running gnuplot. */
#ifndef HARNESS_REPORT_PLOT_DRAW_H
#define HARNESS_REPORT_PLOT_DRAW_H

#include "base/buffer.h"
#include "report/plot/plot.h"

enum draw_result { DRAW_DONE, DRAW_NO_GNUPLOT, DRAW_FAILED };

/* Runs the scripts in `folder`, on every CPU. Sets `error` unless it is done. */
enum draw_result draw_scripts(const char *folder, char *const *scripts, size_t count,
                              struct error *error);

/* Reads a drawing. False, with NULL for its text, if it is missing or cut short. */
bool draw_read(const char *folder, const char *name, enum plot_format format, struct buffer *file);

#endif
