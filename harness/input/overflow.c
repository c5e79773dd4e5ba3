#include "input/overflow.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

bool overflow_is_possible(const struct job *job)
{
    return job->op == HARNESS_AFFINE && element_is_float(job->type);
}

void overflow_add(struct overflow_search *search, harness_type type, const void *pairs,
                  size_t count)
{
    const double largest = type == HARNESS_F32 ? FLT_MAX : DBL_MAX;
    struct overflow_search now = *search;
    for (size_t i = 0; i < count && !now.overflowed; i++, now.seen++) {
        const double a =
            type == HARNESS_F32 ? ((const float *)pairs)[2 * i] : ((const double *)pairs)[2 * i];
        /* A run whose product is at most 1, or NaN, adds nothing to any run that follows it. */
        const bool extends = now.product > 1;
        now.start = extends ? now.start : now.seen;
        now.product = (extends ? now.product : 1) * fabs(a);
        now.overflowed = now.product > largest;
    }
    *search = now;
}

bool overflow_check(const struct overflow_search *search, const struct job *job,
                    struct error *error)
{
    if (!overflow_is_possible(job) || !search->overflowed || search->seen > job->n)
        return true;
    return error_set(error,
                     "the product of consecutive `a` overflows %s, from pair %" PRIu64
                     " to pair %" PRIu64 ", which leaves the result of affine unspecified",
                     element_types[job->type].name, search->start + 1, search->seen);
}
