/* A list of whole numbers, given one by one or as ranges. */
#ifndef HARNESS_EXPERIMENT_NUMBERS_H
#define HARNESS_EXPERIMENT_NUMBERS_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { PLAN_MAX_ROWS = 1000000 };

struct number_range {
    int64_t first, factor, step; /* each value is the last times `factor`, plus `step` */
    uint64_t count;
};

/* Starts zeroed. */
struct numbers {
    struct number_range *ranges;
    size_t range_count;
    uint64_t written; /* values in the ranges, repeats included */
    /* After numbers_expand: each value once, in the order written. */
    int64_t *values;
    size_t count;
};

void numbers_add_value(struct numbers *numbers, int64_t value);

/* Adds "N", "A..B", "A..B x4" or "A..B step 1000". Fails once there are too many to run. */
bool numbers_add(struct numbers *numbers, const char *item, int64_t least, int64_t most,
                 struct error *error);

/* Fails if a comma in a whole list could be a thousands separator in a number up to `most`. In a
 * shape, the number after an `x` is a dimension; elsewhere it is the factor of a range. */
bool numbers_check_commas(const char *text, int64_t most, bool is_shape, struct error *error);

/* Does nothing the second time. */
void numbers_expand(struct numbers *numbers);
void numbers_free(struct numbers *numbers);

#endif
