#include "check/test.h"

#include "base/hash.h"
#include "input/segments.h"
#include "validate/probe.h"

#include <sys/param.h>

enum { REPEATS_FOR_TIMING = 4 }; /* stand for the calls that a run times */

static const double REPEATING_S = 0.02;

unsigned test_form_of(const struct job *job)
{
    return job->inclusive * FORM_INCLUSIVE | job->in_place * FORM_IN_PLACE |
           job->reverse * FORM_REVERSE | job->split * FORM_SPLIT | job->widens * FORM_WIDENS;
}

bool test_set_form(struct job *job, unsigned form)
{
    const harness_type old_type = job_out_type(job);
    job->inclusive = form & FORM_INCLUSIVE;
    job->in_place = form & FORM_IN_PLACE;
    job->reverse = form & FORM_REVERSE;
    job->split = form & FORM_SPLIT;
    job->widens = form & FORM_WIDENS;
    job->out_offset = job->in_place ? 0 : job->out_offset;
    job->b_offset = job->split ? job->b_offset : 0;
    if (!element_is_float(old_type))
        job->init =
            element_from_integer(job_out_type(job), element_to_integer(old_type, job->init));
    return (form % SCAN_FORM_COUNT == 0 || job_has(job, FIELD_SCAN)) &&
           (!job->reverse || job_has(job, FIELD_DIRECTION)) &&
           (!job->split || job_has(job, FIELD_PAIRS)) &&
           (!job->widens || (job_has(job, FIELD_OP) && job_out_type(job) != job->type)) &&
           !job_why_meaningless(job);
}

void test_settle_size(struct test *test)
{
    struct job *job = &test->job;
    if (job->shape.rank)
        shape_count(&job->shape, &job->n);
    else if (job->lengths.kind == SEGMENTS_GIVEN)
        job->ragged = pattern_make(test->pattern, job->n, test->seed, NULL);
    else if (job_is_ragged(job))
        segments_count(job, test->seed, &(struct error){""});
}

/* Of a pair, the second value: an infinite `a` would leave affine's result unspecified. */
static void store_special(const struct job *job, void *values, const struct special *special)
{
    const uint64_t element = MIN(special->index, job->n - 1);
    const unsigned which = job->primitive == HARNESS_SAXPY ? element % 2 : 1;
    element_store(job->type, values, job_value_index(job, element, which), special->value);
}

static bool make_own_input(struct solved_input *own, struct pool *pool, const struct test *test,
                           struct outcome *outcome)
{
    const struct job *job = &test->job;
    char *values = pool_area(pool, AREA_INPUT);
    struct error error;
    struct input *input = input_generated(test->input, test->seed, &error);
    const bool filled = input && input_fill(input, job, values, &error);
    /* An experiment must read special values from a file, so they are judged as a file is. */
    const bool random = filled && input_is_random(input) && !test->special_count;
    input_free(input);
    if (!filled)
        return outcome_set(outcome, STATUS_ERROR, "%.511s", error.message);
    for (unsigned i = 0; i < test->special_count && job->n; i++)
        store_special(job, values, &test->specials[i]);
    return solved_input_make(own, pool, AREA_INPUT, job,
                             random ? TOLERANCE_RANDOM : TOLERANCE_STRUCTURED, outcome);
}

bool test_make_inputs(struct test_inputs *inputs, struct pool *pool, const struct test *test,
                      struct outcome *outcome)
{
    inputs->test = test;
    inputs->own = (struct sample_inputs){0};
    const struct job *job = &test->job;
    /* The largest tests have one input, and fit more machines for not making room for two. */
    const bool has_both = test->probes && test->input;
    if (!pool_fit(pool, job, has_both, outcome))
        return false;
    char *area = pool_area(pool, AREA_INPUT);
    if (job->lengths.kind == SEGMENTS_GIVEN)
        pattern_make(test->pattern, job->n, test->seed, job_offsets(job, area));
    else if (job_is_ragged(job))
        segments_generate(job, test->seed, job_offsets(job, area));
    if (test->input)
        return (!has_both || validate_make_probe(&inputs->probe, pool, job, test->seed, outcome)) &&
               make_own_input(inputs->own.inputs, pool, test, outcome);
    const struct job probed = probe_job(job);
    probe_fill(&probed, test->seed, area);
    return solved_input_make(&inputs->probe, pool, AREA_INPUT, &probed, probe_tolerance(&probed),
                             outcome);
}

/* In no regular order, so that an answer left from any earlier call is wrong sooner or later. */
static bool repeat(struct test_inputs *inputs, struct client *client)
{
    for (unsigned call = 0; call < inputs->test->repeats; call++) {
        struct solved_input *solved =
            hash_at(inputs->test->seed, call) & 1 ? inputs->own.inputs : &inputs->probe;
        if (!validate_call(client, solved, " on a later call of one prepared task",
                           &(struct judged_call){0}))
            return false;
    }
    return true;
}

/* The times are dropped. */
static bool pass_timed_round(struct test_inputs *inputs, struct client *client,
                             const struct judged_call *first)
{
    const struct round_request round = {1e-6, 1, SAMPLE_INPUTS, {1, 1}, .wants_digest = true};
    return validate_round(client, &inputs->own, first, &round, &(struct round_result){0});
}

bool test_run(struct test_inputs *inputs, struct client *client)
{
    const struct test *test = inputs->test;
    /* Under a sanitizer or a debugger, a launch may wait for the device, which a timer forbids. */
    const bool times = test->repeats && !pool_is_wrapped(client->pool);
    struct judged_call call;
    client->timing = test->timing;
    client->outcome = (struct outcome){.status = STATUS_OK};
    if (test->probes && !validate_probe(client, &inputs->probe, test->extreme_calls, &call))
        return false;
    if (times && !validate_repeats_and_clock(client, &inputs->probe, &call, REPEATING_S))
        return false;
    if ((!test->input || validate_call(client, inputs->own.inputs, "", &call)) &&
        repeat(inputs, client) && (!times || pass_timed_round(inputs, client, &call)))
        validate_bounds(client, test->input ? inputs->own.inputs : &inputs->probe);
    return true;
}

struct test test_as_run(const struct test *test)
{
    struct test run = *test;
    run.probes = true;
    run.extreme_calls = RUN_EXTREME_CALLS;
    run.input = test->input ? test->input : "random";
    run.repeats = MAX(test->repeats, REPEATS_FOR_TIMING);
    return run;
}
