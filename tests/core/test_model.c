#include "unit.h"

#include "base/hash.h"
#include "model/job.h"

#include <math.h>
#include <stdlib.h>

static uint16_t narrowed(harness_type type, double real)
{
    uint16_t bits;
    element_types[type].store(&bits, &real, 1);
    return bits;
}

static double widened(harness_type type, uint16_t bits)
{
    double real;
    element_types[type].load(&real, &bits, 1);
    return real;
}

static void narrow_floats_have_their_known_patterns(void **state)
{
    (void)state;
    assert_int_equal(narrowed(HARNESS_F16, 1), 0x3c00);
    assert_int_equal(narrowed(HARNESS_F16, -2), 0xc000);
    assert_int_equal(narrowed(HARNESS_F16, 65519), 0x7bff);
    assert_int_equal(narrowed(HARNESS_F16, 65520), 0x7c00);
    assert_int_equal(narrowed(HARNESS_F16, 0x1p-24), 0x0001);
    assert_int_equal(narrowed(HARNESS_BF16, 1), 0x3f80);
    assert_int_equal(narrowed(HARNESS_BF16, 3.140625), 0x4049);
    assert_true(isnan(widened(HARNESS_F16, narrowed(HARNESS_F16, NAN))));
    assert_true(isnan(widened(HARNESS_BF16, narrowed(HARNESS_BF16, NAN))));
}

static void narrow_floats_round_to_nearest_even(void **state)
{
    (void)state;
    for (harness_type type = HARNESS_F16; type <= HARNESS_BF16; type++) {
        for (uint16_t bits = 0; isfinite(widened(type, bits + 1)); bits++) {
            const double middle = (widened(type, bits) + widened(type, bits + 1)) / 2;
            assert_int_equal(narrowed(type, widened(type, bits)), bits);
            assert_int_equal(narrowed(type, nextafter(middle, 0)), bits);
            assert_int_equal(narrowed(type, nextafter(middle, INFINITY)), bits + 1);
            assert_int_equal(narrowed(type, middle), bits + bits % 2);
        }
    }
}

static void printed_floats_read_back_exactly(void **state)
{
    (void)state;
    for (uint64_t i = 0; i < 5000; i++) {
        const harness_value wide = {.u64 = hash_at(1, i)}, single = {.u32 = (uint32_t)wide.u64};
        if (!isnan(wide.f64))
            assert_true(strtod(element_format(HARNESS_F64, wide).text, NULL) == wide.f64);
        if (!isnan(single.f32))
            assert_true(strtof(element_format(HARNESS_F32, single).text, NULL) == single.f32);
    }
    assert_string_equal(element_format(HARNESS_F32, (harness_value){.f32 = 0.1F}).text, "0.1");
}

static void identities_are_the_limits(void **state)
{
    (void)state;
    static const struct {
        harness_type type;
        const char *min, *max;
    } cases[] = {
        {HARNESS_F16, "inf", "-inf"},
        {HARNESS_I8, "127", "-128"},
        {HARNESS_U8, "255", "0"},
        {HARNESS_I32, "2147483647", "-2147483648"},
        {HARNESS_U32, "4294967295", "0"},
        {HARNESS_I64, "9223372036854775807", "-9223372036854775808"},
        {HARNESS_U64, "18446744073709551615", "0"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const harness_type type = cases[i].type;
        assert_string_equal(element_format(type, element_identity(type, HARNESS_MIN)).text,
                            cases[i].min);
        assert_string_equal(element_format(type, element_identity(type, HARNESS_MAX)).text,
                            cases[i].max);
    }
}

static uint64_t moved(harness_primitive primitive, harness_op op, bool in_place)
{
    return job_moved_bytes(
        &(struct job){primitive, op, HARNESS_F32, .in_place = in_place, .n = 100});
}

static void bytes_are_the_least_that_must_move(void **state)
{
    (void)state;
    assert_int_equal(moved(HARNESS_REDUCE, HARNESS_SUM, false), 400);
    assert_int_equal(moved(HARNESS_FOLD, HARNESS_AFFINE, false), 800);
    assert_int_equal(moved(HARNESS_SCAN, HARNESS_SUM, false), 800);
    assert_int_equal(moved(HARNESS_SCAN, HARNESS_SUM, true), 800);
    assert_int_equal(moved(HARNESS_SCAN, HARNESS_AFFINE, false), 1200);
    assert_int_equal(moved(HARNESS_SAXPY, HARNESS_SUM, false), 1200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_floats_have_their_known_patterns),
        cmocka_unit_test(narrow_floats_round_to_nearest_even),
        cmocka_unit_test(printed_floats_read_back_exactly),
        cmocka_unit_test(identities_are_the_limits),
        cmocka_unit_test(bytes_are_the_least_that_must_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
