#include "unit.h"

#include "base/alloc.h"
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_are_exact_in_any_order_and_no_term_is_zero),
        cmocka_unit_test(ramps_keep_finding_extremes_on_the_far_side_of_zero),
        cmocka_unit_test(affine_factors_erase_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
