/* The tests of flat arrays. */
#include "check/suite_builder.h"

#include "base/alloc.h"

#include <math.h>
#include <sys/param.h>

static unsigned form_count(const struct suite *suite)
{
    return job_has(&suite->operation, FIELD_SCAN) ? SCAN_FORM_COUNT : 1;
}

/* Tiles are a power of two, or a small odd multiple of one; both sides of each are taken. */
static void add_edges(struct suite *suite)
{
    for (uint64_t n = 0; n <= 6; n++)
        for (unsigned form = 0; form < (n <= 2 ? MAX(form_count(suite), 3) : 1); form++)
            suite_add(suite, n);
    for (uint64_t power = 8; power <= MIB; power *= 2) {
        for (uint64_t n = power - 1; n <= power + 1; n++)
            suite_add(suite, n);
        if (power < 64 || power > 8 * KIB)
            continue;
        const uint64_t other = power * (5 + 2 * (suite_draw(suite, 4) % 6)) / 4;
        suite_add(suite, power * 3 / 2 - 1);
        suite_add(suite, power * 3 / 2 + 1);
        suite_add(suite, other - 1);
        suite_add(suite, other + 1);
    }
}

static void add_odd_sizes(struct suite *suite)
{
    /* The last is too large for a scan with only two levels of 512-element tiles. */
    static const uint64_t primes[] = {13, 101, 1009, 10007, 100003, 263171};
    for (size_t i = 0; i < COUNT_OF(primes); i++)
        suite_add(suite, primes[i])->extreme_calls = RUN_EXTREME_CALLS;
    for (uint64_t most = 32; most <= 512 * KIB; most *= 4)
        suite_add_shifted(suite, suite_draw_between(suite, most / 4, most));
}

/* Each of the 16 offsets within a vector of bytes: with the output aligned like the input, and,
 * for an output that is an array, with it at another offset. */
