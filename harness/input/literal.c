#include "input/literal.h"

#include "base/alloc.h"
#include "input/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

/* Arithmetic saturates here, far past any limit, so that nothing overflows. */
static const whole_number HUGE_NUMBER = (whole_number)1 << 100;

static const struct {
    const char *name;
    int64_t factor;
} suffixes[] = {
    {"ki", 1 << 10}, {"mi", 1 << 20}, {"gi", 1 << 30},
    {"k", 1000},     {"m", 1000000},  {"g", 1000000000},
};

static whole_number times(whole_number a, whole_number b)
{
    return b && a > HUGE_NUMBER / b ? HUGE_NUMBER : a * b;
}

static whole_number power(whole_number base, whole_number exponent)
{
    whole_number result = 1;
    for (int i = 0; i < MIN(exponent, 128); i++)
        result = times(result, base);
    return result;
}

static bool take(const char **at, const char *word)
{
    const char *start = *at + strspn(*at, " \t");
    if (strncasecmp(start, word, strlen(word)) != 0)
        return false;
    *at = start + strlen(word);
    return true;
}

/* Appends digits to `number`, and returns how many there were. */
static int take_digits(const char **at, whole_number *number)
{
    int count = 0;
    for (; is_digit(**at); count++) {
        *number = times(*number, 10) + (**at - '0');
        *at += (*at)[1] == '_' && is_digit((*at)[2]) ? 2 : 1;
    }
    return count;
}

static bool take_integer(const char **at, whole_number *number)
{
    *number = 0;
    *at += strspn(*at, " \t");
    return take_digits(at, number) > 0;
}

/* A power, or a decimal with an exponent or a suffix that together make a whole number. */
static bool take_term(const char **at, whole_number *term)
{
    whole_number exponent = 0;
    if (!take_integer(at, term))
        return false;
    if (take(at, "^") || take(at, "**")) {
        const bool found = take_integer(at, &exponent);
        *term = power(*term, exponent);
        return found;
    }
    const int places = take(at, ".") ? take_digits(at, term) : 0;
    if ((take(at, "e+") || take(at, "e")) && !take_integer(at, &exponent))
        return false;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        if (take(at, suffixes[i].name)) {
            *term = times(*term, suffixes[i].factor);
            break;
        }
    }
    const whole_number divisor = power(10, places - exponent);
    if (*term >= HUGE_NUMBER)
        return true;
    const bool is_whole = *term % divisor == 0;
    *term = times(*term / divisor, power(10, exponent - places));
    return is_whole;
}

static bool parse_whole(const char *at, whole_number *whole)
{
    const bool negative = !take(&at, "+") && take(&at, "-");
    whole_number first, second = 0;
    if (!take_term(&at, &first))
        return false;
    const bool adds = take(&at, "+");
    if ((adds || take(&at, "-")) && !take_term(&at, &second))
        return false;
    /* Subtraction is for numbers such as 2^20-1. "10-20" was probably meant as a range. */
    if (!adds && second > first)
        return false;
    *whole = (negative ? -first : first) + (adds ? second : -second);
    if (first >= HUGE_NUMBER)
        *whole = HUGE_NUMBER;
    return *at == '\0';
}

bool literal_whole(const char *text, whole_number least, whole_number most, whole_number *whole,
                   struct error *error)
{
    const struct label shown = excerpt_of(text);
    const size_t lead = strspn(text, "0123456789");
    if (lead && text[lead] == '.' && strlen(text + lead) == 4 &&
        strspn(text + lead + 1, "0123456789") == 3)
        return error_set(error,
                         "`%s` is not written as a whole number; leave out any thousands "
                         "separator",
                         shown.text);
    if (!parse_whole(text, whole))
        return error_set(error, "`%s` is not a whole number such as 1000, 1e6, 2^20 or 64Ki%s",
                         shown.text, strchr(text, ' ') ? "; a list needs commas" : "");
    if (*whole < least || *whole > most)
        return error_set(error, "`%s` is out of range: it must be from %s to %s", shown.text,
                         literal_whole_text(least).text, literal_whole_text(most).text);
    return true;
}

struct label literal_whole_text(whole_number whole)
{
    return text_label("%s%" PRIu64, whole < 0 ? "-" : "", (uint64_t)(whole < 0 ? -whole : whole));
}

bool literal_value(const char *text, harness_type type, harness_value *value, struct error *error)
{
    harness_value element = {.u64 = 0};
    enum number_status status = number_parse(type, span_of(text), &element);
    whole_number whole;
    if (status == NUMBER_MALFORMED && parse_whole(text, &whole) && whole >= INT64_MIN &&
        whole <= UINT64_MAX) {
        const struct label digits = literal_whole_text(whole);
        status = number_parse(type, span_of(digits.text), &element);
    } else if (status == NUMBER_OK && element_is_float(type) &&
               element_to_real(type, element_load(type, &element, 0)) == 0 &&
               strcspn(text, "123456789") < strcspn(text, "eEdD")) {
        return error_set(error, "%s cannot hold `%s`, which it would round to 0",
                         element_types[type].name, excerpt_of(text).text);
    }
    *value = element_load(type, &element, 0);
    return status == NUMBER_OK || number_fail(status, type, span_of(text), error);
}

char *literal_trim(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t length = strlen(text); length && isspace((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text;
}
