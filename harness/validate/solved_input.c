#include "validate/solved_input.h"

#include "base/hash.h"

#include <string.h>
#include <sys/param.h>

/* The area holds the changed element only while the reference reads it. */
static bool ask_reference(struct solved_input *solved, struct request *request, void *payload,
                          struct outcome *outcome)
{
    const struct input_change *change = &solved->change;
    char *changed = pool_area(solved->pool, solved->input.area) + change->position;
    harness_value original;
    struct outcome failure;
    request->task.input = solved->input;
    request->reference.input = solved->number;
    request->reference.tolerance = solved->tolerance;
    memcpy(&original, changed, change->bytes);
    memcpy(changed, &change->element, change->bytes);
    const bool answered = worker_ask(pool_reference(solved->pool), request,
                                     pool_timeout_s(&solved->input.job), payload, &failure);
    memcpy(changed, &original, change->bytes);
    if (answered)
        return true;
    solved->input.version = 0;
    return outcome_set(outcome, failure.status == STATUS_SKIPPED ? STATUS_SKIPPED : STATUS_ERROR,
                       "the reference failed: %.480s", failure.detail);
}

bool solved_input_make(struct solved_input *solved, struct pool *pool, enum area_name area,
                       const struct job *job, enum tolerance tolerance, struct outcome *outcome)
{
    static uint64_t versions;
    *solved =
        (struct solved_input){pool, {*job, area, .version = ++versions}, .tolerance = tolerance};
    return ask_reference(solved, &(struct request){.kind = REQUEST_SOLVE}, &solved->input.has_nan,
                         outcome);
}

bool solved_input_make_changed(struct solved_input *changed, const struct solved_input *original,
                               unsigned number, uint64_t index, struct input_change change,
                               struct outcome *outcome)
{
    *changed = (struct solved_input){original->pool, original->input, original->tolerance, number,
                                     .change = change};
    return ask_reference(changed, &(struct request){REQUEST_SOLVE, .reference.index = index},
                         &(bool){false}, outcome);
}

struct lines solved_input_lines(const struct solved_input *solved)
{
    return job_lines(&solved->input.job, pool_area(solved->pool, solved->input.area));
}

struct watched_line solved_input_watched(const struct solved_input *solved)
{
    const struct job *job = &solved->input.job;
    if (!job->n)
        return (struct watched_line){.output = 0};
    const struct lines lines = solved_input_lines(solved);
    const uint64_t number = lines_find(&lines, hash_below(hash_at(job->n, 0), job->n));
    const struct line line = lines_at(&lines, number);
    return (struct watched_line){
        line, primitives[job->primitive].array_output ? line_index(line, line.length - 1) : number};
}

const struct verdict *solved_input_recall(const struct solved_input *solved, uint64_t digest)
{
    for (unsigned i = 0; i < MIN(solved->judged_count, KEPT_VERDICTS); i++)
        if (solved->judged[i].digest == digest)
            return &solved->judged[i].verdict;
    return NULL;
}

static const struct verdict *judge(struct solved_input *solved, struct request *request,
                                   uint64_t digest, struct outcome *outcome)
{
    struct verdict verdict;
    if (!ask_reference(solved, request, &verdict, outcome))
        return NULL;
    const unsigned slot = solved->judged_count++ % KEPT_VERDICTS;
    solved->judged[slot].digest = digest;
    solved->judged[slot].verdict = verdict;
    return &solved->judged[slot].verdict;
}

const struct verdict *solved_input_judge(struct solved_input *solved, uint64_t digest,
                                         struct outcome *outcome)
{
    return judge(solved, &(struct request){.kind = REQUEST_JUDGE}, digest, outcome);
}

const struct verdict *solved_input_judge_one(struct solved_input *solved,
                                             const struct observation *observation,
                                             struct outcome *outcome)
{
    const uint64_t digest = hash_at(observation->element.u64, observation->index);
    const struct verdict *verdict = solved_input_recall(solved, digest);
    struct request request = {REQUEST_JUDGE_ONE, .reference.index = observation->index,
                              .reference.element = observation->element};
    return verdict ? verdict : judge(solved, &request, digest, outcome);
}
