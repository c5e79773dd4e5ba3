#include "validate/solved_input.h"

#include <sys/param.h>

static bool ask_reference(struct solved_input *solved, struct request *request, void *payload,
                          struct outcome *outcome)
{
    struct outcome failure;
    request->work = (struct work){.job = solved->job, .area = solved->area};
    if (worker_ask(pool_reference(solved->pool), request, pool_timeout_s(&solved->job), payload,
                   &failure))
        return true;
    solved->version = 0;
    return outcome_set(outcome, failure.status == STATUS_SKIPPED ? STATUS_SKIPPED : STATUS_ERROR,
                       "the reference failed: %.480s", failure.detail);
}

bool solved_input_make(struct solved_input *solved, struct pool *pool, enum area_name area,
                       const struct job *job, enum tolerance tolerance, struct outcome *outcome)
{
    static uint64_t versions;
    *solved = (struct solved_input){pool, *job, area, .version = ++versions};
    struct request request = {.kind = REQUEST_SOLVE, .tolerance = tolerance};
    return ask_reference(solved, &request, &solved->has_nan, outcome);
}

const struct verdict *solved_input_recall(const struct solved_input *solved, uint64_t digest)
{
    for (unsigned i = 0; i < MIN(solved->judged_count, KEPT_VERDICTS); i++)
        if (solved->judged[i].digest == digest)
            return &solved->judged[i].verdict;
    return NULL;
}

const struct verdict *solved_input_judge(struct solved_input *solved, uint64_t digest,
                                         struct outcome *outcome)
{
    struct verdict verdict;
    if (!ask_reference(solved, &(struct request){.kind = REQUEST_JUDGE}, &verdict, outcome))
        return NULL;
    const unsigned slot = solved->judged_count++ % KEPT_VERDICTS;
    solved->judged[slot].digest = digest;
    solved->judged[slot].verdict = verdict;
    return &solved->judged[slot].verdict;
}
