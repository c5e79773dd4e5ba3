#include "check/trial.h"

#include "base/hash.h"
#include "input/input.h"
#include "validate/probe.h"

#include <sys/param.h>

enum { REPEATS_FOR_TIMING = 4 }; /* stand for the calls that a run times */

static const double REPEATING_S = 0.02;

unsigned trial_form_of(const struct job *job)
{
    return 2 * job->in_place + job->inclusive;
}

struct job trial_job_in_form(const struct job *job, unsigned form)
{
    struct job formed = *job;
    formed.inclusive = form % 2;
    formed.in_place = form / 2;
    return formed;
}

/* Of a pair, the second value: an infinite `a` would leave affine's result unspecified. */
static uint64_t spot_value_index(const struct trial *trial)
{
    const struct job *job = &trial->job;
    const uint64_t element = MIN(trial->spot, job->n - 1);
    if (job->primitive == HARNESS_SAXPY)
        return element + element % 2 * job->n;
    return job->op == HARNESS_AFFINE ? 2 * element + 1 : element;
}

static bool pose_own(struct solved_input *own, struct pool *pool, const struct trial *trial,
                     struct outcome *outcome)
{
    const struct job *job = &trial->job;
    char *values = pool_area(pool, AREA_INPUT);
    struct error error;
    struct input *input = input_generated(trial->input, trial->seed, &error);
    const bool filled = input && input_fill(input, job, values, &error);
    /* An input with a spot is a file to an experiment, and is judged as one. */
    const bool random = filled && input_is_random(input) && !trial->has_spot;
    input_free(input);
    if (!filled)
        return outcome_set(outcome, STATUS_ERROR, "%.511s", error.message);
    if (trial->has_spot && job->n)
        element_store(job->type, values, spot_value_index(trial), trial->spot_value);
    return solved_input_make(own, pool, AREA_INPUT, job,
                             random ? TOLERANCE_RANDOM : TOLERANCE_STRUCTURED, outcome);
}

bool trial_pose(struct posed_trial *posed, struct pool *pool, const struct trial *trial,
                struct outcome *outcome)
{
    posed->trial = trial;
    posed->own = (struct sample_inputs){0};
    if (trial->probes && trial->input)
        return pool_fit(pool, &trial->job, outcome) &&
               validate_make_probe(&posed->probe, pool, &trial->job, trial->seed, outcome) &&
               pose_own(posed->own.inputs, pool, trial, outcome);
    /* The largest trials have one input, and fit more machines for not making room for two. */
    if (!pool_fit_without_probe(pool, &trial->job, outcome))
        return false;
    if (trial->input)
        return pose_own(posed->own.inputs, pool, trial, outcome);
    const struct job job = probe_job(&trial->job);
    probe_fill(&job, trial->seed, pool_area(pool, AREA_INPUT));
    return solved_input_make(&posed->probe, pool, AREA_INPUT, &job, probe_tolerance(&job), outcome);
}

/* In no regular order, so that an answer left from any earlier call is wrong sooner or later. */
static bool repeat(struct posed_trial *posed, struct client *client)
{
    for (unsigned call = 0; call < posed->trial->repeats; call++) {
        struct solved_input *solved =
            hash_at(posed->trial->seed, call) & 1 ? posed->own.inputs : &posed->probe;
        if (!validate_call(client, solved, " on a later call of one plan",
                           &(struct judged_call){0}))
            return false;
    }
    return true;
}

/* The times are dropped. */
static bool pass_timed_round(struct posed_trial *posed, struct client *client,
                             const struct judged_call *first)
{
    const struct round_request round = {1e-6, 1, SAMPLE_INPUTS, {1, 1}, .wants_digest = true};
    return validate_round(client, &posed->own, first, &round, &(struct round_result){0});
}

bool trial_attempt(struct posed_trial *posed, struct client *client)
{
    const struct trial *trial = posed->trial;
    /* Under a sanitizer or a debugger, a launch may wait for the device, which a timer forbids. */
    const bool times = trial->repeats && !pool_is_wrapped(client->pool);
    struct judged_call call;
    client->timing = trial->timing;
    client->outcome = (struct outcome){.status = STATUS_OK};
    if (trial->probes && !validate_probe(client, &posed->probe, trial->plants, &call))
        return false;
    if (times && !validate_repeats_and_clock(client, &posed->probe, &call, REPEATING_S))
        return false;
    if ((!trial->input || validate_call(client, posed->own.inputs, "", &call)) &&
        repeat(posed, client) && (!times || pass_timed_round(posed, client, &call)))
        validate_bounds(client, trial->input ? posed->own.inputs : &posed->probe);
    return true;
}

struct trial trial_as_run(const struct trial *trial)
{
    struct trial run = *trial;
    run.probes = true;
    run.plants = VALIDATE_RUN_PLANTS;
    run.input = trial->input ? trial->input : "random";
    run.repeats = MAX(trial->repeats, REPEATS_FOR_TIMING);
    return run;
}
