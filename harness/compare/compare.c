#include "compare/steps.h"

#include <math.h>
#include <stdlib.h>

/* The chance that any of a comparison's intervals misses. */
static const double RISK_OF_ALL = 0.05;

static enum change judge(const struct row_pair *pair, double threshold)
{
    const struct row *old = pair->rows[SIDE_OLD], *new = pair->rows[SIDE_NEW];
    if (!old || !new)
        return CHANGE_UNMATCHED;
    if ((old->status == STATUS_OK && new->status != STATUS_OK) ||
        (status_has_time(old->status) && !status_has_time(new->status)))
        return CHANGE_BROKEN;
    if (isnan(pair->ratio))
        return !status_has_time(old->status) && status_has_time(new->status) ? CHANGE_FIXED
                                                                             : CHANGE_NO_TIME;
    const double most = 1 + threshold, least = 1 / most;
    if (pair->interval.low > most)
        return CHANGE_SLOWER;
    if (pair->interval.high < least)
        return CHANGE_FASTER;
    return pair->interval.low >= least && pair->interval.high <= most ? CHANGE_NONE
                                                                      : CHANGE_UNDECIDED;
}

static size_t count_ratios(const struct comparison *comparison)
{
    size_t count = 0;
    for (size_t i = 0; i < comparison->pair_count; i++)
        count += !isnan(comparison->pairs[i].ratio);
    return count;
}

bool compare_has_times(const struct comparison *comparison)
{
    return count_ratios(comparison) > 0;
}

bool compare_load(struct comparison *comparison, const char *old_path, const char *new_path,
                  double threshold, struct error *error)
{
    *comparison = (struct comparison){.threshold = threshold};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (!saved_load(&comparison->runs[side], side == SIDE_OLD ? old_path : new_path, error) ||
            !saved_sort_rows(&comparison->runs[side], error))
            return false;
    match_rows(comparison);
    const double risk = RISK_OF_ALL / fmax((double)count_ratios(comparison), 1);
    if (!sampling_set_intervals(comparison, risk, error))
        return false;
    drift_widen_intervals(comparison, risk);
    for (size_t i = 0; i < comparison->pair_count; i++) {
        struct row_pair *pair = &comparison->pairs[i];
        pair->change = judge(pair, threshold);
        comparison->counts[pair->change]++;
    }
    return true;
}

void compare_free(struct comparison *comparison)
{
    free(comparison->pairs);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        saved_free(&comparison->runs[side]);
}
