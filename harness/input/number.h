/* Decimal text to one element, rounded once. */
#ifndef HARNESS_INPUT_NUMBER_H
#define HARNESS_INPUT_NUMBER_H

#include "base/error.h"
#include "base/span.h"
#include "model/element.h"

#define UNICODE_MINUS "\u2212"

static inline struct span without_sign(struct span text)
{
    if (!span_take(&text, "-") && !span_take(&text, "+"))
        span_take(&text, UNICODE_MINUS);
    return text;
}

/* True if number_parse would not call it malformed. */
bool number_is_valid(struct span text);

enum number_status { NUMBER_OK, NUMBER_MALFORMED, NUMBER_FRACTION, NUMBER_TOO_LARGE };

/* Reads all of `text` into one element of `type`: "12", "-.5", "1e-3", "1.0D+03", "inf", "nan".
 * Floats round to nearest even. Integer types take whatever is exactly a whole number. */
enum number_status number_parse(harness_type type, struct span text, void *element);

/* Says why number_parse gave `status`. Returns false. */
bool number_fail(enum number_status status, harness_type type, struct span text,
                 struct error *error);

#endif