static void add_alignments(struct suite *suite)
{
    for (uint64_t n = 1; n <= 3; n++) { /* arrays that end before the first aligned address */
        struct job *job = &suite_add(suite, n)->job;
        job->offset = job->out_offset = 1;
    }
    for (uint64_t offset = 0; offset < 16; offset++) {
        const uint64_t most = offset % 4 == 3 ? 20000 : 3000;
        struct job *job = &suite_add(suite, suite_draw_between(suite, 200, most))->job;
        job->offset = job->out_offset = offset;
        if (!primitives[job->primitive].array_output)
            continue;
        job = &suite_add(suite, suite_draw_between(suite, 200, most))->job;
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
        suite_add_input(suite, n, "integers(2, 100)")->job.init = element_from_integer(type, init);
    suite_add_input(suite, 0, "random")->job.init = element_from_integer(type, 7);
    if (element_is_float(type))
        suite_add_input(suite, n, "random")->job.init = element_from_real(type, NAN);
}

/* Subnormal numbers, which a kernel may flush to zero; and numbers too small and too large for an
 * accumulator with a fixed point. */
static void add_magnitudes(struct suite *suite, uint64_t n)
{
    const harness_type type = suite->operation.type;
    suite_add_input(suite, n,
                    type == HARNESS_F64   ? "uniform(1e-310, 1e-309)"
                    : type == HARNESS_F16 ? "uniform(1e-6, 5e-5)"
                                          : "uniform(1e-40, 1e-39)");
    if (type != HARNESS_F16)
        suite_add_input(suite, n, "uniform(1e-30, 1e-29)");
    if (type != HARNESS_F16 && suite->operation.op != HARNESS_AFFINE)
        suite_add_input(suite, n, "uniform(1e27, 1e28)");
}

/* Compared as integers, -0 is below every negative number. */
static void add_negative_zeros(struct suite *suite, uint64_t n)
{
    suite_add_input(suite, n, "constant(-0)");
    if (suite->operation.op == HARNESS_MIN) {
        test_put_special(suite_add_special(suite, n, 0, -3), n - 1, -0.0);
        test_put_special(suite_add_special(suite, n, 0, -0.0), n - 1, -3);
    } else if (suite->operation.op == HARNESS_MAX) {
        suite_add_special(suite, n, n - 1, -0.0)->input = "uniform(-1, -0.01)";
    }
}

static void add_values(struct suite *suite, uint64_t n)
{
    const struct job *operation = &suite->operation;
    const enum element_kind kind = element_types[operation->type].kind;
    suite_add_input(suite, n, "random"); /* for integers the whole range, so sums wrap */
    if (operation->op != HARNESS_AFFINE && kind != ELEMENT_UNSIGNED)
        suite_add_input(suite, n,
                        kind == ELEMENT_FLOAT ? "uniform(-1, -0.01)" : "integers(-128, -1)");
    if (operation->op != HARNESS_AFFINE && kind == ELEMENT_FLOAT) {
        suite_add_input(suite, n, "constant(inf)");
        suite_add_input(suite, n, "constant(-inf)");
    }
    if (kind == ELEMENT_FLOAT) {
        suite_add_special(suite, n, suite_draw_between(suite, 0, n - 1), INFINITY);
        suite_add_special(suite, n, suite_draw_between(suite, 0, n - 1), -INFINITY);
        suite_add_special(suite, n, suite_draw_between(suite, 0, n - 1), NAN);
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
        suite_add_special(suite, SHORT, index, value);
    for (uint64_t lane = 0; lane < LANES; lane++)
        suite_add_special(suite, (uint64_t)LANES * STRIDE, lane * STRIDE, value);
    suite_add_special(suite, LONG, 0, value);
    suite_add_special(suite, LONG, LONG - 1, value);
}

static void add_quick(struct suite *suite)
{
    suite_add(suite, 0);
    suite_add(suite, 1);
    suite_add_shifted(suite, suite_draw_between(suite, 40, 400));
    suite_add(suite, 4 * KIB);
    for (unsigned form = 0; form < form_count(suite); form++)
        suite_add_shifted(suite, suite_draw_between(suite, 20000, 70000));
    if (element_is_float(suite->operation.type))
        suite_add_special(suite, 5003, suite_draw_between(suite, 0, 5002), NAN);
    suite_add_repeats(suite, suite_draw_between(suite, 20000, 70000), 1, TIMING_BATCH);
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
    add_values(&suite, suite_draw_between(&suite, 40000, 80000));
    if (job_is_min_or_max(operation) && element_is_float(operation->type))
        add_each_position(&suite, NAN);
    else if (job_is_min_or_max(operation) && !primitives[operation->primitive].array_output)
        add_each_position(&suite, operation->op == HARNESS_MIN ? 1 : 101);
    for (size_t way = 0; way < TIMINGS_CHECKED; way++)
        suite_add_repeats(&suite, suite_draw_between(&suite, 100 << 5 * way, 300 << 5 * way), 16,
                          suite_timings[(way + operation->type) % 3]);
    return suite;
}

struct suite suite_large(const struct job *operation, enum depth depth,
                         const struct memory_kinds *memory)
{
    struct suite suite = {.operation = *operation};
    const bool writes_array = primitives[operation->primitive].array_output;
    if (depth == DEPTH_QUICK) {
        suite_add_shifted(&suite, suite_size_moving(&suite, (writes_array ? 9 : 4) * MIB))
            ->extreme_calls = 2;
        if (writes_array && memory->host_cache_bytes && operation->op == HARNESS_SUM)
            suite_add_shifted(
                &suite, suite_size_moving(&suite, suite_largest_bytes(operation, depth, memory)));
        return suite;
    }
    suite_add_shifted(&suite,
                      suite_size_moving(&suite, suite_largest_bytes(operation, depth, memory)));
    suite_add(&suite, 16 * MIB + 1); /* the first count that a float cannot hold */
    suite_add(&suite, 2 * MIB + suite_draw_between(&suite, 0, 2) - 1)->extreme_calls =
        RUN_EXTREME_CALLS;
    suite_add_input(&suite, 4 * MIB + suite_draw_between(&suite, 0, 2) - 1, "random");
    /* Across the types, each of these sizes gets both kinds of scan. */
    for (size_t i = 0; i < suite.count && form_count(&suite) > 1; i++)
        suite.tests[i].job.inclusive ^= (operation->type + operation->op) % 2;
    return suite;
}
