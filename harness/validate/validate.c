#include "validate/validate.h"

#include "base/hash.h"
#include "validate/probe.h"

#include <inttypes.h>
#include <string.h>

struct client client_make(struct pool *pool, const struct variant *variant)
{
    return (struct client){pool_worker(pool, variant->backend->path, variant_device(variant)),
                           *variant, TIMING_KERNEL, .cache = HARNESS_WARM, .cpu = -1};
}

bool client_ask(struct client *client, const struct solved_input *solved, struct request *request,
                void *payload)
{
    request->work = (struct work){
        .job = solved->job,
        .variant = client->variant.index,
        .timing = client->timing,
        .cache = client->cache,
        .has_nan = solved->has_nan,
        .area = solved->area,
        .version = solved->version,
        .placement = client->placement,
        .cpu = client->cpu,
    };
    memcpy(request->work.params, client->variant.params, sizeof request->work.params);
    double timeout_s = client->timeout_s > 0 ? client->timeout_s : pool_timeout_s(&solved->job);
    if (request->kind == REQUEST_TURN)
        timeout_s += request->turn.warm_up_s + request->turn.sampling_s;
    return worker_ask(client->worker, request, timeout_s, payload, &client->outcome);
}

static bool accept(struct client *client, const struct job *job, const struct verdict *verdict,
                   const char *when)
{
    if (verdict->status > client->outcome.status)
        outcome_set(&client->outcome, verdict->status,
                    "%s at index %" PRIu64 "%s: expected %s, got %s",
                    verdict->status == STATUS_WRONG ? "first wrong" : "past the usual tolerance",
                    verdict->index, when, element_format(job->type, verdict->expected).text,
                    element_format(job->type, verdict->got).text);
    if (verdict->status == STATUS_WRONG) /* it may have spoilt what other variants rely on */
        worker_close(client->worker);
    return verdict->status != STATUS_WRONG;
}

bool validate_call(struct client *client, struct solved_input *solved, const char *when,
                   struct finding *finding)
{
    *finding = (struct finding){0};
    if (!client_ask(client, solved, &(struct request){.kind = REQUEST_VERIFY}, &finding->verified))
        return false;
    const struct verdict *verdict = solved_input_recall(solved, finding->verified.digest);
    if (!verdict && client_ask(client, solved, &(struct request){.kind = REQUEST_FETCH}, NULL))
        verdict = solved_input_judge(solved, finding->verified.digest, &client->outcome);
    if (!verdict)
        return false;
    finding->verdict = *verdict;
    return accept(client, &solved->job, verdict, when);
}

static uint64_t plant_index(uint64_t n, unsigned number)
{
    if (number < 2)
        return number ? n - 1 : 0;
    /* Tiles of 32, 256, 2048 ... elements and then those between, as far as n allows. */
    const unsigned log2_n = 63 - (unsigned)__builtin_clzll(n | 2);
    const uint64_t tile = (uint64_t)1 << (5 + 3 * (number - 2) + number / 16) % log2_n;
    const uint64_t edge = tile * (1 + hash_below(hash_at(n, number), n / tile));
    return (edge - number % 2) % n;
}

static bool find_planted(struct client *client, const struct solved_input *probe, uint64_t index,
                         struct finding *finding)
{
    const harness_value extreme = probe_extreme(&probe->job);
    struct request request = {.kind = REQUEST_PLANT, .plant = {index, extreme}};
    if (!client_ask(client, probe, &request, &finding->verified))
        return false;
    if (finding->verified.last.u64 == extreme.u64)
        return true;
    char when[80];
    snprintf(when, sizeof when, " on the probe input with its extreme at %" PRIu64, index);
    finding->verdict = (struct verdict){STATUS_WRONG, 0, extreme, finding->verified.last, 0};
    return accept(client, &probe->job, &finding->verdict, when);
}

bool validate_probe(struct client *client, struct solved_input *probe, unsigned plants,
                    struct finding *finding)
{
    const struct job *job = &probe->job;
    if (!validate_call(client, probe, " on the probe input", finding))
        return false;
    if (primitives[job->primitive].array_output ||
        (job->op != HARNESS_MIN && job->op != HARNESS_MAX))
        return true;
    for (unsigned number = 0; number < plants && number < job->n; number++)
        if (!find_planted(client, probe, plant_index(job->n, number), finding))
            return false;
    return true;
}

bool validate_make_probe(struct solved_input *probe, struct pool *pool, const struct job *job,
                         uint64_t seed, struct outcome *outcome)
{
    const struct job probed = probe_job(job);
    if (!pool_fit(pool, job, outcome))
        return false;
    probe_fill(&probed, seed, pool_area(pool, AREA_PROBE));
    return solved_input_make(probe, pool, AREA_PROBE, &probed, probe_tolerance(&probed), outcome);
}
