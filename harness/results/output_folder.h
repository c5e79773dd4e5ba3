/* Chooses and makes the folder that a command writes to, which is always new or empty. */
#ifndef HARNESS_RESULTS_OUTPUT_FOLDER_H
#define HARNESS_RESULTS_OUTPUT_FOLDER_H

#include "base/error.h"

/* Makes `out` or, if that is NULL, reports/STEM/TIME, where STEM comes from the file name `named`.
 * Returns the path, which the caller frees, or NULL. `advice` ends the message if `out` is taken.
 */
char *output_folder_make(const char *out, const char *named, const char *advice,
                         struct error *error);

/* The folder that the `latest` link for `named` points to, or NULL. The caller frees it. */
char *output_folder_latest(const char *named, struct error *error);

#endif
