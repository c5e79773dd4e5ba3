#include "validate/timed.h"

#include "base/hash.h"
#include "model/arrays.h"

#include <math.h>
#include <sys/param.h>

#define HOST_CAUSE                                                                                 \
    "an untimed call was right, so look for a race, or for an answer or output kept from an "      \
    "earlier call"
#define DEVICE_CAUSE HOST_CAUSE "; or " OUTSIDE_STREAM

/* Changed input 1 differs near the end of the watched line, which even a recurrence that forgets
 * still shows in that line's final output. Changed input 2 differs anywhere in it. Of an affine
 * pair, `b` is changed. */
static uint64_t changed_index(const struct solved_input *own, unsigned number)
{
    const struct job *job = &own->input.job;
    const struct line line = solved_input_watched(own).line;
    const uint64_t position = number == 1 ? line.length - MIN(line.length, 3)
                                          : hash_below(hash_at(job->n, number), line.length);
    return line_index(line, position);
}

/* A value in place of `old` that moves the watched output well away from `answer`. */
static harness_value changed_value(const struct job *job, unsigned number, harness_value old,
                                   harness_value answer)
{
    const harness_type type = job->type, out_type = job_array(job, ARRAY_OUT).type;
    const bool compares = job_is_min_or_max(job);
    if (!element_is_float(type)) {
        const uint64_t from = (uint64_t)element_to_integer(type, compares ? answer : old);
        return element_from_integer(
            type, (int64_t)(job->op == HARNESS_MIN ? from - number : from + number));
    }
    const double x = element_to_real(type, old), result = element_to_real(out_type, answer);
    const double size = (isfinite(result) ? fabs(result) / 8 : 0) + fabs(x);
    const double step = number * (size > 0 ? size : 1);
    /* A sum is moved towards zero: a long serial sum that has stopped growing would hide more. */
    const double value =
        compares ? result + (job->op == HARNESS_MIN ? -step : step) : x - copysign(step, result);
    const double largest = ldexp(1, element_types[type].max_exponent - 1);
    return isfinite(value) ? element_from_real(type, fmax(-largest, fmin(largest, value))) : old;
}

/* `answer` is the watched output for the first input. */
static bool derive_inputs(struct sample_inputs *inputs, harness_value answer,
                          struct outcome *outcome)
{
    const struct solved_input *own = &inputs->inputs[0];
    const struct job *job = &own->input.job;
    for (unsigned number = 1; number < SAMPLE_INPUTS; number++) {
        if (inputs->inputs[number].input.version == own->input.version)
            continue;
        struct input_change change = {.bytes = job->n ? element_types[job->type].bytes : 0};
        const uint64_t element = job->n ? changed_index(own, number) : 0;
        if (job->n) {
            const uint64_t index = job_value_index(job, element, job->op == HARNESS_AFFINE);
            const harness_value old =
                element_load(job->type, pool_area(own->pool, own->input.area), index);
            change.position = index * change.bytes;
            element_store(job->type, &change.element, 0, changed_value(job, number, old, answer));
        }
        if (!solved_input_make_changed(&inputs->inputs[number], own, number, element, change,
                                       outcome))
            return false;
    }
    return true;
}

/* A changed element may cost a sum some accuracy, so only the row's own input can make it inexact.
 * But the worst-case bound of a long sum is so wide that it would excuse a kept answer. */
static bool accept_timed(struct client *client, const struct solved_input *solved,
                         const struct judged_call *first, const struct verdict *judged)
{
    if (!judged)
        return false;
    const struct job *job = &solved->input.job;
    struct verdict verdict = *judged;
    if (verdict.status == STATUS_INEXACT && solved->number) {
        const bool is_kept = verdict.index == solved_input_watched(solved).output &&
                             verdict.got.u64 == first->result.watched.u64 &&
                             verdict.max_error > 16 * first->verdict.max_error;
        verdict.status = is_kept ? STATUS_WRONG : STATUS_OK;
    }
    const struct opened *opened = verdict.status == STATUS_WRONG ? client_open(client) : NULL;
    const char *cause = !opened                             ? ""
                        : opened->device.shares_host_memory ? HOST_CAUSE
                                                            : DEVICE_CAUSE;
    return validate_accept(client, job, &verdict, " in a timed call", cause);
}

bool validate_round(struct client *client, struct sample_inputs *inputs,
                    const struct judged_call *first, const struct round_request *round,
                    struct round_result *result)
{
    const struct task_input *own = &inputs->inputs[0].input;
    if (!derive_inputs(inputs, first->result.watched, &client->outcome))
        return false;
    const uint64_t outputs = job_output_count(&own->job);
    struct request request = {REQUEST_ROUND, .round = *round};
    for (unsigned number = 0; number < SAMPLE_INPUTS; number++)
        request.round.changes[number] = inputs->inputs[number].change;
    request.round.observed[0] = solved_input_watched(inputs->inputs).output;
    request.round.observed[1] = hash_below(hash_at(client->placement, outputs), outputs);
    if (!client_run(client, own, &request, result))
        return false;

    struct solved_input *solved = NULL;
    for (unsigned i = 0; i < result->observation_count; i++) {
        const struct observation *observation = &result->observations[i];
        solved = &inputs->inputs[observation->input];
        if (!accept_timed(client, solved, first,
                          solved_input_judge_one(solved, observation, &client->outcome)))
            return false;
    }
    return !solved || !result->has_digest ||
           accept_timed(client, solved, first, validate_output(client, solved, result->digest));
}
