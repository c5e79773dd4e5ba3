#include "check/failure.h"

#include "pool/interrupt.h"

/* Input bytes over all attempts. A time limit would find another size on a busier machine. */
static const uint64_t MOST_BYTES = (uint64_t)8 << 30;

struct shrinking {
    struct failure *failure;
    struct pool *pool;
    struct client *client;
    uint64_t spent_bytes;
};

static bool may_go_on(const struct shrinking *search)
{
    return search->spent_bytes < MOST_BYTES && !interrupt_signal() &&
           search->client->outcome.status != STATUS_TIMEOUT;
}

/* If the test fails with the same status, it replaces the failure's own. */
static bool still_fails(struct shrinking *search, struct test test)
{
    struct failure *failure = search->failure;
    struct test_inputs inputs;
    if (!may_go_on(search) || !test_make_inputs(&inputs, search->pool, &test, &(struct outcome){0}))
        return false;
    search->spent_bytes += job_input_bytes(&test.job);
    const bool passed_probe = test_run(&inputs, search->client);
    if (search->client->outcome.status != failure->outcome.status || interrupt_signal())
        return false;
    test.special_count *= passed_probe; /* the probe fails without them, so save no file */
    *failure = (struct failure){test, search->client->outcome, .recurs = true};
    return true;
}

/* A dimension of the test's shape; or, for a test without one, its size. */
static uint64_t *extent_of(struct test *test, unsigned dimension)
{
    return test->job.shape.rank ? &test->job.shape.dimensions[dimension] : &test->job.n;
}

static bool still_fails_at(struct shrinking *search, unsigned dimension, uint64_t extent)
{
    struct test test = search->failure->test;
    *extent_of(&test, dimension) = extent;
    test_settle_size(&test);
    return still_fails(search, test);
}

/* Keeps the low bits of the index, which decide its vector lane. */
static void lower_special_index(struct shrinking *search)
{
    struct test test = search->failure->test;
    const uint64_t index = test.specials->index;
    for (uint64_t tile = 1; test.special_count == 1 && tile <= index; tile *= 2) {
        test.specials->index = index % tile;
        if (still_fails(search, test))
            return;
    }
}

/* Tries 0, 1, 2, 3, 5, 9, 17 ..., which few tiles divide, and then halves the last gap. */
static void lower_extent(struct shrinking *search, unsigned dimension)
{
    const uint64_t *failing = extent_of(&search->failure->test, dimension);
    uint64_t least = 0; /* one past the last size that passed */
    for (uint64_t n = 0; n < *failing && !still_fails_at(search, dimension, n);
         n = n < 2 ? n + 1 : 2 * n - 1)
        least = n + 1;
    for (int step = 0; least < *failing && may_go_on(search); step++) {
        /* The suite's sizes lie at edges, so the smallest that fails is often one of them. */
        const uint64_t middle = step < 2 ? *failing - 1 : least + (*failing - least) / 2;
        if (!still_fails_at(search, dimension, middle))
            least = middle + 1;
    }
}

void shrink_failure(struct failure *failure, struct pool *pool, struct client *client)
{
    struct shrinking search = {failure, pool, client, .spent_bytes = 0};
    if (!still_fails(&search, test_as_run(&failure->test)))
        return;
    struct test simpler = failure->test;
    simpler.timing = TIMING_KERNEL;
    if (failure->test.timing != TIMING_KERNEL)
        still_fails(&search, simpler);
    simpler = failure->test;
    simpler.job.offset = simpler.job.out_offset = simpler.job.b_offset = 0;
    if (!job_equal(&simpler.job, &failure->test.job))
        still_fails(&search, simpler);
    for (unsigned feature = FORM_REVERSE; feature < FORM_COUNT; feature *= 2) {
        simpler = failure->test;
        const unsigned form = test_form_of(&simpler.job);
        if (form & feature && test_set_form(&simpler.job, form ^ feature))
            still_fails(&search, simpler);
    }
    lower_special_index(&search);
    for (unsigned dimension = 0; dimension == 0 || dimension < failure->test.job.shape.rank;
         dimension++)
        lower_extent(&search, dimension);
}
