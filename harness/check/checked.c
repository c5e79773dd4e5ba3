#include "check/checked.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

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

/* A variant may take only some sizes, so one refusal settles nothing. */
static bool supports_some_size(struct checked_variant *checked, struct job job)
{
    static const uint64_t sizes[] = {1 << 10, 1, 1 << 24};
    struct client *client = &checked->client;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        job.n = sizes[i];
        if (client_supports(client, &job))
            return true;
        if (status_is_failure(client->outcome.status)) {
            outcome_set(&checked->unusable, client->outcome.status, "in `supports` for %s: %.350s",
                        job_describe(&job).text, client->outcome.detail);
            memset(checked->claims, 0, sizeof checked->claims);
            return false;
        }
    }
    if (client->outcome.status == STATUS_SKIPPED)
        checked_record(checked, &job, &client->outcome);
    return false;
}

void checked_ask_claims(struct checked_variant *checked, const struct job *operation)
{
    for (unsigned form = 0; form < (job_has(operation, FIELD_SCAN) ? FORM_COUNT : 1); form++) {
        struct job job = test_job_in_form(operation, form);
        if (job_has(operation, FIELD_ALPHA))
            job.alpha = element_from_real(element_types[job.type].accumulator, 2.5);
        else
            job.init = element_identity(job.type, job.op);
        if (checked->unusable.status == STATUS_OK &&
            checked->variant.backend->offers[job.primitive] && !job_why_meaningless(&job) &&
            supports_some_size(checked, job))
            checked->claims[job.primitive][job.op][job.type] |= 1 << form;
    }
}

bool checked_claims(const struct checked_variant *checked, const struct job *job)
{
    return checked->claims[job->primitive][job->op][job->type] >> test_form_of(job) & 1;
}

bool checked_record(struct checked_variant *checked, const struct job *job,
                    const struct outcome *outcome)
{
    if (checked->counts[outcome->status]++ == 0) {
        checked->first[outcome->status].job = *job;
        checked->first[outcome->status].outcome = *outcome;
    }
    if (!status_is_failure(outcome->status))
        return false;
    checked->claims[job->primitive][job->op][job->type] = 0;
    if (++checked->failures[job->primitive] < MOST_FAILURES && outcome->status != STATUS_TIMEOUT)
        return false;
    memset(checked->claims[job->primitive], 0, sizeof *checked->claims);
    return true;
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
