#include "input/number.h"

#include "model/half.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

/* Room for any double written out in full, which takes up to 1,077 characters. */
enum { LONGEST_NUMBER = 2048 };

struct decimal {
    struct span whole, fraction; /* the digits on each side of the point */
    long exponent;
    uint64_t digits; /* both sides as one integer; see digits_fit */
};

/* Steps over a sign, the typesetter's minus included. True if it is negative. */
static bool take_sign(struct span *text)
{
    const ptrdiff_t length = text->end - text->begin;
    if (length > 3 && memcmp(text->begin, "\xe2\x88\x92", 3) == 0) {
        text->begin += 3;
        return true;
    }
    const bool negative = length > 0 && *text->begin == '-';
    text->begin += negative || (length > 0 && *text->begin == '+');
    return negative;
}

static struct span take_digits(struct span *text, uint64_t *digits)
{
    const char *const begin = text->begin, *at = begin;
    uint64_t sum = *digits;
    for (; at < text->end && is_digit(*at); at++)
        sum = sum * 10 + (uint64_t)(*at - '0');
    *digits = sum;
    text->begin = at;
    return (struct span){begin, at};
}

static long length_of(struct span text)
{
    return text.end - text.begin;
}

static bool scan_decimal(struct span text, struct decimal *decimal)
{
    *decimal = (struct decimal){.digits = 0};
    decimal->whole = take_digits(&text, &decimal->digits);
    text.begin += text.begin < text.end && *text.begin == '.';
    decimal->fraction = take_digits(&text, &decimal->digits);
    if (length_of(decimal->whole) + length_of(decimal->fraction) == 0)
        return false;
    if (text.begin == text.end)
        return true;
    const int letter = *text.begin++ | 0x20;
    const bool negative = take_sign(&text);
    if ((letter != 'e' && letter != 'd') || text.begin == text.end)
        return false;
    for (; text.begin < text.end && is_digit(*text.begin); text.begin++)
        decimal->exponent = MIN(decimal->exponent * 10 + (*text.begin - '0'), 99999);
    decimal->exponent *= negative ? -1 : 1;
    return text.begin == text.end;
}

/* True if `digits` holds them all. */
static bool digits_fit(const struct decimal *decimal)
{
    long count = length_of(decimal->whole) + length_of(decimal->fraction);
    for (const char *at = decimal->whole.begin; count > 19 && (*at == '0' || *at == '.'); at++)
        count -= *at == '0';
    return count <= 19;
}

static enum number_status whole_magnitude(const struct decimal *decimal, uint64_t *magnitude)
{
    const long before = length_of(decimal->whole), count = before + length_of(decimal->fraction);
    const long point = before + decimal->exponent;
    *magnitude = 0;
    for (long i = 0; i < count || (i < point && *magnitude); i++) {
        const int digit = i < before  ? decimal->whole.begin[i] - '0'
                          : i < count ? decimal->fraction.begin[i - before] - '0'
                                      : 0;
        if (i >= point && digit)
            return NUMBER_FRACTION;
        if (i < point && (__builtin_mul_overflow(*magnitude, 10, magnitude) ||
                          __builtin_add_overflow(*magnitude, digit, magnitude)))
            return NUMBER_TOO_LARGE;
    }
    return NUMBER_OK;
}

static enum number_status store_integer(harness_type type, const struct decimal *decimal,
                                        bool negative, void *element)
{
    uint64_t magnitude = decimal->digits;
    const bool is_plain =
        !decimal->exponent && !length_of(decimal->fraction) && digits_fit(decimal);
    const enum number_status status = is_plain ? NUMBER_OK : whole_magnitude(decimal, &magnitude);
    if (status != NUMBER_OK)
        return status;
    const uint64_t all_bits = UINT64_MAX >> (64 - 8 * element_types[type].bytes);
    const uint64_t limit = element_types[type].kind == ELEMENT_SIGNED ? all_bits / 2 + negative
                           : negative                                 ? 0
                                                                      : all_bits;
    if (magnitude > limit)
        return NUMBER_TOO_LARGE;
    const int64_t integer = (int64_t)(negative ? 0 - magnitude : magnitude);
    element_types[type].store(element, &integer, 1);
    return NUMBER_OK;
}

