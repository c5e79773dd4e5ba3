/* Two separate runs. A row's own interval cannot show what else changed between them, so that is
 * estimated from the other rows: the drift of the machine from the control, and the noise of a
 * rerun from how much neighbouring rows disagree. docs/compare.md states the method. */
#include "compare/steps.h"

#include "base/alloc.h"
#include "report/metric.h"
#include "report/speedup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With fewer rows, the noise cannot be estimated, and is taken to be the most. */
enum { LEAST_ROWS = 8 };

/* In reruns of whole experiments, no row moved by more than 2.7 times the 90th percentile of
 * the steps between neighbours. */
static const double STEPS_OF_NOISE = 4;

/* The most that noise is blamed for: in a whole variant, and in one row. */
static const struct noise_limit {
    double variant, row;
} HOST_LIMIT = {1.25, 2.5}, DEVICE_LIMIT = {1.05, 1.1};

/* The most that drift is blamed for, and the least change that counts in a control or with too few
 * rounds. */
static const double LARGE_CHANGE = 2;

/* The timed pairs of one variant on one device and clock, in the plan's order. */
struct variant_pairs {
    struct row_pair **pairs;
    size_t count;
    const struct row *example;
    double median; /* of the logarithms of their ratios */
    bool is_same_build;
};

static void set_ratio(struct row_pair *pair)
{
    const struct row *old = pair->rows[SIDE_OLD], *new = pair->rows[SIDE_NEW];
    const struct estimate own =
        estimate_divide(metric_of(METRIC_TIME, new), metric_of(METRIC_TIME, old));
    const bool confident = own.low > 0 && own.high > 0 && !row_has_flag(old, "few_rounds") &&
                           !row_has_flag(new, "few_rounds");
    pair->ratio = speedup_needs_calls(old, new) ? new->call_us / old->call_us
                                                : new->median_us / old->median_us;
    pair->interval = (struct interval){pair->ratio * fmin(own.low / own.value, 1),
                                       pair->ratio * fmax(own.high / own.value, 1), confident};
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

static double median_log_ratio(const struct variant_pairs *variant)
{
    double *logs = alloc_zeroed(variant->count, sizeof *logs);
    for (size_t i = 0; i < variant->count; i++)
        logs[i] = log(variant->pairs[i]->ratio);
    const double median = stats_median(logs, variant->count);
    free(logs);
    return median;
}

/* As a logarithm. A real change moves many neighbours alike, and so adds few large steps. */
static double noise_of(const struct variant_pairs *variant)
{
    if (variant->count < LEAST_ROWS)
        return INFINITY;
    double *steps = alloc_zeroed(variant->count, sizeof *steps);
    for (size_t i = 1; i < variant->count; i++)
        steps[i - 1] = fabs(log(variant->pairs[i]->ratio / variant->pairs[i - 1]->ratio));
    const double step = stats_quantile(steps, variant->count - 1, 0.9);
    free(steps);
    return STEPS_OF_NOISE * step;
}

/* As a logarithm: how the other backends on its device changed, of those whose build did not. */
static double drift_of(const struct variant_pairs *variant, const struct variant_pairs *all,
                       size_t count)
{
    double *medians = alloc_zeroed(count, sizeof *medians);
    size_t controls = 0;
    const struct row *own = variant->example;
    for (const struct variant_pairs *other = all; other < all + count; other++)
        if (other->is_same_build && strcmp(other->example->backend, own->backend) != 0 &&
            !strcmp(other->example->device, own->device) &&
            !strcmp(other->example->clock, own->clock))
            medians[controls++] = other->median;
    const double drift = controls ? stats_median(medians, controls) : 0;
    free(medians);
    return fmax(-log(LARGE_CHANGE), fmin(drift, log(LARGE_CHANGE)));
}

/* Towards slower if `sign` is 1, and faster if it is -1. The limit for a whole variant applies if
 * its median row clears that too. */
static double allowance_of(const struct comparison *comparison, const struct variant_pairs *variant,
                           double noise, double drift, double sign)
{
    const struct noise_limit *limit =
        strcmp(variant->example->clock, "device") == 0 ? &DEVICE_LIMIT : &HOST_LIMIT;
    const double with_drift = fmax(sign * drift, 0);
    const double of_variant = hypot(with_drift, fmin(noise, log(limit->variant)));
    const bool all_moved = sign * variant->median > log(1 + comparison->threshold) + of_variant;
    return exp(all_moved ? of_variant : hypot(with_drift, fmin(noise, log(limit->row))));
}

static void judge_variant(struct comparison *comparison, const struct variant_pairs *variant,
                          double drift, bool is_control)
{
    const double noise = noise_of(variant);
    const struct allowance usual = {allowance_of(comparison, variant, noise, drift, 1),
                                    allowance_of(comparison, variant, noise, drift, -1),
                                    exp(fmax(-drift, 0))};
    const struct allowance large_only = {fmax(usual.slower, LARGE_CHANGE),
                                         fmax(usual.faster, LARGE_CHANGE), usual.hidden};
    for (size_t i = 0; i < variant->count; i++)
        compare_judge(comparison, variant->pairs[i],
                      variant->pairs[i]->interval.confident && !is_control ? usual : large_only);
}

static void judge_pairs(struct comparison *comparison)
{
    struct dictionary names = {0};
    struct variant_pairs *all = NULL;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        struct row_pair *pair = &comparison->pairs[i];
        if (!pair_is_timed(pair)) {
            pair->ratio = NAN;
            compare_judge(comparison, pair, (struct allowance){1, 1, 1});
            continue;
        }
        set_ratio(pair);
        const struct row *row = pair->rows[SIDE_NEW];
        const size_t known = names.count;
        const size_t number =
            dictionary_take(&names, alloc_format("%s\n%s\n%s\n%s", row->device, row->clock,
                                                 row->backend, row->variant));
        if (number == known || !all) {
            all = alloc_grow(all, known, sizeof *all);
            all[known].example = row;
            all[known].is_same_build = is_same_build(comparison, row->backend);
        }
        struct variant_pairs *variant = &all[number];
        variant->pairs = alloc_grow(variant->pairs, variant->count, sizeof(struct row_pair *));
        variant->pairs[variant->count++] = pair;
    }
    bool any_changed = false;
    for (size_t i = 0; all && i < names.count; i++) {
        all[i].median = median_log_ratio(&all[i]);
        any_changed |= !all[i].is_same_build;
    }
    for (size_t i = 0, most = 0; all && i < names.count; i++) {
        const double drift = drift_of(&all[i], all, names.count);
        judge_variant(comparison, &all[i], drift, any_changed && all[i].is_same_build);
        if (drift != 0 && all[i].count > most) {
            most = all[i].count;
            comparison->control_ratio = exp(drift);
        }
        free(all[i].pairs);
    }
    free(all);
    dictionary_free(&names);
}

bool compare_separate(struct comparison *comparison, const char *old_path, const char *new_path,
                      double threshold, struct error *error)
{
    *comparison = (struct comparison){.threshold = threshold, .control_ratio = 1};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (!saved_load(&comparison->runs[side], side == SIDE_OLD ? old_path : new_path, error) ||
            !saved_sort_rows(&comparison->runs[side], error))
            return false;
    match_rows(comparison);
    judge_pairs(comparison);
    return true;
}
