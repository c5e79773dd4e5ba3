#include "check/suite.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "base/machine.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

static const uint64_t KIB = 1 << 10, MIB = 1 << 20;

/* Every form of scan, and every way of calling, comes up within four tests. */
static const enum timing timings[] = {TIMING_KERNEL, TIMING_CALL, TIMING_BATCH};

/* Differs from operation to operation, and from test to test. */
static uint64_t draw(const struct suite *suite, uint64_t purpose)
{
    const struct job *operation = &suite->operation;
    const uint64_t number =
        (operation->primitive * OP_COUNT + operation->op) * ELEMENT_TYPE_COUNT + operation->type;
    return hash_at(hash_at(number, suite->count), purpose);
}

static uint64_t draw_between(const struct suite *suite, uint64_t least, uint64_t most)
{
    return least + hash_below(draw(suite, 0), most - least + 1);
}

/* The identity, which may have a path of its own, or an odd value small enough for a probe. */
static harness_value draw_init(const struct suite *suite)
{
    const struct job *job = &suite->operation;
    const uint64_t bits = draw(suite, 1);
    if (!job_has(job, FIELD_INIT) || job_is_min_or_max(job) || suite->count % 5 % 2)
        return element_identity(job->type, job->op);
    if (element_is_float(job->type))
        return element_from_integer(job->type, (int64_t)(bits % 16 | 1) - 8);
    return element_from_integer(job->type, (int64_t)(bits | 1));
}

/* Appends a test on the probe. The pointer lasts until the next is appended. */
static struct test *add(struct suite *suite, uint64_t n)
{
    static const double alphas[] = {2.5, -0.1, 1, 2.5, 1.0 / 3, -1, 0};
    const size_t turn = suite->count;
    struct test test = {suite->operation, .timing = timings[(turn + turn / 3) % COUNT_OF(timings)],
                        .seed = 1 + draw(suite, 2) % 1000000, .probes = true, .plants = 2};
    struct job *job = &test.job;
    job->n = n;
    if (job_has(job, FIELD_SCAN)) {
        job->inclusive = turn % 2;
        job->in_place = turn / 2 % 2 && job->op != HARNESS_AFFINE;
    }
    if (job_has(job, FIELD_ALPHA))
        job->alpha = element_from_real(element_types[job->type].accumulator,
                                       alphas[turn % COUNT_OF(alphas)]);
    else
        job->init = draw_init(suite);
    suite->tests = alloc_grow(suite->tests, suite->count, sizeof test);
    suite->tests[suite->count] = test;
    return &suite->tests[suite->count++];
}

/* Every other one has an output that is aligned differently from its input. */
static struct test *add_shifted(struct suite *suite, uint64_t n)
{
    struct test *test = add(suite, n);
    test->job.offset = 1 + draw(suite, 3) % 63;
    test->job.out_offset = draw(suite, 5) % 2 ? test->job.offset : draw(suite, 6) % 64;
    test->plants = VALIDATE_RUN_PLANTS;
    return test;
}

static struct test *add_input(struct suite *suite, uint64_t n, const char *input)
{
    struct test *test = add(suite, n);
    test->probes = false;
    test->input = input;
    return test;
}

static void put_special(struct test *test, uint64_t index, double value)
{
    const harness_type type = test->job.type;
    test->specials[test->special_count++] = (struct special){
        index, element_is_float(type) ? element_from_real(type, value)
                                      : element_from_integer(type, (int64_t)value)};
}

static struct test *add_special(struct suite *suite, uint64_t n, uint64_t index, double value)
{
    struct test *test =
        add_input(suite, n, job_is_min_or_max(&suite->operation) ? "integers(2, 100)" : "random");
    put_special(test, index, value);
    return test;
}

static void add_repeats(struct suite *suite, uint64_t n, unsigned repeats, enum timing timing)
{
    struct test *test = add(suite, n);
    if (test->job.primitive == HARNESS_SAXPY) /* with 0, a skipped call would be right */
        test->job.alpha = element_from_real(element_types[test->job.type].accumulator, 2.5);
    test->timing = timing;
    test->input = "random";
    test->repeats = repeats;
}

static unsigned form_count(const struct suite *suite)
{
    return job_has(&suite->operation, FIELD_SCAN) ? FORM_COUNT : 1;
}

/* Tiles are a power of two, or a small odd multiple of one; both sides of each are taken. */
static void add_edges(struct suite *suite)
{
    for (uint64_t n = 0; n <= 6; n++)
        for (unsigned form = 0; form < (n <= 2 ? MAX(form_count(suite), 3) : 1); form++)
            add(suite, n);
    for (uint64_t power = 8; power <= MIB; power *= 2) {
        for (uint64_t n = power - 1; n <= power + 1; n++)
            add(suite, n);
        if (power < 64 || power > 8 * KIB)
            continue;
        const uint64_t other = power * (5 + 2 * (draw(suite, 4) % 6)) / 4;
        add(suite, power * 3 / 2 - 1);
        add(suite, power * 3 / 2 + 1);
        add(suite, other - 1);
        add(suite, other + 1);
    }
}

