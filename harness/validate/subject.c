#include "validate/subject.h"

#include "base/hash.h"
#include "validate/probe.h"

#include <inttypes.h>
#include <string.h>

struct subject subject_make(struct pool *pool, const struct contender *contender)
{
    return (struct subject){
        pool_worker(pool, contender->backend->path, contender_device(contender)), *contender,
        TIMING_KERNEL, .cache = HARNESS_WARM, .cpu = -1};
}

bool subject_ask(struct subject *subject, const struct problem *problem, struct request *request,
                 void *payload)
{
    request->work = (struct work){
        .job = problem->job,
        .variant = subject->contender.variant,
        .timing = subject->timing,
        .cache = subject->cache,
        .has_nan = problem->has_nan,
        .area = problem->area,
        .version = problem->version,
        .placement = subject->placement,
        .cpu = subject->cpu,
    };
    memcpy(request->work.params, subject->contender.params, sizeof request->work.params);
    double timeout_s = subject->timeout_s > 0 ? subject->timeout_s : pool_timeout_s(&problem->job);
    if (request->kind == REQUEST_TURN)
        timeout_s += request->turn.warm_up_s + request->turn.sampling_s;
    return worker_ask(subject->worker, request, timeout_s, payload, &subject->outcome);
}

static bool accept(struct subject *subject, const struct job *job, const struct verdict *verdict,
                   const char *when)
{
    if (verdict->status > subject->outcome.status)
        outcome_set(&subject->outcome, verdict->status,
                    "%s at index %" PRIu64 "%s: expected %s, got %s",
                    verdict->status == STATUS_WRONG ? "first wrong" : "past the usual tolerance",
                    verdict->index, when, element_format(job->type, verdict->expected).text,
                    element_format(job->type, verdict->got).text);
    if (verdict->status == STATUS_WRONG) /* it may have spoilt what other variants rely on */
        worker_close(subject->worker);
    return verdict->status != STATUS_WRONG;
}

bool subject_verify(struct subject *subject, struct problem *problem, const char *when,
                    struct finding *finding)
{
    *finding = (struct finding){0};
    if (!subject_ask(subject, problem, &(struct request){.kind = REQUEST_VERIFY},
                     &finding->verified))
        return false;
    const struct verdict *verdict = problem_recall(problem, finding->verified.digest);
    if (!verdict && subject_ask(subject, problem, &(struct request){.kind = REQUEST_FETCH}, NULL))
        verdict = problem_judge(problem, finding->verified.digest, &subject->outcome);
    if (!verdict)
        return false;
    finding->verdict = *verdict;
    return accept(subject, &problem->job, verdict, when);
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

static bool find_planted(struct subject *subject, const struct problem *probe, uint64_t index,
                         struct finding *finding)
{
    const harness_value extreme = probe_extreme(&probe->job);
    struct request request = {.kind = REQUEST_PLANT, .plant = {index, extreme}};
    if (!subject_ask(subject, probe, &request, &finding->verified))
        return false;
    if (finding->verified.last.u64 == extreme.u64)
        return true;
    char when[80];
    snprintf(when, sizeof when, " on the probe input with its extreme at %" PRIu64, index);
    finding->verdict = (struct verdict){STATUS_WRONG, 0, extreme, finding->verified.last, 0};
    return accept(subject, &probe->job, &finding->verdict, when);
}

bool subject_probe(struct subject *subject, struct problem *probe, unsigned plants,
                   struct finding *finding)
{
    const struct job *job = &probe->job;
    if (!subject_verify(subject, probe, " on the probe input", finding))
        return false;
    if (primitives[job->primitive].array_output ||
        (job->op != HARNESS_MIN && job->op != HARNESS_MAX))
        return true;
    for (unsigned number = 0; number < plants && number < job->n; number++)
        if (!find_planted(subject, probe, plant_index(job->n, number), finding))
            return false;
    return true;
}

bool subject_pose_probe(struct problem *probe, struct pool *pool, const struct job *job,
                        uint64_t seed, struct outcome *outcome)
{
    const struct job probed = probe_job(job);
    if (!pool_fit(pool, job, outcome))
        return false;
    probe_fill(&probed, seed, pool_area(pool, AREA_PROBE));
    return problem_pose(probe, pool, AREA_PROBE, &probed, probe_rigour(&probed), outcome);
}
