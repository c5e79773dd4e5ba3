#include "unit.h"

#include "base/alloc.h"
#include "base/hash.h"
#include "model/lines.h"
#include "model/reference.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

static struct verdict judge(struct job job, enum tolerance tolerance, const void *input,
                            const void *output)
{
    bool has_nan;
    struct solution *solution = harness_reference()->solve(&job, tolerance, input, &has_nan);
    const struct verdict verdict = harness_reference()->judge(solution, input, output);
    free(solution);
    return verdict;
}

static enum status status_of(struct job job, const void *input, const void *output)
{
    return judge(job, TOLERANCE_RANDOM, input, output).status;
}

static void hand_worked_integers(void **state)
{
    (void)state;
    const int32_t x[] = {3, -1, 4, -1, 5, 9};
    struct job job = {HARNESS_SCAN, HARNESS_SUM, HARNESS_I32, .n = 4, .init = {.i32 = 10}};
    assert_int_equal(status_of(job, x, (int32_t[]){10, 13, 12, 16}), STATUS_OK);
    const struct verdict verdict = judge(job, TOLERANCE_RANDOM, x, (int32_t[]){10, 13, 11, 15});
    assert_int_equal(verdict.status, STATUS_WRONG);
    assert_int_equal(verdict.index, 2);
    assert_int_equal(verdict.expected.i32, 12);
    assert_int_equal(verdict.got.i32, 11);

    job.inclusive = true;
    assert_int_equal(status_of(job, x, (int32_t[]){13, 12, 16, 15}), STATUS_OK);
    job.op = HARNESS_AFFINE;
    job.n = 3;
    assert_int_equal(status_of(job, x, (int32_t[]){29, 115, 584}), STATUS_OK);

    job = (struct job){HARNESS_REDUCE, HARNESS_SUM, HARNESS_I8, .n = 2};
    assert_int_equal(status_of(job, (int8_t[]){100, 100}, (int8_t[]){-56}), STATUS_OK);
    job = (struct job){HARNESS_REDUCE, HARNESS_MAX, HARNESS_U64, .n = 2};
    assert_int_equal(status_of(job, (uint64_t[]){1, UINT64_MAX}, (uint64_t[]){1}), STATUS_WRONG);
}

static void hand_worked_floats(void **state)
{
    (void)state;
    struct job job = {HARNESS_SAXPY, HARNESS_SUM, HARNESS_F32, .n = 2, .alpha = {.f32 = 2.5F}};
    assert_int_equal(status_of(job, (float[]){2, -4, 1, 1}, (float[]){6, -9}), STATUS_OK);
    assert_int_equal(status_of(job, (float[]){2, -4, 1, 1}, (float[]){6, -9.0001F}), STATUS_WRONG);
    assert_int_equal(status_of(job, (float[]){2, -4, 1, 1}, (float[]){NAN, -9}), STATUS_WRONG);

    job = (struct job){HARNESS_SCAN, HARNESS_MIN, HARNESS_F32,
                       true,         .n = 3,      .init = {.f32 = INFINITY}};
    assert_int_equal(status_of(job, (float[]){0.0F, NAN, -1}, (float[]){-0.0F, NAN, NAN}),
                     STATUS_OK);
    assert_int_equal(status_of(job, (float[]){0, NAN, -1}, (float[]){0, NAN, -1}), STATUS_WRONG);

    job = (struct job){HARNESS_REDUCE, HARNESS_SUM, HARNESS_F64, .n = 2};
    assert_int_equal(status_of(job, (double[]){INFINITY, -INFINITY}, (double[]){NAN}), STATUS_OK);
    assert_int_equal(status_of(job, (double[]){INFINITY, 1}, (double[]){1}), STATUS_WRONG);
    assert_int_equal(status_of(job, (double[]){1, 2}, (double[]){INFINITY}), STATUS_WRONG);
}

