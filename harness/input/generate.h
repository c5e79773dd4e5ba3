/* Values from a seed. Each depends only on its position, so neither the size nor the number of
 * threads changes it. */
#ifndef HARNESS_INPUT_GENERATE_H
#define HARNESS_INPUT_GENERATE_H

#include "input/distribution.h"
#include "model/job.h"

/* Fails if this job, or the same with a smaller `n`, cannot have these values. */
bool generate_check(const struct distribution *distribution, uint64_t seed, const struct job *job,
                    struct error *error);

/* In magnitude, for a float type. */
bool generate_may_exceed_one(const struct distribution *distribution, harness_type type);

bool generate_fill(const struct distribution *distribution, uint64_t seed, const struct job *job,
                   void *values, struct error *error);

#endif