/* `text` is unsigned, and has passed scan_decimal. */
static double library_double(struct span text, const struct decimal *decimal)
{
    char copy[LONGEST_NUMBER + 16];
    const size_t length = (size_t)length_of(text);
    memcpy(copy, text.begin, length);
    copy[length] = '\0';
    char *letter = copy + (decimal->fraction.end - text.begin);
    if (*letter && ((*letter | 0x20) == 'd' || (letter[1] & 0x80)))
        sprintf(letter, "e%ld", decimal->exponent);
    return strtod(copy, NULL);
}

static uint64_t bits_of(double real)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

/* Of the doubles on either side, the odd one: rounding that again is as good as rounding once. */
static double odd_double(struct span text, const struct decimal *decimal)
{
    fesetround(FE_DOWNWARD);
    const double below = library_double(text, decimal);
    fesetround(FE_UPWARD);
    const double above = library_double(text, decimal);
    fesetround(FE_TONEAREST);
    return bits_of(below) & 1 ? below : above;
}

static double rounded_to(harness_type type, double real)
{
    return element_to_real(type, element_from_real(type, real));
}

/* digits / 10^places, rounded once, for digits above 0 and up to 27 places: 5^27 fits in 63 bits.
 */
static double exact_quotient(uint64_t digits, int places)
{
    uint64_t divisor = 1;
    for (uint64_t rest = (uint64_t)places, square = 5; rest; rest /= 2, square *= square)
        divisor *= rest % 2 ? square : 1;
    /* The quotient gets 62 or 63 bits, and its last says whether anything was left over. */
    const int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    const int up = MAX(shift, 0), down = up - shift;
    const unsigned __int128 dividend = (unsigned __int128)digits << up;
    divisor <<= down;
    const uint64_t quotient = (uint64_t)(dividend / divisor);
    const bool inexact = (unsigned __int128)quotient * divisor != dividend;
    return (double)(int64_t)(quotient | inexact) * half_power_of_two(-shift - places);
}

static double nearest_double(struct span text, const struct decimal *decimal)
{
    static const double tens[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                  1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const long scale = decimal->exponent - length_of(decimal->fraction);
    if (!digits_fit(decimal))
        return library_double(text, decimal);
    /* With both operands exact, one multiplication or division rounds correctly. */
    if (decimal->digits <= (uint64_t)1 << 53 && scale >= -22 && scale <= 22)
        return scale < 0 ? (double)decimal->digits / tens[-scale]
                         : (double)decimal->digits * tens[scale];
    return decimal->digits && scale <= 0 && scale >= -27
               ? exact_quotient(decimal->digits, (int)-scale)
               : library_double(text, decimal);
}

/* A double that rounds to the same element as the decimal itself does. */
static double real_magnitude(harness_type type, struct span text, const struct decimal *decimal)
{
    const double real = nearest_double(text, decimal);
    const bool is_exact = !decimal->exponent && !length_of(decimal->fraction) && real < 0x1p53;
    if (type == HARNESS_F64 || is_exact)
        return real;
    /* Rounding twice errs only from halfway between two elements, where these bits are zero. */
    const bool may_be_halfway = bits_of(real) << (12 + element_types[type].precision_bits) == 0;
    return may_be_halfway && rounded_to(type, real) != real ? odd_double(text, decimal) : real;
}

static bool is_word(struct span text, const char *word)
{
    return (size_t)length_of(text) == strlen(word) &&
           strncasecmp(text.begin, word, strlen(word)) == 0;
}

__attribute__((flatten)) enum number_status number_parse(harness_type type, struct span text,
                                                         void *element)
{
    const bool negative = take_sign(&text);
    struct decimal decimal;
    double real = NAN;
    if (length_of(text) <= LONGEST_NUMBER && scan_decimal(text, &decimal)) {
        if (!element_is_float(type))
            return store_integer(type, &decimal, negative, element);
        real = real_magnitude(type, text, &decimal);
        if (real > 0x1p15 && isinf(rounded_to(type, real)))
            return NUMBER_TOO_LARGE;
    } else if (is_word(text, "inf") || is_word(text, "infinity")) {
        real = INFINITY;
    } else if (!is_word(text, "nan")) {
        return NUMBER_MALFORMED;
    }
    if (!element_is_float(type))
        return NUMBER_FRACTION;
    real = copysign(real, 0.5 - negative);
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
