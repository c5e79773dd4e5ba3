/* Checks the files of a stopped run before more is added to them. */
#ifndef HARNESS_RESULTS_RESUME_H
#define HARNESS_RESULTS_RESUME_H

#include "results/saved.h"

/* Finds how much of samples.csv belongs to whole cases. */
bool resume_measure_samples(struct saved_run *saved, size_t *sample_bytes, struct error *error);

/* Fails unless the file's columns are in the order in which new lines will be written. */
bool resume_check_header(const char *folder, const struct schema *schema, struct error *error);

#endif
