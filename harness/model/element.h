/* The element types, and single values of them. */
#ifndef HARNESS_MODEL_ELEMENT_H
#define HARNESS_MODEL_ELEMENT_H

#include "base/text.h"

#include <harness/backend.h>
#include <stdbool.h>
#include <string.h>

enum element_kind { ELEMENT_FLOAT, ELEMENT_SIGNED, ELEMENT_UNSIGNED };

typedef void element_convert_fn(void *restrict to, const void *restrict from, size_t count);

struct element_type {
    const char *name;
    const char *alias; /* the C name that experiments may use instead, or "" */
    /* Convert an array to and from doubles, for a float type, or int64_t, for an integer type.
     * Storing rounds to nearest even, or wraps. */
    element_convert_fn *load, *store;
    unsigned bytes;
    enum element_kind kind;
    int precision_bits;       /* floats: the significand, hidden bit included */
    int max_exponent;         /* floats: finite values are below 2^max_exponent */
    harness_type accumulator; /* what sums are kept in, and what a harness_value holds */
    harness_type widened;     /* the wider `out_type` that a sum may have, or the type itself */
    uint32_t feature;         /* that a backend must name to be given this type, or 0 */
};

enum { ELEMENT_TYPE_COUNT = HARNESS_U8 + 1 };
extern const struct element_type element_types[ELEMENT_TYPE_COUNT]; /* by harness_type */

static inline bool element_is_float(harness_type type)
{
    return element_types[type].kind == ELEMENT_FLOAT;
}

/* With a constant size in each branch, so that no call is made. */
static inline void element_copy(void *to, const void *from, size_t bytes)
{
    if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 8)
        memcpy(to, from, 8);
    else if (bytes == 2)
        memcpy(to, from, 2);
    else
        memcpy(to, from, 1);
}

/* One element at a time. Bytes of a harness_value past its type's member are always zero. */
harness_value element_load(harness_type type, const void *array, uint64_t index);
void element_store(harness_type type, void *array, uint64_t index, harness_value value);

/* The conversions of `load` and `store`, for one value. An integer may go to a float type too. */
harness_value element_from_real(harness_type type, double real);
harness_value element_from_integer(harness_type type, int64_t integer);
double element_to_real(harness_type type, harness_value value);
int64_t element_to_integer(harness_type type, harness_value value);

/* What a fold starts from when no `init` is given. */
harness_value element_identity(harness_type type, harness_op op);

/* Few digits that still read back as the same value; or "nan", "inf", "-inf". */
struct label element_format(harness_type type, harness_value value);

#endif
