#include "check/shrink.h"

#include "pool/interrupt.h"

/* Of input, over all attempts. A limit in time would give another size on a busier machine. */
static const uint64_t MOST_BYTES = (uint64_t)8 << 30;

struct search {
    struct failure *failure;
    struct pool *pool;
    struct client *client;
    uint64_t spent_bytes;
};

static bool may_go_on(const struct search *search)
{
    return search->spent_bytes < MOST_BYTES && !interrupt_signal() &&
           search->client->outcome.status != STATUS_TIMEOUT;
}

/* Makes the trial the failure's if it fails in the same way. */
static bool still_fails(struct search *search, struct trial trial)
{
    struct failure *failure = search->failure;
    struct posed_trial posed;
    if (!may_go_on(search) || !trial_pose(&posed, search->pool, &trial, &(struct outcome){0}))
        return false;
    search->spent_bytes += job_input_bytes(&trial.job);
    const bool passed_probe = trial_attempt(&posed, search->client);
    if (search->client->outcome.status != failure->outcome.status || interrupt_signal())
        return false;
    trial.has_spot &= passed_probe; /* so that no data is saved for nothing */
    *failure = (struct failure){trial, search->client->outcome, .recurs = true};
    return true;
}

static bool still_fails_at(struct search *search, uint64_t n)
{
    struct trial trial = search->failure->trial;
    trial.job.n = n;
    return still_fails(search, trial);
}

/* Keeps its low bits, which choose its lane. */
static void lower_spot(struct search *search)
{
    struct trial trial = search->failure->trial;
    const uint64_t spot = trial.spot;
    for (uint64_t tile = 1; trial.has_spot && tile <= spot; tile *= 2) {
        trial.spot = spot % tile;
        if (still_fails(search, trial))
            return;
    }
}

/* Climbs through 0, 1, 2, 3, 5, 9, 17 ..., which few tiles divide, and then halves the last gap. */
static void lower_size(struct search *search)
{
    const uint64_t *failing = &search->failure->trial.job.n;
    uint64_t least = 0; /* one past the last size that passed */
    for (uint64_t n = 0; n < *failing && !still_fails_at(search, n); n = n < 2 ? n + 1 : 2 * n - 1)
        least = n + 1;
    for (int step = 0; least < *failing && may_go_on(search); step++) {
        /* The suite's sizes lie at edges, so the answer is often next door. */
        const uint64_t middle = step < 2 ? *failing - 1 : least + (*failing - least) / 2;
        if (!still_fails_at(search, middle))
            least = middle + 1;
    }
}

void shrink_failure(struct failure *failure, struct pool *pool, struct client *client)
{
    struct search search = {failure, pool, client, .spent_bytes = 0};
    if (!still_fails(&search, trial_as_run(&failure->trial)))
        return;
    struct trial simpler = failure->trial;
    simpler.timing = TIMING_KERNEL;
    if (failure->trial.timing != TIMING_KERNEL)
        still_fails(&search, simpler);
    simpler = failure->trial;
    simpler.job.offset = simpler.job.out_offset = 0;
    if (failure->trial.job.offset)
        still_fails(&search, simpler);
    lower_spot(&search);
    lower_size(&search);
}
