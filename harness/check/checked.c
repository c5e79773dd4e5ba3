#include "check/checked.h"

#include "base/alloc.h"

#include <stdlib.h>

/* Each failure costs a new worker, and after a few of one primitive the rest say nothing new. */
enum { MOST_FAILURES = 3 };

void checked_open(struct checked_variant *checked, struct pool *pool, double timeout_s)
{
    const char *absent = checked->variant.backend->absent;
    if (*absent) {
        outcome_set(&checked->unusable, STATUS_SKIPPED, "%s", absent);
        return;
    }
    struct client *client = &checked->client;
    *client = client_make(pool, &checked->variant);
    client->timeout_s = timeout_s;
    const struct opened *opened = worker_open(client_worker(client), timeout_s, &checked->unusable);
    if (opened)
        checked->device = opened->device;
}

/* The same kind of job, with lines of this length and the usual scalars and alignment. */
static struct job example_job(const struct job *like, uint32_t layout, uint64_t length)
{
    struct job job = {like->primitive, like->op, like->type, .n = length};
    test_set_form(&job, test_form_of(like));
    if (job_has(&job, FIELD_ALPHA))
        job.alpha = element_from_real(element_types[job.type].accumulator, 2.5);
    else
        job.init = element_identity(job_out_type(&job), job.op);
    if (layout == HARNESS_FEATURE_RAGGED) {
        job.lengths.kind = SEGMENTS_GIVEN;
        job.ragged = (struct ragged){4, length};
    } else if (layout) {
        job.shape = (struct shape){3, {4, length, layout == HARNESS_FEATURE_ROWS ? 1 : 4}};
        job.axis = 1;
        shape_count(&job.shape, &job.n);
    }
    return job;
}

/* A variant may take only some sizes, so one refusal settles nothing. */
static bool supports_some_size(struct checked_variant *checked, const struct job *like,
                               uint32_t layout)
{
    static const uint64_t lengths[] = {1 << 10, 1, 1 << 24};
    struct client *client = &checked->client;
    struct job job;
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        job = example_job(like, layout, lengths[i]);
        if (client_supports(client, &job))
            return true;
        if (status_is_failure(client->outcome.status))
            return outcome_set(&checked->unusable, client->outcome.status,
                               "in `supports` for %.140s: %.350s", job_describe(&job).text,
                               client->outcome.detail);
    }
    if (client->outcome.status == STATUS_SKIPPED)
        checked_record(checked, &job, &client->outcome);
    return false;
}

bool checked_takes(struct checked_variant *checked, const struct job *job)
{
    const struct backend_info *backend = checked->variant.backend;
    struct operation_state *state = &checked->operations[job->primitive][job->op][job->type];
    const uint32_t features = job_task(job).features, form = 1U << test_form_of(job);
    const uint32_t layout =
        features & (HARNESS_FEATURE_ROWS | HARNESS_FEATURE_COLUMNS | HARNESS_FEATURE_RAGGED);
    if (checked->unusable.status != STATUS_OK || checked->stopped[job->primitive] ||
        state->failed || !backend->offers[job->primitive] || features & ~backend->features)
        return false;
    if (!(state->asked[layout] & form) && supports_some_size(checked, job, layout))
        state->supported[layout] |= form;
    state->asked[layout] |= form;
    return state->supported[layout] & form;
}

bool checked_record(struct checked_variant *checked, const struct job *job,
                    const struct outcome *outcome)
{
    if (checked->counts[outcome->status]++ == 0) {
        checked->first[outcome->status].job = *job;
        checked->first[outcome->status].outcome = *outcome;
    }
    if (status_has_time(outcome->status))
        checked->tested_features |= job_task(job).features;
    if (!status_is_failure(outcome->status))
        return false;
    checked->operations[job->primitive][job->op][job->type].failed = true;
    return checked->stopped[job->primitive] =
               ++checked->failures[job->primitive] >= MOST_FAILURES ||
               outcome->status == STATUS_TIMEOUT;
}

size_t checked_passes(const struct checked_variant *checked)
{
    return checked->counts[STATUS_OK] + checked->counts[STATUS_INEXACT];
}

size_t checked_failures(const struct checked_variant *checked)
{
    size_t failures = status_is_failure(checked->unusable.status);
    for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        failures += checked->failures[primitive];
    return failures;
}

struct checked_name checked_name(const struct checked_variant *checked)
{
    const struct backend_info *backend = checked->variant.backend;
    struct checked_name name;
    snprintf(name.text, sizeof name.text, "%s%s%s", backend->name, *backend->absent ? "" : ":",
             backend->variants[checked->variant.index].name);
    return name;
}

static void print_counts(const struct checked_variant *checked)
{
    printf("%s:", checked_failures(checked) ? "FAILED" : "passed");
    for (int status = 0; status < STATUS_COUNT; status++)
        if (status == STATUS_OK || checked->counts[status])
            printf("%s %zu %s", status ? "," : "", checked->counts[status], status_names[status]);
    char *params = variant_params_text(&checked->variant);
    printf(" (%s%s%s)\n", checked->device.name, *params ? "; " : "", params);
    free(params);
    if (checked->tested_features)
        printf("    features tested: %s\n", features_text(checked->tested_features).text);
    for (int status = STATUS_INEXACT; status < STATUS_COUNT; status++)
        if (checked->counts[status] && !status_is_failure((enum status)status))
            printf("    first %s: %s: %s\n", status_names[status],
                   job_describe(&checked->first[status].job).text,
                   checked->first[status].outcome.detail);
}

void checked_print(const struct checked_variant *checked, int name_width)
{
    const struct outcome *unusable = &checked->unusable;
    printf("%-*s  ", name_width, checked_name(checked).text);
    if (status_is_failure(unusable->status))
        printf("FAILED: %s: %s\n", status_names[unusable->status], unusable->detail);
    else if (checked_passes(checked) || checked_failures(checked))
        print_counts(checked);
    else if (unusable->status != STATUS_OK)
        printf("cannot run here: %s\n", unusable->detail);
    else if (checked->counts[STATUS_SKIPPED])
        printf("cannot run here: %s\n", checked->first[STATUS_SKIPPED].outcome.detail);
    else
        printf("not checked: it supports none of these tasks\n");
}
