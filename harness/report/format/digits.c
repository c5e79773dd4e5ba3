#include "report/format/digits.h"

#include <math.h>
#include <stdlib.h>

static const struct label dash = {"–"};

struct label digits_of(double value)
{
    if (!isfinite(value))
        return dash;
    /* Rounding first settles where the point goes: 9.996 is 10.0. */
    const struct label scientific = text_label("%.2e", value);
    const double rounded = strtod(scientific.text, NULL);
    if (rounded == 0)
        return (struct label){"0"};
    const int exponent = (int)floor(log10(fabs(rounded)) + 1e-9);
    if (exponent < -4 || exponent >= 9)
        return scientific;
    return text_label("%.*f", exponent < 2 ? 2 - exponent : 0, exponent == 3 ? value : rounded);
}

struct label digits_range(double low, double high)
{
    if (!isfinite(low) || !isfinite(high))
        return dash;
    return text_label("%.20s–%.20s", digits_of(low).text, digits_of(high).text);
}

struct label digits_percent(double percent)
{
    if (!isfinite(percent))
        return dash;
    return text_label("%.*f%%", percent < 9.95, fmin(percent, 1e15));
}

struct label digits_size(double count)
{
    const double exponent = round(log2(fmax(count, 1))), rest = count - exp2(exponent);
    if (exponent < 14 || rest == 0 || fabs(rest) > 9)
        return text_count((uint64_t)count);
    return text_label("2^%d%+d", (int)exponent, (int)rest);
}

struct label digits_sizes(double least, double most)
{
    return most > least ? text_label("%s to %s", digits_size(least).text, digits_size(most).text)
                        : digits_size(least);
}
