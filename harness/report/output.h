/* The files that a report makes in its folder.
 *
 * A list there holds a hash of each. The next report removes those that are as they were made, and
 * gives any other file in its way a new name, so that nobody's edits are lost. */
#ifndef HARNESS_REPORT_OUTPUT_H
#define HARNESS_REPORT_OUTPUT_H

#include "base/error.h"

#include <stdio.h>

struct output {
    const char *folder;
    FILE *list;
};

/* Call output_close whatever the result. */
bool output_open(struct output *output, const char *folder, struct error *error);
void output_close(struct output *output);

/* Names are relative to the folder. */
bool output_write(struct output *output, const char *name, const char *text, struct error *error);

/* For a file that another program writes: the first before it does, and the second after. That
 * returns the file's contents, which the caller frees, or NULL if it is not there. */
bool output_keep_edited(const struct output *output, const char *name, struct error *error);
char *output_collect(struct output *output, const char *name);

#endif
