/* One job on one input, and the calls that a variant must get right on it. Each trial is a part
 * of what an ordinary run of some experiment does, so an experiment file can repeat it. */
#ifndef HARNESS_CHECK_TRIAL_H
#define HARNESS_CHECK_TRIAL_H

#include "validate/timed.h"

struct trial {
    struct job job;
    uint64_t seed;
    enum timing timing;

    unsigned plants;  /* as for validate_probe */
    unsigned repeats; /* further calls on the same plan, each on the probe or on `input` */
    bool probes;      /* the job's probe comes first */

    bool has_spot;     /* one element of `input` is replaced */
    const char *input; /* a distribution, which comes after the probe; or NULL */
    uint64_t spot;     /* which element; the last, if this is past the end */
    harness_value spot_value;
};

/* A scan's forms are the four values of (in_place, inclusive). Other jobs have only form 0. */
enum { FORM_COUNT = 4 };
unsigned trial_form_of(const struct job *job);
struct job trial_job_in_form(const struct job *job, unsigned form);

/* A trial's inputs, in the pool's areas. They serve any number of clients. */
struct posed_trial {
    const struct trial *trial;
    struct solved_input probe;
    struct sample_inputs own;
};

bool trial_pose(struct posed_trial *posed, struct pool *pool, const struct trial *trial,
                struct outcome *outcome);

/* Replaces the client's `outcome`. Returns true if the probe, at least, was passed. */
bool trial_attempt(struct posed_trial *posed, struct client *client);

/* The calls that a run makes when its experiment has this trial's job, seed and input. */
struct trial trial_as_run(const struct trial *trial);

#endif
