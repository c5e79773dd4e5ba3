#include "check/check.h"

#include "base/alloc.h"
#include "check/reproduce.h"
#include "check/shrink.h"
#include "pool/interrupt.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MOST_FAMILIES = PRIMITIVE_COUNT * OP_COUNT * ELEMENT_TYPE_COUNT };

/* One candidate's part in the trial at hand. */
struct seat {
    bool waiting;   /* it has had no verdict */
    bool attempted; /* it has just had its turn */
    struct job job; /* of its last turn */
    struct outcome outcome;
};

struct check {
    const struct check_request *request;
    struct pool *pool;
    struct error *error;
    struct job families[MOST_FAMILIES];
    size_t family_count;
    struct seat *seats;
    struct reproductions reproductions;
};

static bool is_wanted(unsigned mask, unsigned value)
{
    return !mask || mask >> value & 1;
}

static void list_families(struct check *check)
{
    const struct selection *only = &check->request->only;
    for (unsigned i = 0; i < MOST_FAMILIES; i++) {
        const struct job family = {i / ELEMENT_TYPE_COUNT / OP_COUNT,
                                   i / ELEMENT_TYPE_COUNT % OP_COUNT,
                                   .type = i % ELEMENT_TYPE_COUNT};
        const bool op_wanted = job_has(&family, FIELD_OP) ? is_wanted(only->ops, family.op)
                                                          : family.op == HARNESS_SUM && !only->ops;
        if (op_wanted && is_wanted(only->primitives, family.primitive) &&
            is_wanted(only->types, family.type) && !job_why_meaningless(&family))
            check->families[check->family_count++] = family;
    }
}

/* NULL clears the line. */
static void show_progress(const struct check *check, const struct job *job)
{
    if (check->request->shows_progress)
        fprintf(stderr, "\r\033[K%s", job ? job_describe(job).text : "");
}

/* Only a primitive's first failure is worth the search: the others are seldom different. */
static void report_failure(struct check *check, struct candidate *candidate,
                           const struct trial *trial, const struct outcome *outcome)
{
    const harness_primitive primitive = trial->job.primitive;
    const bool is_first = candidate->failures[primitive] == 0;
    const bool searches = is_first && outcome->status != STATUS_TIMEOUT;
    const bool is_last = candidate_record(candidate, &trial->job, outcome);
    struct failure failure = {*trial, *outcome, .recurs = false};
    if (searches)
        shrink_failure(&failure, check->pool, &candidate->client);
    show_progress(check, NULL);
    printf("%s %s: %s, timing %s\n  %s\n", candidate_name(candidate).text,
           status_names[outcome->status], job_describe(&failure.trial.job).text,
           timing_names[failure.trial.timing], failure.outcome.detail);
    if (failure.recurs)
        printf("  That is the smallest failing size that was found.\n");
    else if (searches)
        printf("  It did not recur in a fresh process, so it may be a race, or need earlier "
               "tasks.\n");
    reproduce_trial(&check->reproductions, check->pool, candidate, &failure.trial);
    if (is_last)
        printf("  No more of this variant's %s is checked.\n", primitives[primitive].name);
    putchar('\n');
    fflush(stdout);
}

static void attempt(struct check *check, struct posed_trial *posed, struct client *client)
{
    trial_attempt(posed, client);
    if (client->outcome.status != STATUS_SKIPPED)
        return;
    pool_release(check->pool); /* the arrays of other backends may be in the way */
    trial_attempt(posed, client);
}

/* Poses the trial once, for every waiting candidate that claims it. */
static bool offer(struct check *check, const struct trial *trial)
{
    const struct check_request *request = check->request;
    struct posed_trial posed = {0};
    struct outcome posing = {.status = STATUS_OK};
    for (size_t i = 0; i < request->count; i++) {
        struct candidate *candidate = &request->candidates[i];
        struct seat *seat = &check->seats[i];
        seat->attempted = seat->waiting && candidate_claims(candidate, &trial->job);
        if (!seat->attempted)
            continue;
        if (!posed.trial)
            trial_pose(&posed, check->pool, trial, &posing);
        if (posing.status == STATUS_OK)
            attempt(check, &posed, &candidate->client);
        if (interrupt_signal() || status_is_failure(posing.status))
            return error_set(check->error, "%s",
                             interrupt_signal() ? "interrupted" : posing.detail);
        seat->job = trial->job;
        seat->outcome = posing.status == STATUS_OK ? candidate->client.outcome : posing;
        seat->waiting = seat->outcome.status >= STATUS_UNSUPPORTED;
    }
    /* Only now, since looking into a failure overwrites the input. */
    for (size_t i = 0; i < request->count; i++)
        if (check->seats[i].attempted && status_is_failure(check->seats[i].outcome.status))
            report_failure(check, &request->candidates[i], trial, &check->seats[i].outcome);
    return true;
}

