#include "check/check.h"

#include "base/alloc.h"
#include "check/failure.h"
#include "pool/interrupt.h"

#include <stdlib.h>
#include <sys/param.h>

enum { MOST_OPERATIONS = PRIMITIVE_COUNT * OP_COUNT * ELEMENT_TYPE_COUNT };

/* One variant's part in the current test. */
struct test_progress {
    bool waiting;   /* it has had no verdict */
    bool attempted; /* it has just run */
    struct job job; /* that it last ran */
    struct outcome outcome;
};

struct check {
    const struct check_request *request;
    struct pool *pool;
    struct error *error;
    struct job operations[MOST_OPERATIONS];
    size_t operation_count;
    struct test_progress *progress;
    struct reproductions reproductions;
};

static bool is_wanted(unsigned mask, unsigned value)
{
    return !mask || mask >> value & 1;
}

static bool is_selected(const struct check_filter *only, const struct job *job)
{
    const unsigned flat = 1U << FILTER_FLAT_BIT, features = job_task(job).features % flat;
    return (job_has(job, FIELD_OP) ? is_wanted(only->ops, job->op) : !only->ops) &&
           is_wanted(only->primitives, job->primitive) && is_wanted(only->types, job->type) &&
           (!only->features || only->features & (features ? features : flat));
}

static void list_operations(struct check *check)
{
    struct check_filter only = check->request->only;
    only.features = 0;
    for (unsigned i = 0; i < MOST_OPERATIONS; i++) {
        const struct job operation = {i / ELEMENT_TYPE_COUNT / OP_COUNT,
                                      i / ELEMENT_TYPE_COUNT % OP_COUNT,
                                      .type = i % ELEMENT_TYPE_COUNT};
        if ((job_has(&operation, FIELD_OP) || operation.op == HARNESS_SUM) &&
            is_selected(&only, &operation) && !job_why_meaningless(&operation))
            check->operations[check->operation_count++] = operation;
    }
}

/* NULL clears the line. */
static void show_progress(const struct check *check, const struct job *job)
{
    if (check->request->shows_progress)
        fprintf(stderr, "\r\033[K%s", job ? job_describe(job).text : "");
}

/* Only a primitive's first failure is made simpler: the others seldom have another cause. */
static void report_failure(struct check *check, struct checked_variant *checked,
                           const struct test *test, const struct outcome *outcome)
{
    const harness_primitive primitive = test->job.primitive;
    const bool is_first = checked->failures[primitive] == 0;
    const bool searches = is_first && outcome->status != STATUS_TIMEOUT;
    const bool is_last = checked_record(checked, &test->job, outcome);
    struct failure failure = {*test, *outcome, .recurs = false};
    if (searches)
        shrink_failure(&failure, check->pool, &checked->client);
    show_progress(check, NULL);
    printf("%s %s: %s, timing %s\n  %s\n", checked_name(checked).text,
           status_names[outcome->status], job_describe(&failure.test.job).text,
           timing_names[failure.test.timing], failure.outcome.detail);
    if (failure.recurs)
        printf("  That is the smallest failing size that was found.\n");
    else if (searches)
        printf("  It did not recur in a fresh process, so it may be a race, or need earlier "
               "tasks.\n");
    reproduce_test(&check->reproductions, check->pool, checked, &failure.test);
    if (is_last)
        printf("  No more of this variant's %s is checked.\n", primitives[primitive].name);
    putchar('\n');
    fflush(stdout);
}

static void run_on(struct check *check, struct test_inputs *inputs, struct client *client)
{
    test_run(inputs, client);
    if (client->outcome.status != STATUS_SKIPPED)
        return;
    pool_release(check->pool); /* the arrays of other backends may be in the way */
    test_run(inputs, client);
}

/* Makes the test's inputs once, and runs it on every waiting variant that supports it. */
static bool run_form(struct check *check, const struct test *test)
{
    const struct check_request *request = check->request;
    struct test_inputs inputs = {0};
    struct outcome making = {.status = STATUS_OK};
    for (size_t i = 0; i < request->count; i++) {
        struct checked_variant *checked = &request->variants[i];
        struct test_progress *progress = &check->progress[i];
        progress->attempted = progress->waiting && checked_takes(checked, &test->job);
        if (interrupt_signal())
            return error_set(check->error, "interrupted");
        if (!progress->attempted)
            continue;
        if (!inputs.test)
            test_make_inputs(&inputs, check->pool, test, &making);
        if (making.status == STATUS_OK)
            run_on(check, &inputs, &checked->client);
        if (interrupt_signal() || status_is_failure(making.status))
            return error_set(check->error, "%s",
                             interrupt_signal() ? "interrupted" : making.detail);
        progress->job = test->job;
        progress->outcome = making.status == STATUS_OK ? checked->client.outcome : making;
        progress->waiting = progress->outcome.status >= STATUS_UNSUPPORTED;
    }
    /* Only now, since simplifying a failure overwrites the input. */
    for (size_t i = 0; i < request->count; i++)
        if (check->progress[i].attempted && status_is_failure(check->progress[i].outcome.status))
            report_failure(check, &request->variants[i], test, &check->progress[i].outcome);
    return true;
}

