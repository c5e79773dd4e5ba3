/* Numbers in text, and text files as people bring them. */
#include "filling.h"

#include "base/hash.h"
#include "input/number.h"

#include <inttypes.h>
#include <math.h>

static const char *write_text(const char *text)
{
    scratch_write("d.txt", text, strlen(text));
    return "d.txt";
}

static void expect_as_libc(const char *text)
{
    double wide;
    float narrow;
    const double wide_expected = strtod(text, NULL);
    const float narrow_expected = strtof(text, NULL);
    const enum number_status wide_status = number_parse(HARNESS_F64, span_of(text), &wide),
                             narrow_status = number_parse(HARNESS_F32, span_of(text), &narrow);
    if (isinf(wide_expected) ? wide_status != NUMBER_TOO_LARGE
                             : wide_status != NUMBER_OK || wide != wide_expected)
        fail_msg("f64 misreads %s", text);
    if (isinf(narrow_expected) ? narrow_status != NUMBER_TOO_LARGE
                               : narrow_status != NUMBER_OK || narrow != narrow_expected)
        fail_msg("f32 misreads %s", text);
}

static void decimals_round_as_the_c_library_does(void **state)
{
    (void)state;
    char text[128];
    for (uint64_t i = 0; i < 100000; i++) {
        const uint64_t digits = hash_at(1, i) >> hash_at(2, i) % 64;
        const int reach = i % 4 ? 40 : 340;
        snprintf(text, sizeof text, "%" PRIu64 "e%d", digits,
                 (int)(hash_at(3, i) % (uint64_t)(2 * reach)) - reach);
        expect_as_libc(text);
        snprintf(text, sizeof text, "0.%0*" PRIu64, (int)(i % 30), digits);
        expect_as_libc(text);
        /* Near halfway between two f32 values, where rounding twice goes wrong. */
        const double halfway =
            ldexp((double)(hash_at(4, i) >> 39 | 1 << 24 | 1), (int)(i % 70) - 60);
        snprintf(text, sizeof text, "%.*e", (int)(hash_at(5, i) % 24) + 5, -halfway);
        expect_as_libc(text);
        /* On halfway between two f64 values. */
        snprintf(text, sizeof text, "%" PRIu64 ".5", hash_at(6, i) >> 12 | (uint64_t)1 << 52);
        expect_as_libc(text);
    }
}

static void halves_and_integers_are_exact(void **state)
{
    (void)state;
    expect_values(write_text("2049 2049.0000000000000000001 2051 65519.9 6e-8"),
                  singles_of(HARNESS_F16), (uint16_t[]){0x6800, 0x6801, 0x6802, 0x7bff, 1}, 10);
    expect_values(write_text("-9223372036854775808 9007199254740993 1.5e3 +7.00"),
                  singles_of(HARNESS_I64), (int64_t[]){INT64_MIN, 9007199254740993, 1500, 7}, 32);
    expect_values(write_text("18446744073709551615 -0"), singles_of(HARNESS_U64),
                  (uint64_t[]){UINT64_MAX, 0}, 16);
    expect_values(write_text("NaN\n-Inf\ninfinity\n-0"), singles_of(HARNESS_F32),
                  (float[]){NAN, -INFINITY, INFINITY, -0.0F}, 16);
}

static void every_layout_gives_the_same_values(void **state)
{
    (void)state;
    static const char *const layouts[] = {
        "1.5\n-2\n3000\n0.25\n",
        "1.5 -2\t3000   0.25",
        "1.5,-2,3000,0.25,",
        "1.5, -2, 3000,\n0.25,\n",
        "1.5; -2;\n3000; 0.25;\n",
        "\ufeff1.5\r\n\r\n-2\r\n3000\r\n0.25\r\n\r\n",
        "value\r1.5\r-2\r3000\r0.25\r",
        "Readings of 3 March\n\nx,y\n1.5,-2\n,\n3000,0.25\n",
        "# made by hand, 2 columns\n15e-1 \u22122 # first\n3.0D+03 +.25\n",
        "\"x\",\"y\"\n\"1.5\",\"-2\"\n\" 3E3 \",\u00a00.25\n",
    };
    static const double expected[] = {1.5, -2, 3000, 0.25}, apart[] = {1.5, 3000, -2, 0.25};
    const struct job saxpy = {HARNESS_SAXPY, .type = HARNESS_F64, .n = INPUT_WHOLE_FILE};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        text_options.columns[0] = strchr(layouts[i], 'y') ? "all" : NULL; /* under a header */
        expect_values(write_text(layouts[i]), singles_of(HARNESS_F64), expected, sizeof expected);
        text_options.columns[0] = NULL;
        expect_values("d.txt", pairs_of(HARNESS_F64), expected, sizeof expected);
        expect_values("d.txt", saxpy, apart, sizeof apart);
    }
    expect_values(write_text(layouts[0]), (struct job){.type = HARNESS_F64, .n = 3}, expected,
                  3 * sizeof(double));
}