/* Each candidate gets one verdict, from the first of the alternatives that it can take. */
static bool hold(struct check *check, const struct trial *alternatives, size_t count)
{
    const struct check_request *request = check->request;
    for (size_t i = 0; i < request->count; i++)
        check->seats[i] = (struct seat){.waiting = true};
    for (size_t i = 0; i < count; i++) {
        const struct job *job = &alternatives[i].job;
        for (unsigned step = 0; step < FORM_COUNT; step++) {
            struct trial trial = alternatives[i];
            trial.job = trial_job_in_form(job, trial_form_of(job) ^ step);
            if (!offer(check, &trial))
                return false;
        }
    }
    for (size_t i = 0; i < request->count; i++) {
        const struct seat *seat = &check->seats[i];
        const bool had_turn = !seat->waiting || seat->outcome.status != STATUS_OK;
        if (had_turn && !status_is_failure(seat->outcome.status))
            candidate_record(&request->candidates[i], &seat->job, &seat->outcome);
    }
    return true;
}

static bool run_suite(struct check *check, struct suite suite)
{
    bool going = true;
    for (size_t i = 0; going && i < suite.count; i++) {
        show_progress(check, &suite.trials[i].job);
        going = hold(check, &suite.trials[i], 1);
    }
    free(suite.trials);
    return going;
}

static bool run_giant(struct check *check, const struct giant *giant)
{
    struct trial alternatives[2 * (1 + ELEMENT_TYPE_COUNT)];
    size_t count = 0;
    for (harness_op op = giant->op;; op = HARNESS_SUM) {
        alternatives[count++] = suite_giant_trial(giant, op, giant->type);
        for (unsigned bytes = 1; bytes <= sizeof(harness_value); bytes *= 2)
            for (unsigned type = 0; type < ELEMENT_TYPE_COUNT; type++)
                if (element_types[type].bytes == bytes && type != giant->type)
                    alternatives[count++] = suite_giant_trial(giant, op, type);
        if (op == HARNESS_SUM)
            break;
    }
    show_progress(check, &alternatives->job);
    return hold(check, alternatives, count);
}

/* Inputs are shared, so the sizes are those of the most demanding device. */
static struct hardware survey(const struct check_request *request)
{
    struct hardware hardware = {0};
    for (size_t i = 0; i < request->count; i++) {
        const harness_device *device = &request->candidates[i].device;
        if (device->shares_host_memory)
            hardware.host_cache_bytes = MAX(hardware.host_cache_bytes, device->cache_bytes);
        else if (request->candidates[i].unusable.status == STATUS_OK)
            hardware.has_own_memory = true;
    }
    return hardware;
}

bool check_run(const struct check_request *request, struct pool *pool, struct error *error)
{
    struct check check = {request, pool, error,
                          .seats = alloc_zeroed(request->count, sizeof *check.seats)};
    list_families(&check);
    for (size_t i = 0; i < request->count; i++) {
        candidate_open(&request->candidates[i], pool, request->timeout_s);
        for (size_t k = 0; k < check.family_count; k++)
            candidate_ask_claims(&request->candidates[i], &check.families[k]);
    }
    const struct hardware hardware = survey(request);
    bool going = !interrupt_signal() || error_set(error, "interrupted");
    for (size_t k = 0; going && k < check.family_count; k++)
        going = run_suite(&check, suite_small(&check.families[k], request->depth));
    for (size_t k = 0; going && k < check.family_count; k++)
        going = run_suite(&check, suite_large(&check.families[k], request->depth, &hardware));
    for (size_t k = 0; going && request->depth == DEPTH_FULL && k < GIANT_COUNT; k++)
        going = run_giant(&check, &suite_giants[k]);
    show_progress(&check, NULL);
    free(check.reproductions.folder);
    free(check.seats);
    return going;
}