static void a_long_serial_sum_is_inexact_and_zero_is_not_ok(void **state)
{
    (void)state;
    const struct job job = {HARNESS_REDUCE, HARNESS_SUM, HARNESS_F32, .n = 1 << 22};
    float *x = alloc_zeroed(job.n, sizeof *x), serial = 0;
    for (uint64_t i = 0; i < job.n; i++)
        serial += x[i] = 0.1F;
    assert_int_equal(judge(job, TOLERANCE_STRUCTURED, x, &serial).status, STATUS_INEXACT);
    assert_int_equal(judge(job, TOLERANCE_STRUCTURED, x, &(float){0.1F * 0x1p22F}).status,
                     STATUS_OK);
    assert_int_equal(judge(job, TOLERANCE_STRUCTURED, x, &(float){0}).status, STATUS_WRONG);
    for (uint64_t i = 0; i < job.n; i++)
        x[i] = (float)(hash_at(1, i) >> 40) * 0x1p-23F - 1;
    assert_int_not_equal(status_of(job, x, &(float){0}), STATUS_OK);
    free(x);
}

static enum status serial_recurrence(const float *pairs, uint64_t n)
{
    float s = 0;
    for (uint64_t i = 0; i < n; i++)
        s = pairs[2 * i] * s + pairs[2 * i + 1];
    const struct job job = {HARNESS_FOLD, HARNESS_AFFINE, HARNESS_F32, .n = n};
    return judge(job, TOLERANCE_STRUCTURED, pairs, &s).status;
}

static void a_recurrence_that_leaves_the_range_and_returns_is_inexact(void **state)
{
    (void)state;
    float pairs[2 * 260] = {0, 1};
    for (size_t i = 0; i < 260; i++)
        pairs[2 * i] = i < 160 ? 0.5F : 2;
    assert_int_equal(serial_recurrence(pairs, 260), STATUS_INEXACT);
    assert_int_equal(serial_recurrence((float[]){1, 3e38F, 1, 3e38F, 0.5F, 0}, 3), STATUS_INEXACT);
}

static harness_value naive_step(const struct job *job, harness_value value, const void *input,
                                uint64_t i)
{
    const harness_type type = job->type;
    const bool pairs = job->op == HARNESS_AFFINE, interleaved = pairs && !job->split;
    const harness_value a = element_load(type, input, interleaved ? 2 * i : i);
    const harness_value x = element_load(type, input, interleaved ? 2 * i + 1 : i + pairs * job->n);
    if (element_is_float(type)) {
        const double s = element_to_real(type, value), b = element_to_real(type, x);
        const double results[] = {s + b, fmin(s, b), fmax(s, b), element_to_real(type, a) * s + b};
        return element_from_real(element_types[type].accumulator, results[job->op]);
    }
    const uint64_t s = element_to_integer(job_out_type(job), value),
                   b = element_to_integer(type, x);
    const bool less =
        element_types[type].kind == ELEMENT_UNSIGNED ? b < s : (int64_t)b < (int64_t)s;
    const uint64_t results[] = {s + b, less ? b : s, less ? s : b,
                                element_to_integer(type, a) * s + b};
    return element_from_integer(job_out_type(job), (int64_t)results[job->op]);
}

static harness_value random_value(harness_type type, uint64_t bits)
{
    return element_is_float(type) ? element_from_real(type, (double)(bits >> 11) * 0x1p-52 - 1)
                                  : element_from_integer(type, (int64_t)bits);
}

/* Finds the lines without model/lines.h. A shape has three dimensions here, and axis 1. */
static void run_naive_loops(const struct job *job, const void *input, const int64_t *offsets,
                            void *output)
{
    const uint64_t *shape = job->shape.dimensions, inner = job->shape.rank ? shape[2] : 1;
    const uint64_t lines = offsets ? job->ragged.count : job->shape.rank ? shape[0] * inner : 1;
    for (uint64_t line = 0; line < lines; line++) {
        const uint64_t length =
            offsets ? (uint64_t)(offsets[line + 1] - offsets[line]) : job->n / lines;
        const uint64_t first =
            offsets ? (uint64_t)offsets[line] : line / inner * length * inner + line % inner;
        harness_value value = job->init;
        for (uint64_t j = 0; j < length; j++) {
            const uint64_t i = first + (job->reverse ? length - 1 - j : j) * inner;
            const harness_value next = naive_step(job, value, input, i);
            if (job->primitive == HARNESS_SCAN)
                element_store(job_out_type(job), output, i, job->inclusive ? next : value);
            value = next;
        }
        if (job->primitive != HARNESS_SCAN)
            element_store(job_out_type(job), output, line, value);
    }
}

