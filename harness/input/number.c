#include "input/number.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

/* Room for any double written out in full, which takes up to 1,077 characters. */
enum { LONGEST_NUMBER = 2048 };

static bool is_word(struct span text, const char *word)
{
    return span_length(text) == strlen(word) && strncasecmp(text.begin, word, strlen(word)) == 0;
}

/* strtod alone would also take hexadecimal, leading blanks and `nan(...)`. */
bool number_is_valid(struct span text)
{
    if (span_length(text) > LONGEST_NUMBER)
        return false;
    text = without_sign(text);
    const char *at = skip_digits(text.begin, text.end);
    const bool has_point = at < text.end && *at == '.';
    at = skip_digits(at + has_point, text.end);
    if (at - text.begin == has_point)
        return is_word(text, "inf") || is_word(text, "infinity") || is_word(text, "nan");
    if (at == text.end)
        return true;
    const struct span exponent = without_sign((struct span){at + 1, text.end});
    return ((*at | 0x20) == 'e' || (*at | 0x20) == 'd') && span_is_digits(exponent);
}

/* As strtod wants it: with a NUL, an ASCII minus, and `e` for Fortran's `D`. */
static void copy_for_strtod(struct span text, char *copy)
{
    for (const char *at = text.begin; at < text.end; at++) {
        const bool is_minus = *at & 0x80;
        *copy++ = (char)(is_minus ? '-' : (*at | 0x20) == 'd' ? 'e' : *at);
        at += is_minus ? sizeof UNICODE_MINUS - 2 : 0;
    }
    *copy = '\0';
}

static long double parse_rounding(const char *text, int direction, bool as_double)
{
    fesetround(direction);
    const long double value = as_double ? strtod(text, NULL) : strtold(text, NULL);
    fesetround(FE_TONEAREST);
    return value;
}

/* A long double holds every i64 and u64, so a whole number rounds the same way up and down. */
static enum number_status parse_integer(harness_type type, struct span written, const char *text,
                                        void *element)
{
    const bool is_short = span_length(written) <= 18 && span_is_digits(without_sign(written));
    const long double below =
        is_short ? strtoll(text, NULL, 10) : parse_rounding(text, FE_DOWNWARD, false);
    const bool is_signed = element_types[type].kind == ELEMENT_SIGNED;
    const long double end = 2.0L * (1ULL << (8 * element_types[type].bytes - is_signed - 1));
    if (!is_short && strpbrk(text, "nN")) /* inf or nan */
        return NUMBER_FRACTION;
    if (below >= end || below < (is_signed ? -end : 0))
        return NUMBER_TOO_LARGE;
    if (!is_short && (below != truncl(below) || below != parse_rounding(text, FE_UPWARD, false)))
        return NUMBER_FRACTION;
    const int64_t integer = below < 0 ? (int64_t)below : (int64_t)(uint64_t)below;
    element_types[type].store(element, &integer, 1);
    return NUMBER_OK;
}

/* For f16 and bf16, which libc cannot parse. Of the two doubles around the number it takes the one
 * whose last bit is 1: rounding that again gives what rounding the number itself would. */
static double parse_rounding_to_odd(const char *text)
{
    const harness_value below = {.f64 = (double)parse_rounding(text, FE_DOWNWARD, true)};
    return below.u64 & 1 ? below.f64 : (double)parse_rounding(text, FE_UPWARD, true);
}

enum number_status number_parse(harness_type type, struct span text, void *element)
{
    if (!number_is_valid(text))
        return NUMBER_MALFORMED;
    char copy[LONGEST_NUMBER + 1];
    copy_for_strtod(text, copy);
    if (!element_is_float(type))
        return parse_integer(type, text, copy, element);
    const double real = type == HARNESS_F64   ? strtod(copy, NULL)
                        : type == HARNESS_F32 ? strtof(copy, NULL)
                                              : parse_rounding_to_odd(copy);
    if (fabs(real) > 0x1p15 && !strpbrk(copy, "nN") &&
        isinf(element_to_real(type, element_from_real(type, real))))
        return NUMBER_TOO_LARGE;
    element_types[type].store(element, &real, 1);
    return NUMBER_OK;
}

bool number_fail(enum number_status status, harness_type type, struct span text,
                 struct error *error)
{
    const struct element_type *info = &element_types[type];
    const struct label shown = span_excerpt(text);
    if (status == NUMBER_MALFORMED)
        return error_set(error, "`%s` is not a number", shown.text);
    if (status == NUMBER_FRACTION)
        return error_set(error, "%s cannot hold `%s`, which is not a whole number", info->name,
                         shown.text);
    if (element_is_float(type))
        return error_set(error, "%s cannot hold `%s`: its range ends at %.6g", info->name,
                         shown.text,
                         ldexp(1 - ldexp(1, -info->precision_bits), info->max_exponent));
    return error_set(error, "%s cannot hold `%s`: its range is %s to %s", info->name, shown.text,
                     element_format(type, element_identity(type, HARNESS_MAX)).text,
                     element_format(type, element_identity(type, HARNESS_MIN)).text);
}
