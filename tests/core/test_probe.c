#include "unit.h"

#include "base/alloc.h"
#include "model/lines.h"
#include "validate/probe.h"
#include "validate/ramp.h"

#include <math.h>
#include <stdlib.h>

static const uint64_t SIZES[] = {1, 2, 7, 1000, (1 << 20) + 1};

static void *filled(struct job *job)
{
    *job = probe_job(job);
    void *values = alloc_zeroed(job_input_bytes(job), 1);
    probe_fill(job, job->n, values);
    return values;
}

static long double value_of(harness_type type, harness_value value)
{
    if (element_is_float(type))
        return element_to_real(type, value);
    return type == HARNESS_U64 ? (long double)value.u64
                               : (long double)element_to_integer(type, value);
}

static long double at(const struct job *job, const void *values, uint64_t index)
{
    return value_of(job->type, element_load(job->type, values, index));
}

static void check_sum_probe(struct job job)
{
    job.init = element_from_real(job.type, 0.3);
    void *values = filled(&job);
    long double exact = value_of(job.type, job.init);
    double lanes[32] = {(double)exact};
    for (uint64_t i = 0; i < job.n; i++) {
        const long double x = at(&job, values, i);
        assert_true(x != 0);
        exact += x;
        /* Only the prefixes between a narrow type's two spikes need f32. */
        const bool may_round = job.n >= 4 && i >= (job.n - 4) / 3 && i < (job.n - 4) / 3 * 2 + 2;
        const harness_type holder = may_round ? element_types[job.type].accumulator : job.type;
        assert_true(value_of(holder, element_from_real(holder, (double)exact)) == exact);
        const double lane = lanes[i % 32] + (double)x;
        lanes[i % 32] = job.type == HARNESS_F64 ? lane : (float)lane;
    }
    for (int lane = 0; lane < 32; lane++)
        exact -= lanes[lane];
    assert_true(exact == 0);
    free(values);
}

static void sums_are_exact_in_any_order_and_no_term_is_zero(void **state)
{
    (void)state;
    for (harness_type type = HARNESS_F32; type <= HARNESS_BF16; type++)
        for (size_t i = 0; i < COUNT_OF(SIZES); i++)
            check_sum_probe((struct job){HARNESS_SCAN, HARNESS_SUM, type, .n = SIZES[i]});
}

static void check_ramp(struct job job)
{
    void *values = filled(&job);
    const long double sign = job.op == HARNESS_MAX ? 1 : -1;
    const long double extreme = sign * value_of(job.type, ramp_extreme(&job));
    const bool is_signed = element_types[job.type].kind != ELEMENT_UNSIGNED;
    long double best = -INFINITY;
    uint64_t records = 0;
    for (uint64_t i = 0; i < job.n; i++) {
        const long double x = sign * at(&job, values, i);
        assert_true(x < extreme);
        assert_true(x < 0 || (!is_signed && job.op == HARNESS_MAX));
        records += x > best;
        best = fmaxl(best, x);
    }
    if (job.n >= 1000)
        assert_in_range(records, 80, job.n * 3 / 4);
    free(values);
}

static void ramps_keep_finding_extremes_on_the_far_side_of_zero(void **state)
{
    (void)state;
    for (unsigned type = 0; type < ELEMENT_TYPE_COUNT; type++)
        for (harness_op op = HARNESS_MIN; op <= HARNESS_MAX; op++)
            for (size_t i = 0; i < COUNT_OF(SIZES); i++)
                check_ramp((struct job){HARNESS_FOLD, op, type, .n = SIZES[i]});
}

static void affine_factors_erase_nothing(void **state)
{
    (void)state;
    struct job real = {HARNESS_FOLD, HARNESS_AFFINE, HARNESS_F32, .n = 300001}, whole = real;
    whole.type = HARNESS_U32;
    float *reals = filled(&real);
    uint32_t *wholes = filled(&whole);
    for (uint64_t i = 0; i < real.n; i++) {
        assert_true(fabsf(reals[2 * i]) == 1 && reals[2 * i + 1] != 0);
        assert_true(wholes[2 * i] % 2 == 1 && wholes[2 * i + 1] != 0);
    }
    free(reals);
    free(wholes);
}

static void check_lines(struct job job)
{
    void *values = filled(&job);
    const struct lines lines = job_lines(&job, values);
    const long double init = value_of(job.type, job.init);
    for (uint64_t number = 0; number < lines.count; number++) {
        const struct line line = lines_at(&lines, number);
        long double total = init;
        for (uint64_t j = 0; j < line.length; j++) {
            const uint64_t i = line_index(line, j);
            const long double b = at(&job, values, job_value_index(&job, i, 1));
            assert_true(b != 0);
            total =
                total *
                    (job.op == HARNESS_SUM ? 1 : at(&job, values, job_value_index(&job, i, 0))) +
                b;
        }
        assert_true(total != init);
        assert_true(value_of(job.type, element_from_real(job.type, (double)total)) == total);
    }
    free(values);
}

static void each_line_has_an_exact_total_that_is_not_its_start(void **state)
{
    (void)state;
    static const struct shape shapes[] = {{3, {900, 2, 1}}, {3, {300, 4, 3}}, {3, {2, 1001, 6}}};
    for (unsigned i = 0; i < 16 * COUNT_OF(shapes); i++) {
        struct job job = {HARNESS_FOLD, i & 4 ? HARNESS_AFFINE : HARNESS_SUM,
                          i % 4,        .reverse = i & 8,
                          .axis = 1,    .shape = shapes[i / 16]};
        job.init = element_from_real(job.type, -8);
        shape_count(&job.shape, &job.n);
        check_lines(job);
    }
}

static void short_segments_are_mirrored_and_long_ones_stay(void **state)
{
    (void)state;
    static const int64_t own[] = {0, 1, 1, 10, 5000, 5007, 5009},
                         probed[] = {0, 9, 9, 10, 5000, 5002, 5009};
    const struct job job = {HARNESS_SCAN, .n = 5009, .lengths.kind = SEGMENTS_GIVEN,
                            .ragged = {6, 4990}};
    void *input = alloc_zeroed(job_input_bytes(&job), 1);
    memcpy(job_offsets(&job, input), own, sizeof own);
    probe_fill(&job, 1, input);
    assert_memory_equal(job_offsets(&job, input), probed, sizeof probed);
    free(input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_exact_in_any_order_and_no_term_is_zero),
        cmocka_unit_test(ramps_keep_finding_extremes_on_the_far_side_of_zero),
        cmocka_unit_test(affine_factors_erase_nothing),
        cmocka_unit_test(each_line_has_an_exact_total_that_is_not_its_start),
        cmocka_unit_test(short_segments_are_mirrored_and_long_ones_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
