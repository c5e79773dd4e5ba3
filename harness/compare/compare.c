#include "compare/steps.h"

#include <stdlib.h>

/* With more than this share of the rows undecided, a comparison cannot pass. */
static const double MOST_UNDECIDED = 0.1;

static enum change change_of(const struct row_pair *pair, double most, struct allowance allowance)
{
    const struct row *old = pair->rows[SIDE_OLD], *new = pair->rows[SIDE_NEW];
    if (!old || !new)
        return CHANGE_UNMATCHED;
    if ((old->status == STATUS_OK && new->status != STATUS_OK) ||
        (status_has_time(old->status) && !status_has_time(new->status)) ||
        (!status_is_failure(old->status) && status_is_failure(new->status)))
        return CHANGE_BROKEN;
    if (!pair_is_timed(pair))
        return !status_has_time(old->status) && status_has_time(new->status) ? CHANGE_FIXED
                                                                             : CHANGE_NO_TIME;
    const struct interval interval = pair->interval;
    if (interval.low > most * allowance.slower)
        return CHANGE_SLOWER;
    if (interval.high * most * allowance.faster < 1)
        return CHANGE_FASTER;
    if (!interval.confident || !(interval.high * allowance.hidden <= most))
        return CHANGE_UNDECIDED;
    return interval.low * most >= 1 ? CHANGE_NONE : CHANGE_NOT_SLOWER;
}

void compare_judge(struct comparison *comparison, struct row_pair *pair, struct allowance allowance)
{
    pair->change = change_of(pair, 1 + comparison->threshold, allowance);
    comparison->counts[pair->change]++;
}

enum compare_outcome compare_outcome(const struct comparison *comparison)
{
    const size_t *counts = comparison->counts;
    if (counts[CHANGE_SLOWER] || counts[CHANGE_BROKEN])
        return COMPARE_REGRESSION;
    size_t timed = 0;
    bool looks_slower = false;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct row_pair *pair = &comparison->pairs[i];
        timed += pair_is_timed(pair);
        looks_slower |=
            pair->change == CHANGE_UNDECIDED && !(pair->ratio <= 1 + comparison->threshold);
    }
    if (!timed)
        return COMPARE_NOTHING;
    return looks_slower || counts[CHANGE_UNMATCHED] ||
                   (double)counts[CHANGE_UNDECIDED] > MOST_UNDECIDED * (double)timed
               ? COMPARE_UNDECIDED
               : COMPARE_PASSED;
}

void compare_free(struct comparison *comparison)
{
    free(comparison->pairs);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        saved_free(&comparison->runs[side]);
}
