/* Tables, plots and a page, made from saved runs and nothing else. */
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

/* Prints the run's summary to `terminal` unless that is NULL, and writes report.html, summary.md,
 * tables/ and plots/ into its folder. Plots that cannot be drawn get only a warning. */
bool report_build(const char *folder, FILE *terminal, struct error *error);

/* The same for any saved runs, but it fails if gnuplot is there and fails. `out` must be new or
 * empty. If it is NULL, one run is reported in its own folder and several in a new one. Returns the
 * folder, which the caller frees, or NULL. */
char *report_rebuild(const char *const *folders, size_t folder_count, const char *out,
                     FILE *terminal, struct error *error);

#endif
