/* The files that a report makes in its folder.
 *
 * They are made in a hidden folder first, and moved into place together, so a report that fails or
 * is interrupted leaves the last one as it was. A list holds a digest of each file. A file that no
 * longer matches its digest was edited by someone, and is never removed or overwritten. */
#ifndef HARNESS_REPORT_OUTPUT_H
#define HARNESS_REPORT_OUTPUT_H

#include "base/dictionary.h"
#include "base/error.h"

struct output {
    const char *folder;
    char *staging;              /* the hidden folder */
    struct dictionary old_list; /* lines of "DIGEST NAME" */
    struct dictionary new_list;
    struct dictionary staged; /* names, relative to either folder */
    bool keeps_old_plots;     /* some figure could not be drawn */
};

/* Call output_close whatever the result. */
bool output_open(struct output *output, const char *folder, struct error *error);
void output_close(struct output *output);

bool output_write(struct output *output, const char *name, const char *text, struct error *error);

/* Takes the PDF and the SVG that gnuplot drew in the staging folder from `script`, if both are
 * whole. Otherwise the last report's stay. Returns the SVG that this script gives, which the caller
 * frees, or NULL. `stem` is such as "plots/x". */
char *output_take_figure(struct output *output, const char *stem, const char *script);

/* Moves the files into place, and removes those that only the last report had. */
bool output_commit(struct output *output, struct error *error);

/* Like rm -r. */
void output_remove_folder(const char *path);

#endif