static void long_rows_of_three_digits_are_lists(void **state)
{
    (void)state;
    static const int32_t expected[] = {137, 582, 867, 821, 782, 640, 261, 120, 64, 507};
    expect_values(write_text("137 582 867 821 782 640 261 120\n 64 507\n"), singles_of(HARNESS_I32),
                  expected, sizeof expected);
    expect_values(write_text("137,582,867,821,782,640,261,120\n64,507\n"), singles_of(HARNESS_I32),
                  expected, sizeof expected);
}

static void padded_columns_are_told_from_thousands(void **state)
{
    (void)state;
    expect_values(
        write_text("137 582\n 64 261\n785   2\n120 507\n779 460\n  3 667\n388 807\n214  96\n"),
        (struct job){.type = HARNESS_I32, .n = 4}, (int32_t[]){137, 582, 64, 261}, 16);
    expect_fault(
        write_text("137 582\n 64 261\n785 122\n120 507\n779 460\n  3 667\n388 807\n214 196\n"),
        singles_of(HARNESS_I32), "d.txt:2:", "thousands");
}

static void doubtful_files_name_place_and_cause(void **state)
{
    (void)state;
    static const struct {
        harness_type type;
        const char *text, *place, *cause;
    } faults[] = {
        {HARNESS_F32, "1,5\n2,25\n7\n", "d.txt:1:", "decimal comma"},
        {HARNESS_F32, "\"1,5\"\n", "d.txt:1:", "decimal comma"},
        {HARNESS_F32, "12\n1,234.5\n", "d.txt:2:", "thousands"},
        {HARNESS_I32, "12\n1,000\n", "d.txt:2:", "thousands"},
        {HARNESS_I32, "12\n1 234\n5 678\n", "d.txt:2:", "thousands"},
        {HARNESS_F32, "9\n1.234.567\n", "d.txt:2:", "thousands"},
        {HARNESS_F32, "3\n1.5\n2.5\n0.5\n", "d.txt:1:", "a count"},
        {HARNESS_F32, "1.5,2.5,3.5\n1.5,,3.5\n", "d.txt:2:", "empty"},
        {HARNESS_F32, "1.5,2.5\n1.5,2.5\n3.5,\n", "d.txt:3:", "empty"},
        {HARNESS_F32, "1.5,\n2.5,3.5\n", "d.txt:1:", "empty"},
        {HARNESS_F32, "x\n1.5\n\"\"\n2.5\n", "d.txt:3:", "missing value"},
        {HARNESS_F32, "\uff11\uff12\n3\n", "d.txt:1:", "not a number"},
        {HARNESS_F32, "NA\n1\n", "d.txt:1:", "missing value"},
        {HARNESS_F32, "9\n#DIV/0!\n", "d.txt:2:", "missing value"},
        {HARNESS_F32, "1.5x\n2\n", "d.txt:1:", "not a number"},
        {HARNESS_F32, "1\n2\nTotal 3\n", "d.txt:3:", "not a number"},
        {HARNESS_F32, "9\r\n1e39\r\n", "d.txt:2:", "f32 cannot hold"},
        {HARNESS_F16, "65520", "d.txt:1:", "f16 cannot hold"},
        {HARNESS_I8, "127\r128", "d.txt:2:", "-128 to 127"},
        {HARNESS_U32, "-1", "d.txt:1:", "u32 cannot hold"},
        {HARNESS_U64, "18446744073709551616", "d.txt:1:", "u64 cannot hold"},
        {HARNESS_I32, "9\n2.5", "d.txt:2:", "not a whole number"},
        {HARNESS_I32, "nan", "d.txt:1:", "not a whole number"},
        {HARNESS_F32, "only words\n", "d.txt", "no line of numbers"},
        {HARNESS_F32, "", "d.txt", "empty"},
        {HARNESS_F32,
         "\xff\xfe"
         "1",
         "d.txt", "UTF-16"},
        {HARNESS_F32, "PK\3\4", "d.txt", "archive"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        expect_fault(write_text(faults[i].text), singles_of(faults[i].type), faults[i].place,
                     faults[i].cause);
    expect_fault(write_text("1 2\n3\n4 5\n6"), pairs_of(HARNESS_I32), "d.txt:2:", "pairs");
    expect_fault(write_text("1\n2\n3\n"), (struct job){.n = 4}, "d.txt", "holds 3 values");
    expect_fault(write_text("1 0\n1e30 0\n0.5 0\n1e30 0\n"), pairs_of(HARNESS_F32), "d.txt",
                 "from pair 2 to pair 4");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decimals_round_as_the_c_library_does),
        cmocka_unit_test(halves_and_integers_are_exact),
        cmocka_unit_test(every_layout_gives_the_same_values),
        cmocka_unit_test(long_rows_of_three_digits_are_lists),
        cmocka_unit_test(padded_columns_are_told_from_thousands),
        cmocka_unit_test(doubtful_files_name_place_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
