/* The probe of min and max: along each line, a noisy ramp on which new extremes are frequent. */
#ifndef HARNESS_VALIDATE_RAMP_H
#define HARNESS_VALIDATE_RAMP_H

#include "model/job.h"

void ramp_fill(const struct job *job, uint64_t seed, void *input);

/* A value that is more extreme than any on the ramp. */
harness_value ramp_extreme(const struct job *job);

#endif
