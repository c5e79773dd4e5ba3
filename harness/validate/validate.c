#include "validate/validate.h"

#include "base/clock.h"
#include "base/hash.h"
#include "model/arrays.h"
#include "validate/probe.h"
#include "validate/ramp.h"

#include <inttypes.h>
#include <string.h>

enum {
    REPEATS = 200, /* a fault in one call of 50 escapes them with a chance of 1.8% */
    MOST_BOUNDS_BYTES = 1 << 20
};

bool validate_accept(struct client *client, const struct job *job, const struct verdict *verdict,
                     const char *when, const char *cause)
{
    const harness_type type = job_array(job, ARRAY_OUT).type;
    if (verdict->status > client->outcome.status)
        outcome_set(&client->outcome, verdict->status,
                    "%s at index %" PRIu64 "%s: expected %s, got %s%s%s",
                    verdict->status == STATUS_WRONG ? "first wrong" : "past the usual tolerance",
                    verdict->index, when, element_format(type, verdict->expected).text,
                    element_format(type, verdict->got).text, *cause ? "; " : "", cause);
    if (verdict->status == STATUS_WRONG) /* it may have spoilt what other variants rely on */
        worker_close(client_worker(client));
    return verdict->status != STATUS_WRONG;
}

const struct verdict *validate_output(struct client *client, struct solved_input *solved,
                                      uint64_t digest)
{
    const struct verdict *verdict = solved_input_recall(solved, digest);
    if (!verdict && client_fetch(client, &solved->input.job))
        verdict = solved_input_judge(solved, digest, &client->outcome);
    return verdict;
}

bool validate_call(struct client *client, struct solved_input *solved, const char *when,
                   struct judged_call *call)
{
    *call = (struct judged_call){0};
    struct request request = {REQUEST_CALL, .watched = solved_input_watched(solved).output};
    if (!client_run(client, &solved->input, &request, &call->result))
        return false;
    const struct verdict *verdict = validate_output(client, solved, call->result.digest);
    if (!verdict)
        return false;
    call->verdict = *verdict;
    return validate_accept(client, &solved->input.job, verdict, when, "");
}

static uint64_t extreme_index(uint64_t n, unsigned number)
{
    if (number < 2)
        return number ? n - 1 : 0;
    /* Tiles of 32, 256, 2048 ... elements and then those between, as far as n allows. */
    const unsigned log2_n = 63 - (unsigned)__builtin_clzll(n | 2);
    const uint64_t tile = (uint64_t)1 << (5 + 3 * (number - 2) + number / 16) % log2_n;
    const uint64_t edge = tile * (1 + hash_below(hash_at(n, number), n / tile));
    return (edge - number % 2) % n;
}

static bool find_extreme_at(struct client *client, const struct solved_input *probe, uint64_t index,
                            struct judged_call *call)
{
    const struct job *job = &probe->input.job;
    const harness_value extreme = ramp_extreme(job);
    const struct lines lines = solved_input_lines(probe);
    const unsigned bytes = element_types[job->type].bytes;
    struct request request = {REQUEST_CALL_CHANGED, .watched = lines_find(&lines, index),
                              .change = {index * bytes, .bytes = bytes}};
    element_store(job->type, &request.change.element, 0, extreme);
    if (!client_run(client, &probe->input, &request, &call->result))
        return false;
    if (call->result.watched.u64 == extreme.u64)
        return true;
    char when[80];
    snprintf(when, sizeof when, " on the probe input with its extreme at %" PRIu64, index);
    call->verdict =
        (struct verdict){STATUS_WRONG, request.watched, extreme, call->result.watched, 0};
    return validate_accept(client, job, &call->verdict, when, "");
}

bool validate_probe(struct client *client, struct solved_input *probe, unsigned extreme_calls,
                    struct judged_call *call)
{
    const struct job *job = &probe->input.job;
    if (!validate_call(client, probe, " on the probe input", call))
        return false;
    if (primitives[job->primitive].array_output || !job_is_min_or_max(job) || !extreme_calls ||
        !job->n)
        return true;
    for (unsigned number = 0; number < extreme_calls && number < job->n; number++)
        if (!find_extreme_at(client, probe, extreme_index(job->n, number), call))
            return false;
    /* Leaves the probe's own answer, which later calls are compared with. */
    struct request unchanged = {.kind = REQUEST_CALL_CHANGED};
    if (!client_run(client, &probe->input, &unchanged, &call->result))
        return false;
    const struct verdict *verdict = validate_output(client, probe, call->result.digest);
    return verdict && validate_accept(client, job, verdict, " on the probe input", "");
}

/* Other bits than the last call's need not be wrong: a zero may change its sign, and saxpy may be
 * fused or not. */
static bool accept_repeated(struct client *client, struct solved_input *probe,
                            const struct repeated *repeated, const char *when, const char *cause)
{
    if (!repeated->differs)
        return true;
    const struct verdict *verdict = validate_output(client, probe, repeated->digest);
    return verdict && validate_accept(client, &probe->input.job, verdict, when, cause);
}

bool validate_repeats_and_clock(struct client *client, struct solved_input *probe,
                                const struct judged_call *call, double seconds)
{
    const int64_t start_ns = clock_now_ns();
    struct repeated repeated = {.differs = true};
    for (unsigned left = REPEATS; left && repeated.differs; left -= repeated.calls) {
        const double left_s = seconds - clock_seconds_since(start_ns);
        if (left_s < call->result.seconds)
            break;
        struct request request = {REQUEST_REPEAT, .repeat = {left, left_s, call->result.digest}};
        if (!client_run(client, &probe->input, &request, &repeated) ||
            !accept_repeated(client, probe, &repeated, " when the probe input was repeated",
                             "earlier calls were right, so this is probably a race"))
            return false;
    }
    if (pool_is_wrapped(client->pool)) /* under a debugger or a sanitizer, times mean nothing */
        return true;
    return client_run(client, &probe->input, &(struct request){.kind = REQUEST_FENCE}, &repeated) &&
           accept_repeated(client, probe, &repeated, " when the timer stopped", OUTSIDE_STREAM) &&
           client_run(client, &probe->input, &(struct request){.kind = REQUEST_CHECK_CLOCK}, NULL);
}

bool validate_bounds(struct client *client, const struct solved_input *solved)
{
    if (!client_finish(client)) /* apart, so that a crash in `finish` is not taken for a read */
        return false;
    if (job_footprint_bytes(&solved->input.job) > MOST_BOUNDS_BYTES ||
        client_run(client, &solved->input, &(struct request){.kind = REQUEST_CHECK_BOUNDS}, NULL))
        return true;
    const struct outcome failure = client->outcome;
    if (failure.status == STATUS_CRASHED)
        outcome_set(&client->outcome, STATUS_CRASHED,
                    "%.300s when its arrays ended at the end of a page; it probably reads past the "
                    "end of one",
                    failure.detail);
    return false;
}

bool validate_make_probe(struct solved_input *probe, struct pool *pool, const struct job *job,
                         uint64_t seed, struct outcome *outcome)
{
    const struct job probed = probe_job(job);
    if (job_is_ragged(job))
        memcpy(job_offsets(job, pool_area(pool, AREA_PROBE)),
               job_offsets(job, pool_area(pool, AREA_INPUT)), job_array(job, ARRAY_OFFSETS).bytes);
    probe_fill(&probed, seed, pool_area(pool, AREA_PROBE));
    return solved_input_make(probe, pool, AREA_PROBE, &probed, probe_tolerance(&probed), outcome);
}