static void add_odd_sizes(struct suite *suite)
{
    /* Two levels of 512 first run out one tile past 512 * 512, which the last of these passes. */
    static const uint64_t primes[] = {13, 101, 1009, 10007, 100003, 263171};
    for (size_t i = 0; i < COUNT_OF(primes); i++)
        add(suite, primes[i])->plants = VALIDATE_RUN_PLANTS;
    for (uint64_t most = 32; most <= 512 * KIB; most *= 4)
        add_shifted(suite, draw_between(suite, most / 4, most));
}

/* Each of the 16 offsets within a vector of bytes: with the output aligned like the input, and,
 * for an output that is an array, with it at another offset. */
static void add_alignments(struct suite *suite)
{
    for (uint64_t n = 1; n <= 3; n++) { /* arrays that end before the first aligned address */
        struct job *job = &add(suite, n)->job;
        job->offset = job->out_offset = 1;
    }
    for (uint64_t offset = 0; offset < 16; offset++) {
        const uint64_t most = offset % 4 == 3 ? 20000 : 3000;
        struct job *job = &add(suite, draw_between(suite, 200, most))->job;
        job->offset = job->out_offset = offset;
        if (!primitives[job->primitive].array_output)
            continue;
        job = &add(suite, draw_between(suite, 200, most))->job;
        job->in_place = false;
        job->offset = offset;
        job->out_offset = (7 * offset + 3) % 16;
    }
}

/* The probe of a min or max starts from the identity, so other starts need other inputs. */
static void add_starts(struct suite *suite, uint64_t n)
{
    const harness_type type = suite->operation.type;
    if (!job_has(&suite->operation, FIELD_INIT) || !job_is_min_or_max(&suite->operation))
        return;
    for (int64_t init = 1; init <= 101; init += 50)
        add_input(suite, n, "integers(2, 100)")->job.init = element_from_integer(type, init);
    add_input(suite, 0, "random")->job.init = element_from_integer(type, 7);
    if (element_is_float(type))
        add_input(suite, n, "random")->job.init = element_from_real(type, NAN);
}

/* Subnormal numbers, which a kernel may flush to zero; and numbers too small and too large for an
 * accumulator with a fixed point. */
static void add_magnitudes(struct suite *suite, uint64_t n)
{
    const harness_type type = suite->operation.type;
    add_input(suite, n,
              type == HARNESS_F64   ? "uniform(1e-310, 1e-309)"
              : type == HARNESS_F16 ? "uniform(1e-6, 5e-5)"
                                    : "uniform(1e-40, 1e-39)");
    if (type != HARNESS_F16)
        add_input(suite, n, "uniform(1e-30, 1e-29)");
    if (type != HARNESS_F16 && suite->operation.op != HARNESS_AFFINE)
        add_input(suite, n, "uniform(1e27, 1e28)");
}

/* Compared as integers, -0 is below every negative number. */
static void add_negative_zeros(struct suite *suite, uint64_t n)
{
    add_input(suite, n, "constant(-0)");
    if (suite->operation.op == HARNESS_MIN) {
        put_special(add_special(suite, n, 0, -3), n - 1, -0.0);
        put_special(add_special(suite, n, 0, -0.0), n - 1, -3);
    } else if (suite->operation.op == HARNESS_MAX) {
        add_special(suite, n, n - 1, -0.0)->input = "uniform(-1, -0.01)";
    }
}

static void add_values(struct suite *suite, uint64_t n)
{
    const struct job *operation = &suite->operation;
    const enum element_kind kind = element_types[operation->type].kind;
    add_input(suite, n, "random"); /* for integers the whole range, so sums wrap */
    if (operation->op != HARNESS_AFFINE && kind != ELEMENT_UNSIGNED)
        add_input(suite, n, kind == ELEMENT_FLOAT ? "uniform(-1, -0.01)" : "integers(-128, -1)");
    if (operation->op != HARNESS_AFFINE && kind == ELEMENT_FLOAT) {
        add_input(suite, n, "constant(inf)");
        add_input(suite, n, "constant(-inf)");
    }
    if (kind == ELEMENT_FLOAT) {
        add_special(suite, n, draw_between(suite, 0, n - 1), INFINITY);
        add_special(suite, n, draw_between(suite, 0, n - 1), -INFINITY);
        add_special(suite, n, draw_between(suite, 0, n - 1), NAN);
        add_magnitudes(suite, n);
        add_negative_zeros(suite, n);
    }
    add_starts(suite, n);
}

/* Every place in a short array; every lane of 32 in a longer one; the ends of a long one. */
static void add_each_position(struct suite *suite, double value)
{
    enum { SHORT = 19, LANES = 32, STRIDE = 4 * LANES + 1, LONG = 70001 };
    for (uint64_t index = 0; index < SHORT; index++)
        add_special(suite, SHORT, index, value);
    for (uint64_t lane = 0; lane < LANES; lane++)
        add_special(suite, (uint64_t)LANES * STRIDE, lane * STRIDE, value);
    add_special(suite, LONG, 0, value);
    add_special(suite, LONG, LONG - 1, value);
}

