#include "check/suite_builder.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/machine.h"

#include <sys/param.h>

/* Every form of scan, and every way of calling, comes up within four tests. */
const enum timing suite_timings[TIMINGS_CHECKED] = {TIMING_KERNEL, TIMING_CALL, TIMING_BATCH};

uint64_t suite_draw(const struct suite *suite, uint64_t purpose)
{
    const struct job *operation = &suite->operation;
    const uint64_t number =
        (operation->primitive * OP_COUNT + operation->op) * ELEMENT_TYPE_COUNT + operation->type;
    return hash_at(hash_at(number, suite->count), purpose);
}

uint64_t suite_draw_between(const struct suite *suite, uint64_t least, uint64_t most)
{
    return least + hash_below(suite_draw(suite, 0), most - least + 1);
}

/* The identity, which a kernel may treat specially, or an odd value small enough for a probe. */
static harness_value draw_init(const struct suite *suite)
{
    const struct job *job = &suite->operation;
    const uint64_t bits = suite_draw(suite, 1);
    if (!job_has(job, FIELD_INIT) || job_is_min_or_max(job) || suite->count % 5 % 2)
        return element_identity(job->type, job->op);
    if (element_is_float(job->type))
        return element_from_integer(job->type, (int64_t)(bits % 16 | 1) - 8);
    return element_from_integer(job->type, (int64_t)(bits | 1));
}

struct test *suite_add(struct suite *suite, uint64_t n)
{
    static const double alphas[] = {2.5, -0.1, 1, 2.5, 1.0 / 3, -1, 0};
    const size_t number = suite->count;
    struct test test = {suite->operation,
                        .required = suite->required,
                        .timing = suite_timings[(number + number / 3) % TIMINGS_CHECKED],
                        .seed = 1 + suite_draw(suite, 2) % 1000000,
                        .probes = true,
                        .extreme_calls = 2};
    struct job *job = &test.job;
    job->n = n;
    if (job_has(job, FIELD_SCAN)) {
        job->inclusive = number % 2;
        job->in_place = number / 2 % 2 && job->op != HARNESS_AFFINE;
    }
    if (job_has(job, FIELD_ALPHA))
        job->alpha = element_from_real(element_types[job->type].accumulator,
                                       alphas[number % COUNT_OF(alphas)]);
    else
        job->init = draw_init(suite);
    suite->tests = alloc_grow(suite->tests, suite->count, sizeof test);
    suite->tests[suite->count] = test;
    return &suite->tests[suite->count++];
}

struct test *suite_add_shifted(struct suite *suite, uint64_t n)
{
    struct test *test = suite_add(suite, n);
    test->job.offset = 1 + suite_draw(suite, 3) % 63;
    test->job.out_offset = suite_draw(suite, 5) % 2 ? test->job.offset : suite_draw(suite, 6) % 64;
    test->job.b_offset = suite_draw(suite, 7) % 2 ? test->job.offset : suite_draw(suite, 8) % 64;
    test->extreme_calls = RUN_EXTREME_CALLS;
    return test;
}

struct test *suite_add_input(struct suite *suite, uint64_t n, const char *input)
{
    struct test *test = suite_add(suite, n);
    test->probes = false;
    test->input = input;
    return test;
}

void test_put_special(struct test *test, uint64_t index, double value)
{
    const harness_type type = test->job.type;
    test->specials[test->special_count++] = (struct special){
        index, element_is_float(type) ? element_from_real(type, value)
                                      : element_from_integer(type, (int64_t)value)};
}

struct test *suite_add_special(struct suite *suite, uint64_t n, uint64_t index, double value)
{
    struct test *test = suite_add_input(
        suite, n, job_is_min_or_max(&suite->operation) ? "integers(2, 100)" : "random");
    test_put_special(test, index, value);
    return test;
}

struct test *suite_add_repeats(struct suite *suite, uint64_t n, unsigned repeats,
                               enum timing timing)
{
    struct test *test = suite_add(suite, n);
    if (test->job.primitive == HARNESS_SAXPY) /* with 0, a skipped call would be right */
        test->job.alpha = element_from_real(element_types[test->job.type].accumulator, 2.5);
    test->timing = timing;
    test->input = "random";
    test->repeats = repeats;
    return test;
}

uint64_t suite_size_moving(const struct suite *suite, uint64_t bytes)
{
    struct job one = suite->operation;
    one.n = 1;
    const uint64_t n = bytes / job_moved_bytes(&one);
    return suite_draw_between(suite, n + n / 64, n + n / 16) | 1;
}

/* Host kernels stream once the data outgrow the cache, and a device's kernels have size classes.
 * `--full` exceeds both, which can take minutes on a few cores of a server with a large cache. */
uint64_t suite_largest_bytes(const struct job *operation, enum depth depth,
                             const struct memory_kinds *memory)
{
    const uint64_t cache = memory->host_cache_bytes, last_class = 256 * MIB;
    const uint64_t affordable = MIN(cache, 32 * MIB * machine_cpus());
    if (depth == DEPTH_FULL)
        return MAX(cache, last_class);
    if (depth == DEPTH_QUICK || !memory->has_own_memory)
        return affordable;
    return MAX(affordable, operation->op == HARNESS_SUM ? last_class : last_class / 4);
}