static void agree_with_naive_loop(struct job job, uint64_t seed)
{
    const harness_type type = job_out_type(&job);
    void *input = alloc_zeroed(job_input_bytes(&job), 1),
         *output = alloc_zeroed(job_output_count(&job), 8);
    for (uint64_t i = 0; i < job.n * job_values_per_element(&job); i++)
        element_store(job.type, input, i, random_value(job.type, hash_at(seed, i)));
    int64_t *offsets = job_is_ragged(&job) ? job_offsets(&job, input) : NULL;
    for (uint64_t i = 1; offsets && i <= job.ragged.count; i++) { /* empty, short and long */
        const uint64_t bits = hash_at(~seed, i), left = job.n - (uint64_t)offsets[i - 1];
        const uint64_t length = hash_below(bits, bits % 8 ? MIN(left, 4) : left / 2);
        offsets[i] = offsets[i - 1] + (int64_t)(i == job.ragged.count ? left : length);
    }
    job.init = random_value(type, hash_mix(seed));
    run_naive_loops(&job, input, offsets, output);
    assert_int_equal(status_of(job, input, output), STATUS_OK);

    const uint64_t spoilt = hash_below(hash_mix(~seed), job_output_count(&job));
    const harness_value value = element_load(type, output, spoilt);
    element_store(type, output, spoilt,
                  element_is_float(type)
                      ? element_from_real(type, fabs(element_to_real(type, value)) * 1.1 + 1)
                      : element_from_integer(type, element_to_integer(type, value) ^ 1));
    const struct verdict verdict = judge(job, TOLERANCE_RANDOM, input, output);
    assert_int_not_equal(verdict.status, STATUS_OK);
    assert_int_equal(verdict.index, spoilt);

    struct solution *solution =
        harness_reference()->solve(&job, TOLERANCE_RANDOM, input, &(bool){0});
    for (uint64_t i = spoilt - MIN(spoilt, 2); i <= spoilt; i++) {
        const char *element = (char *)output + i * element_types[type].bytes;
        const struct verdict one = harness_reference()->judge_one(solution, input, i, element);
        assert_int_equal(one.status, i == spoilt ? verdict.status : STATUS_OK);
    }
    free(solution);
    free(input);
    free(output);
}

static void random_cases_agree_with_a_naive_loop(void **state)
{
    (void)state;
    enum { KINDS = OP_COUNT * ELEMENT_TYPE_COUNT };
    for (uint64_t seed = 0; seed < 15 * (uint64_t)KINDS; seed++) {
        const uint64_t pass = seed / KINDS;
        const struct job job = {pass % 3 ? HARNESS_SCAN : HARNESS_FOLD, seed % OP_COUNT,
                                seed / OP_COUNT % ELEMENT_TYPE_COUNT, .inclusive = pass % 3 < 2,
                                .n = 1 + hash_below(hash_at(7, seed), pass < 3 ? 200000 : 7000)};
        if (!job_why_meaningless(&job))
            agree_with_naive_loop(job, seed);
    }
}

static void random_lines_agree_with_naive_loops(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 900; seed++) {
        const uint64_t bits = hash_at(8, seed),
                       length = 1 + hash_below(hash_at(9, seed), bits & 1 ? 5000 : 9);
        struct job job = {bits & 6 ? HARNESS_SCAN : HARNESS_FOLD,
                          seed % OP_COUNT,
                          seed / OP_COUNT % ELEMENT_TYPE_COUNT,
                          .inclusive = bits & 2,
                          .n = 4 * length,
                          .reverse = bits & 8};
        job.split = bits & 16 && job.op == HARNESS_AFFINE;
        job.widens = bits & 16 && job.op == HARNESS_SUM;
        if (seed % 3 == 0) {
            job.lengths.kind = SEGMENTS_GIVEN;
            job.ragged.count = 1 + (bits >> 8) % 40;
        } else {
            job.axis = 1;
            job.shape = (struct shape){
                3, {1 + (bits >> 8) % 3, length, 1 + (bits >> 16) % (seed < 40 ? 40 : 3)}};
            shape_count(&job.shape, &job.n);
        }
        if (!job_why_meaningless(&job))
            agree_with_naive_loop(job, seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hand_worked_integers),
        cmocka_unit_test(hand_worked_floats),
        cmocka_unit_test(a_long_serial_sum_is_inexact_and_zero_is_not_ok),
        cmocka_unit_test(a_recurrence_that_leaves_the_range_and_returns_is_inexact),
        cmocka_unit_test(random_cases_agree_with_a_naive_loop),
        cmocka_unit_test(random_lines_agree_with_naive_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
