/* Inputs on which one dropped, doubled or misplaced element changes the answer, and no rounding
 * can hide that. docs/validation.md describes each. */
#ifndef HARNESS_VALIDATE_PROBE_H
#define HARNESS_VALIDATE_PROBE_H

#include "model/reference.h"

/* The job itself, unless its `init` would make the answer inexact or hide the input. */
struct job probe_job(const struct job *job);

/* The rest take a job from probe_job. */
enum tolerance probe_tolerance(const struct job *job);
void probe_fill(const struct job *job, uint64_t seed, void *values);

/* For min and max: a value that beats every one in the probe. */
harness_value probe_extreme(const struct job *job);

#endif
