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

/* Locks an open file of the folder against other runs, until it is closed. */
bool output_folder_lock(const char *folder, int fd, struct error *error);

void output_folder_remove(const char *folder, const char *name);

/* A marker file is in the folder from `begin` to `end`, while a run makes its first writes. If the
 * run is killed meanwhile, the next one may replace its files, and passes `is_marked`. Only one run
 * at a time can begin. The caller closes `marker_fd` when the run ends, unless it is -1. */
bool output_folder_is_starting(const char *folder);
bool output_folder_begin_start(const char *folder, bool is_marked, int *marker_fd,
                               struct error *error);
void output_folder_end_start(const char *folder);

#endif
