/* Inputs on which one dropped, doubled or misplaced element changes the answer, and no rounding
 * can hide that. docs/validation.md describes each. */
#ifndef HARNESS_VALIDATE_PROBE_H
#define HARNESS_VALIDATE_PROBE_H

#include "model/reference.h"

/* The job itself, unless its `init` would make the answer inexact or hide the input. */
struct job probe_job(const struct job *job);

/* The rest take a job from probe_job. */
enum tolerance probe_tolerance(const struct job *job);

/* A ragged job's own offsets must be in `input` already. They are changed, so that nothing which a
 * backend has kept from the row's offsets is right, but the count and the longest stay the same. */
void probe_fill(const struct job *job, uint64_t seed, void *input);

#endif
