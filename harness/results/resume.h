/* What a stopped run left behind, before more is added to it. */
#ifndef HARNESS_RESULTS_RESUME_H
#define HARNESS_RESULTS_RESUME_H

#include "results/saved.h"

/* Finds how much of samples.csv belongs to whole cases. */
bool resume_measure_samples(struct saved_run *saved, size_t *sample_bytes, struct error *error);

/* Lines are added in this build's order of columns, which a spreadsheet may have changed. */
bool resume_check_header(const char *folder, const struct schema *schema, struct error *error);

#endif
