/* What the two kinds of comparison share. */
#ifndef HARNESS_COMPARE_STEPS_H
#define HARNESS_COMPARE_STEPS_H

#include "compare/compare.h"

/* Makes the pairs of two runs: in the new run's order, and then what is left of the old. */
void match_rows(struct comparison *comparison);

/* Factors of 1 or more, by which something other than the build may have moved a ratio. */
struct allowance {
    double slower, faster; /* the interval must clear the threshold by this, to be called so */
    double hidden;         /* and must stay under it by this, to be called not slower */
};

/* Sets the pair's change, from its statuses and its interval, and counts it. */
void compare_judge(struct comparison *comparison, struct row_pair *pair,
                   struct allowance allowance);

static inline bool pair_is_timed(const struct row_pair *pair)
{
    const struct row *old = pair->rows[SIDE_OLD], *new = pair->rows[SIDE_NEW];
    return old && new &&row_is_timed(old) && row_is_timed(new);
}

#endif
