/* Digits, and text that must stay text. */
#include "unit.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "report/format/digits.h"
#include "report/format/escape.h"

#include <math.h>

static void numbers_keep_three_digits(void **state)
{
    (void)state;
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},          {0.031249, "0.0312"}, {0.99951, "1.00"},  {9.996, "10.0"},
                 {99.94, "99.9"},   {999.6, "1000"},      {4423.4, "4423"},   {123456, "123000"},
                 {1e-3, "0.00100"}, {2.5e-7, "2.50e-07"}, {3e12, "3.00e+12"}, {NAN, "–"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(digits_of(cases[i].value).text, cases[i].text);
}

static void sizes_are_exact(void **state)
{
    (void)state;
    assert_string_equal(digits_size(0).text, "0");
    assert_string_equal(digits_size(1025).text, "1025");
    assert_string_equal(digits_size(30000).text, "30000");
    assert_string_equal(digits_size(0x1p33).text, "2^33");
    assert_string_equal(digits_size(0x1p20 + 1).text, "2^20+1");
    assert_string_equal(digits_size(0x1p20 - 3).text, "2^20-3");
}

static void each_language_is_escaped(void **state)
{
    (void)state;
    static const struct {
        enum language language;
        const char *text, *written;
    } cases[] = {
        {LANGUAGE_TERMINAL, "a\033[2J\r\nb", "a\uFFFD[2J  b"},
        {LANGUAGE_TERMINAL, "\xc2\x9b.\xff.\xc0\x80", "\uFFFD.\uFFFD.\uFFFD\uFFFD"},
        {LANGUAGE_HTML, "<a href=\"x\">&", "&lt;a href=&quot;x&quot;&gt;&amp;"},
        {LANGUAGE_MARKDOWN, "a_b _c_ |[x](y)<", "a_b \\_c\\_ \\|\\[x\\](y)&lt;"},
        {LANGUAGE_LATEX, "\\x{5%}_&--", "$\\backslash$x$\\{$5\\%$\\}$\\_\\&-{}-"},
        {LANGUAGE_LATEX, "é中", "é{[U+4E2D]}"},
        {LANGUAGE_GNUPLOT, "`id` \"@x\\", "\\140id\\140 \\\"\\100x\\134"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer written;
        escape_write(buffer_open(&written), cases[i].language, cases[i].text);
        assert_string_equal(buffer_close(&written), cases[i].written);
        free(written.text);
    }
}

static void expect_owned(char *got, const char *wanted)
{
    assert_string_equal(got, wanted);
    free(got);
}

static void names_are_cut_between_characters(void **state)
{
    (void)state;
    expect_owned(escape_shorten("äbcdefgö", 5), "äb…gö");
    expect_owned(escape_shorten("äbcdö", 5), "äbcdö");
    expect_owned(escape_file_name("../-My Sums/.."), "my-sums");
    expect_owned(escape_file_name("中"), "unnamed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_keep_three_digits),
        cmocka_unit_test(sizes_are_exact),
        cmocka_unit_test(each_language_is_escaped),
        cmocka_unit_test(names_are_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
