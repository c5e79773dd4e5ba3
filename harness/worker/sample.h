/* One timed sample: its input, its cache state, its time, and an element of its output. */
#ifndef HARNESS_WORKER_SAMPLE_H
#define HARNESS_WORKER_SAMPLE_H

#include "worker/stage.h"

/* The samples of one round. */
struct sampler {
    struct stage *stage;
    const struct round_request *request;
    struct round_result *result;
    unsigned input;       /* that the arrays hold now, below SAMPLE_INPUTS */
    bool output_is_whole; /* the last sample left the whole answer to that input in the output */
};

void sampler_start(struct sampler *sampler);

/* Times `calls` calls on the next input, and adds an observation to the result. With `calls_first`
 * an untimed call comes before them, which only saxpy allows. */
bool sampler_take(struct sampler *sampler, enum timing timing, unsigned calls, bool calls_first,
                  double *per_call_us);

/* Adds any digest to the result, and leaves the row's own input in the arrays. */
bool sampler_finish(struct sampler *sampler);

#endif
