/* A rerun has new processes, new pages and other neighbours. A row's own samples cannot show what
 * that does to it, but the other rows can. */
#include "compare/steps.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_ROWS = 8 };

/* One process can be this much luckier than the next, in all of its rows alike. */
static const double LUCK_OF_A_PROCESS = 1.15;

/* The rows of one backend on one device, in the plan's order. */
struct variant_pairs {
    struct row_pair **pairs;
    size_t count;
};

/* The standard deviation of the log ratios, from the steps between neighbours. A real change moves
 * many neighbours alike, and so adds few steps. */
static double scatter_of(const struct variant_pairs *group)
{
    static const double MEDIAN_STEP = 0.954; /* between two draws of a standard normal variable */
    if (group->count < LEAST_ROWS)
        return 0;
    double *steps = alloc_zeroed(group->count, sizeof *steps);
    for (size_t i = 1; i < group->count; i++)
        steps[i - 1] = fabs(log(group->pairs[i]->ratio / group->pairs[i - 1]->ratio));
    const double scatter = stats_median(steps, group->count - 1) / MEDIAN_STEP;
    free(steps);
    return scatter;
}

/* A device's ceilings are measured in each run, as a control. Returns the range of its own new time
 * over its old, which holds 1. */
static struct interval machine_change(const struct comparison *comparison, const char *device)
{
    static const char *const keys[] = {"read_gb_per_s", "copy_gb_per_s"};
    struct interval change = {1, 1, true};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        double rates[SIDE_COUNT];
        for (enum side side = 0; side < SIDE_COUNT; side++)
            rates[side] =
                strtod(saved_fact(&comparison->runs[side], "device.%s.%s", device, keys[i]), NULL);
        const double ratio = rates[SIDE_OLD] / rates[SIDE_NEW];
        if (ratio > 0 && isfinite(ratio)) {
            change.low = fmin(change.low, ratio);
            change.high = fmax(change.high, ratio);
        }
    }
    return change;
}

/* True if the plugin's file, and all that it says of itself and its device, are as they were. */
static bool is_same_build(const struct comparison *comparison, const char *backend)
{
    const struct saved_run *old = &comparison->runs[SIDE_OLD], *new = &comparison->runs[SIDE_NEW];
    char *prefix = alloc_format("backend.%s.", backend);
    const size_t length = strlen(prefix);
    bool same = *saved_fact(new, "%shash", prefix);
    for (size_t i = 0; i < new->fact_count; i++)
        if (strncmp(new->facts[i].key, prefix, length) == 0 &&
            strcmp(new->facts[i].key + length, "path") != 0)
            same &= saved_has_fact(old, new->facts[i]);
    free(prefix);
    return same;
}

static void widen(const struct comparison *comparison, const struct variant_pairs *group,
                  double risk)
{
    const double margin = exp(sampling_deviations(risk) * scatter_of(group));
    const struct row *example = group->pairs[0]->rows[SIDE_NEW];
    const struct interval machine = machine_change(comparison, example->device);
    const bool same_build = is_same_build(comparison, example->backend);
    for (size_t i = 0; i < group->count; i++) {
        struct row_pair *pair = group->pairs[i];
        pair->interval.low = fmin(pair->interval.low, pair->ratio / margin) / machine.high;
        pair->interval.high = fmax(pair->interval.high, pair->ratio * margin) / machine.low;
        if (same_build && pair->few_launches && fabs(log(pair->ratio)) < log(LUCK_OF_A_PROCESS)) {
            pair->interval.low = fmin(pair->interval.low, 1);
            pair->interval.high = fmax(pair->interval.high, 1);
        }
    }
}

void drift_widen_intervals(struct comparison *comparison, double risk)
{
    struct dictionary names = {0};
    struct variant_pairs *groups = alloc_zeroed(comparison->pair_count, sizeof *groups);
    for (size_t i = 0; i < comparison->pair_count; i++) {
        const struct row *row = comparison->pairs[i].rows[SIDE_NEW];
        if (isnan(comparison->pairs[i].ratio))
            continue;
        struct variant_pairs *group = &groups[dictionary_take(
            &names, alloc_format("%s\n%s\n%s", row->device, row->backend, row->variant))];
        group->pairs = alloc_grow(group->pairs, group->count, sizeof(struct row_pair *));
        group->pairs[group->count++] = &comparison->pairs[i];
    }
    for (struct variant_pairs *group = groups; group < groups + names.count; group++) {
        widen(comparison, group, risk);
        free(group->pairs);
    }
    free(groups);
    dictionary_free(&names);
}
