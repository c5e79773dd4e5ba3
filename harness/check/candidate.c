#include "check/candidate.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

/* Each failure costs a new worker, and after a few of one primitive the rest say nothing new. */
enum { MOST_FAILURES = 3 };

void candidate_open(struct candidate *candidate, struct pool *pool, double timeout_s)
{
    const char *absent = candidate->variant.backend->absent;
    if (*absent) {
        outcome_set(&candidate->unusable, STATUS_SKIPPED, "%s", absent);
        return;
    }
    struct client *client = &candidate->client;
    *client = client_make(pool, &candidate->variant);
    client->timeout_s = timeout_s;
    const struct opened *opened =
        worker_open(client_worker(client), timeout_s, &candidate->unusable);
    if (opened)
        candidate->device = opened->device;
}

/* A variant may take only some sizes, so one refusal settles nothing. */
static bool supports_some_size(struct candidate *candidate, struct job job)
{
    static const uint64_t sizes[] = {1 << 10, 1, 1 << 24};
    struct client *client = &candidate->client;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        job.n = sizes[i];
        if (client_supports(client, &job))
            return true;
        if (status_is_failure(client->outcome.status)) {
            outcome_set(&candidate->unusable, client->outcome.status,
                        "in `supports` for %s: %.350s", job_describe(&job).text,
                        client->outcome.detail);
            memset(candidate->claims, 0, sizeof candidate->claims);
            return false;
        }
    }
    if (client->outcome.status == STATUS_SKIPPED)
        candidate_record(candidate, &job, &client->outcome);
    return false;
}

void candidate_ask_claims(struct candidate *candidate, const struct job *family)
{
    for (unsigned form = 0; form < (job_has(family, FIELD_SCAN) ? FORM_COUNT : 1); form++) {
        struct job job = trial_job_in_form(family, form);
        if (job_has(family, FIELD_ALPHA))
            job.alpha = element_from_real(element_types[job.type].accumulator, 2.5);
        else
            job.init = element_identity(job.type, job.op);
        if (candidate->unusable.status == STATUS_OK &&
            candidate->variant.backend->offers[job.primitive] && !job_why_meaningless(&job) &&
            supports_some_size(candidate, job))
            candidate->claims[job.primitive][job.op][job.type] |= 1 << form;
    }
}

bool candidate_claims(const struct candidate *candidate, const struct job *job)
{
    return candidate->claims[job->primitive][job->op][job->type] >> trial_form_of(job) & 1;
}

bool candidate_record(struct candidate *candidate, const struct job *job,
                      const struct outcome *outcome)
{
    if (candidate->tally[outcome->status]++ == 0) {
        candidate->first[outcome->status].job = *job;
        candidate->first[outcome->status].outcome = *outcome;
    }
    if (!status_is_failure(outcome->status))
        return false;
    candidate->claims[job->primitive][job->op][job->type] = 0;
    if (++candidate->failures[job->primitive] < MOST_FAILURES && outcome->status != STATUS_TIMEOUT)
        return false;
    memset(candidate->claims[job->primitive], 0, sizeof *candidate->claims);
    return true;
}

size_t candidate_passes(const struct candidate *candidate)
{
    return candidate->tally[STATUS_OK] + candidate->tally[STATUS_INEXACT];
}

size_t candidate_failures(const struct candidate *candidate)
{
    size_t failures = status_is_failure(candidate->unusable.status);
    for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        failures += candidate->failures[primitive];
    return failures;
}

struct candidate_name candidate_name(const struct candidate *candidate)
{
    const struct backend_info *backend = candidate->variant.backend;
    struct candidate_name name;
    snprintf(name.text, sizeof name.text, "%s%s%s", backend->name, *backend->absent ? "" : ":",
             backend->variants[candidate->variant.index].name);
    return name;
}

static void print_tally(const struct candidate *candidate)
{
    printf("%s:", candidate_failures(candidate) ? "FAILED" : "passed");
    for (int status = 0; status < STATUS_COUNT; status++)
        if (status == STATUS_OK || candidate->tally[status])
            printf("%s %zu %s", status ? "," : "", candidate->tally[status], status_names[status]);
    char *params = variant_params_text(&candidate->variant);
    printf(" (%s%s%s)\n", candidate->device.name, *params ? "; " : "", params);
    free(params);
    for (int status = STATUS_INEXACT; status < STATUS_COUNT; status++)
        if (candidate->tally[status] && !status_is_failure((enum status)status))
            printf("    first %s: %s: %s\n", status_names[status],
                   job_describe(&candidate->first[status].job).text,
                   candidate->first[status].outcome.detail);
}

void candidate_print(const struct candidate *candidate, int name_width)
{
    const struct outcome *unusable = &candidate->unusable;
    printf("%-*s  ", name_width, candidate_name(candidate).text);
    if (status_is_failure(unusable->status))
        printf("FAILED: %s: %s\n", status_names[unusable->status], unusable->detail);
    else if (candidate_passes(candidate) || candidate_failures(candidate))
        print_tally(candidate);
    else if (unusable->status != STATUS_OK)
        printf("cannot run here: %s\n", unusable->detail);
    else if (candidate->tally[STATUS_SKIPPED])
        printf("cannot run here: %s\n", candidate->first[STATUS_SKIPPED].outcome.detail);
    else
        printf("not checked: it supports none of these tasks\n");
}
