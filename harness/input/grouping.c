#include "input/grouping.h"

#include <string.h>

/* The largest u64 with its separators. Anything longer is a list. */
enum { LONGEST_GROUPED = sizeof "18,446,744,073,709,551,615" - 1 };

/* The end of a whole number in groups, or NULL. India puts `middle` = 2 digits in inner groups. */
static const char *skip_groups(struct span text, char separator, int middle)
{
    const char *at = skip_digits(text.begin, text.end);
    if (at == text.begin || at - text.begin > middle || *text.begin == '0')
        return NULL;
    ptrdiff_t digits = 0;
    while (at < text.end && *at == separator) {
        if (digits && digits != middle)
            return NULL;
        digits = skip_digits(at + 1, text.end) - (at + 1);
        if (!digits)
            return NULL;
        at += digits + 1;
    }
    return digits == 3 && at - text.begin <= LONGEST_GROUPED ? at : NULL;
}

bool grouping_is_thousands(struct span text, char separator)
{
    text = without_sign(text);
    const char *at = skip_groups(text, separator, 3);
    if (!at && separator == ',')
        at = skip_groups(text, separator, 2);
    return at && (at == text.end || (*at == '.' && skip_digits(at + 1, text.end) == text.end));
}

bool grouping_is_decimal_comma(struct span text)
{
    text = without_sign(text);
    const char *comma = skip_groups(text, '.', 3);
    if (!comma)
        comma = skip_digits(text.begin, text.end);
    if (comma == text.begin || comma == text.end || *comma != ',')
        return false;
    const char *at = skip_digits(comma + 1, text.end);
    if (at == comma + 1 || at == text.end || (*at | 0x20) != 'e')
        return at == text.end && at != comma + 1;
    return skip_digits(without_sign((struct span){at + 1, text.end}).begin, text.end) == text.end;
}

bool grouping_is_one_number(struct span text, const char *separators)
{
    while (*separators && !grouping_is_thousands(text, *separators))
        separators++;
    return *separators || grouping_is_decimal_comma(text);
}