/* Each variant gets one verdict, from the first of the alternatives that it can take. */
static bool run_test(struct check *check, const struct test *alternatives, size_t count)
{
    const struct check_request *request = check->request;
    for (size_t i = 0; i < request->count; i++)
        check->progress[i] = (struct test_progress){.waiting = true};
    for (size_t i = 0; i < count; i++) {
        /* Another form may change the kind of scan, or drop a feature, but never adds one. */
        const unsigned form = test_form_of(&alternatives[i].job);
        for (unsigned change = 0; change < FORM_COUNT; change++) {
            struct test test = alternatives[i];
            if (!(change & ~form & ~(SCAN_FORM_COUNT - 1)) &&
                test_set_form(&test.job, form ^ change) &&
                !(test.required & ~job_task(&test.job).features) &&
                is_selected(&request->only, &test.job) && !run_form(check, &test))
                return false;
        }
    }
    for (size_t i = 0; i < request->count; i++) {
        const struct test_progress *progress = &check->progress[i];
        const bool has_run = !progress->waiting || progress->outcome.status != STATUS_OK;
        if (has_run && !status_is_failure(progress->outcome.status))
            checked_record(&request->variants[i], &progress->job, &progress->outcome);
    }
    return true;
}

static bool run_suite(struct check *check, struct suite suite)
{
    bool ok = true;
    for (size_t i = 0; ok && i < suite.count; i++) {
        show_progress(check, &suite.tests[i].job);
        ok = run_test(check, &suite.tests[i], 1);
    }
    free(suite.tests);
    return ok;
}

static bool run_huge_job(struct check *check, const struct huge_job *huge)
{
    struct test alternatives[2 * (1 + ELEMENT_TYPE_COUNT)];
    size_t count = 0;
    const harness_type first_type = huge->job.type;
    for (harness_op op = huge->job.op;; op = HARNESS_SUM) {
        alternatives[count++] = suite_huge_test(huge, op, first_type);
        for (unsigned bytes = 1; bytes <= sizeof(harness_value); bytes *= 2)
            for (unsigned type = 0; type < ELEMENT_TYPE_COUNT; type++)
                if (element_types[type].bytes == bytes && type != first_type)
                    alternatives[count++] = suite_huge_test(huge, op, type);
        if (op == HARNESS_SUM)
            break;
    }
    show_progress(check, &alternatives->job);
    return run_test(check, alternatives, count);
}

/* Inputs are shared, so the sizes are those of the most demanding device. */
static struct memory_kinds find_memory_kinds(const struct check_request *request)
{
    struct memory_kinds memory = {0};
    for (size_t i = 0; i < request->count; i++) {
        const harness_device *device = &request->variants[i].device;
        if (device->shares_host_memory)
            memory.host_cache_bytes = MAX(memory.host_cache_bytes, device->cache_bytes);
        else if (request->variants[i].unusable.status == STATUS_OK)
            memory.has_own_memory = true;
    }
    return memory;
}

bool check_run(const struct check_request *request, struct pool *pool, struct error *error)
{
    struct check check = {request, pool, error,
                          .progress = alloc_zeroed(request->count, sizeof *check.progress)};
    list_operations(&check);
    uint32_t features = 0;
    for (size_t i = 0; i < request->count; i++) {
        checked_open(&request->variants[i], pool, request->timeout_s);
        features |= request->variants[i].variant.backend->features;
    }
    const struct memory_kinds memory = find_memory_kinds(request);
    bool ok = !interrupt_signal() || error_set(error, "interrupted");
    for (size_t k = 0; ok && k < check.operation_count; k++)
        ok = run_suite(&check, suite_small(&check.operations[k], request->depth));
    for (size_t k = 0; ok && k < check.operation_count; k++)
        ok = run_suite(&check, suite_features(&check.operations[k], request->depth, features));
    for (size_t k = 0; ok && k < check.operation_count; k++)
        ok = run_suite(&check, suite_large(&check.operations[k], request->depth, &memory)) &&
             run_suite(&check, suite_large_features(&check.operations[k], request->depth, features,
                                                    &memory));
    for (size_t k = 0; ok && request->depth == DEPTH_FULL && k < suite_huge_job_count; k++)
        ok = run_huge_job(&check, &suite_huge_jobs[k]);
    show_progress(&check, NULL);
    free(check.reproductions.folder);
    free(check.progress);
    return ok;
}