static void add_quick(struct suite *suite)
{
    add(suite, 0);
    add(suite, 1);
    add_shifted(suite, draw_between(suite, 40, 400));
    add(suite, 4 * KIB);
    for (unsigned form = 0; form < form_count(suite); form++)
        add_shifted(suite, draw_between(suite, 20000, 70000));
    if (element_is_float(suite->operation.type))
        add_special(suite, 5003, draw_between(suite, 0, 5002), NAN);
    add_repeats(suite, draw_between(suite, 20000, 70000), 1, TIMING_BATCH);
}

struct suite suite_small(const struct job *operation, enum depth depth)
{
    struct suite suite = {.operation = *operation};
    if (depth == DEPTH_QUICK) {
        add_quick(&suite);
        return suite;
    }
    add_edges(&suite);
    add_odd_sizes(&suite);
    add_alignments(&suite);
    add_values(&suite, 3);
    add_values(&suite, draw_between(&suite, 40000, 80000));
    if (job_is_min_or_max(operation) && element_is_float(operation->type))
        add_each_position(&suite, NAN);
    else if (job_is_min_or_max(operation) && !primitives[operation->primitive].array_output)
        add_each_position(&suite, operation->op == HARNESS_MIN ? 1 : 101);
    for (size_t way = 0; way < COUNT_OF(timings); way++)
        add_repeats(&suite, draw_between(&suite, 100 << 5 * way, 300 << 5 * way), 16,
                    timings[(way + operation->type) % 3]);
    return suite;
}

/* An odd size that moves a little more than this. */
static uint64_t size_moving(const struct suite *suite, uint64_t bytes)
{
    struct job one = suite->operation;
    one.n = 1;
    const uint64_t n = bytes / job_moved_bytes(&one);
    return draw_between(suite, n + n / 64, n + n / 16) | 1;
}

/* Host kernels stream once the data outgrow the cache, and a device's kernels have size classes.
 * A full check passes both whatever that takes: minutes, on a few cores of a large server. */
static uint64_t largest_bytes(const struct job *operation, enum depth depth,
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

struct suite suite_large(const struct job *operation, enum depth depth,
                         const struct memory_kinds *memory)
{
    struct suite suite = {.operation = *operation};
    const bool writes_array = primitives[operation->primitive].array_output;
    if (depth == DEPTH_QUICK) {
        add_shifted(&suite, size_moving(&suite, (writes_array ? 9 : 4) * MIB))->plants = 2;
        if (writes_array && memory->host_cache_bytes && operation->op == HARNESS_SUM)
            add_shifted(&suite, size_moving(&suite, largest_bytes(operation, depth, memory)));
        return suite;
    }
    add_shifted(&suite, size_moving(&suite, largest_bytes(operation, depth, memory)));
    add(&suite, 16 * MIB + 1); /* the first count that a float cannot hold */
    add(&suite, 2 * MIB + draw_between(&suite, 0, 2) - 1)->plants = VALIDATE_RUN_PLANTS;
    add_input(&suite, 4 * MIB + draw_between(&suite, 0, 2) - 1, "random");
    /* Both kinds of scan meet each of these sizes, in one type or another. */
    for (size_t i = 0; i < suite.count && form_count(&suite) > 1; i++)
        suite.tests[i].job.inclusive ^= (operation->type + operation->op) % 2;
    return suite;
}

#define PAST(bits, more) (((uint64_t)1 << (bits)) + (more))

const struct huge_job suite_huge_jobs[HUGE_JOB_COUNT] = {
    {HARNESS_REDUCE, HARNESS_MAX, HARNESS_I8, .n = PAST(32, 1), .zeros_then_one = true},
    {HARNESS_REDUCE, HARNESS_SUM, HARNESS_F32, .n = PAST(31, 100003)},
    {HARNESS_FOLD, HARNESS_SUM, HARNESS_I8, .n = PAST(32, 100003)},
    {HARNESS_FOLD, HARNESS_AFFINE, HARNESS_U32, .n = PAST(31, 100003)},
    {HARNESS_SCAN, HARNESS_SUM, HARNESS_I8, .n = PAST(32, 100003)},
    {HARNESS_SCAN, HARNESS_SUM, HARNESS_I32, .n = PAST(31, 100003), .in_place = true},
    {HARNESS_SAXPY, HARNESS_SUM, HARNESS_F16, .n = PAST(31, 100003)},
    {HARNESS_SAXPY, HARNESS_SUM, HARNESS_BF16, .n = PAST(32, 100003)},
};

struct test suite_huge_test(const struct huge_job *huge, harness_op op, harness_type type)
{
    struct suite suite = {.operation = {huge->primitive, op, .type = type}};
    struct test test =
        huge->zeros_then_one ? *add_input(&suite, huge->n, "constant(0)") : *add(&suite, huge->n);
    free(suite.tests);
    test.job.in_place = huge->in_place;
    if (huge->zeros_then_one)
        put_special(&test, huge->n - 1, 1);
    return test;
}
