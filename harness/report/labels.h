/* Who is being measured: one line of a plot, or one column of a table. */
#ifndef HARNESS_REPORT_LABELS_H
#define HARNESS_REPORT_LABELS_H

#include "results/row.h"

struct joined_run;

struct curve {
    const struct joined_run *run;
    const char *name;   /* all that tells it from the others */
    const char *family; /* that name without the parameters */
    const char *params; /* only those that differ within its backend's variant */
    size_t style;       /* of its lines and bars, the same for one name throughout */
};

/* Start from {0}. */
struct label_set {
    struct curve **items;
    struct dictionary keys; /* numbered as `items` is */
    struct dictionary texts;
    struct dictionary settings, variants, assignments; /* counted, to see what differs */
    struct dictionary styled_names;
};

/* Every row is shown first, so that names can leave out what all have in common. */
void labels_preview(struct label_set *labels, const struct row *row);

/* The row's variant. `place` names its case; a second row of that name there is another variant.
 * `label` is NULL, or the run's, to go in the name. */
const struct curve *labels_add(struct label_set *labels, const struct row *row,
                               const struct joined_run *run, const char *label, const char *place);

void labels_free(struct label_set *labels);

#endif
