#include "compare/steps.h"

#include "base/alloc.h"
#include "stats/series.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_UNITS = 4 };

struct gathered {
    struct reading *readings;
    size_t count;
};

struct gathering {
    const struct saved_run *run;
    struct gathered *rows;
};

double sampling_deviations(double risk)
{
    double deviations = 0;
    for (int halving = 0; halving < 30; halving++)
        if (erfc((deviations + ldexp(8, -halving)) / M_SQRT2) > risk)
            deviations += ldexp(8, -halving);
    return deviations;
}

static int by_row_number(const void *number, const void *row)
{
    const double left = *(const double *)number, right = ((const struct row *)row)->row;
    return (left > right) - (left < right);
}

static void take_sample(void *sink, const void *record, size_t end)
{
    const struct gathering *gathering = sink;
    const struct saved_run *run = gathering->run;
    const struct sample *sample = record;
    if (!sample || !end || !run->row_count)
        return;
    const struct row *row =
        bsearch(&sample->row, run->rows, run->row_count, sizeof *row, by_row_number);
    if (!row || (*sample->timing && strcmp(sample->timing, row->timing) != 0))
        return;
    struct gathered *own = &gathering->rows[row - run->rows];
    own->readings = alloc_grow(own->readings, own->count, sizeof *own->readings);
    own->readings[own->count++] =
        (struct reading){fmax(sample->time_us, 1e-9), (unsigned)fmin(sample->round, 1e9),
                         (unsigned)fmin(fmax(sample->launch, 1), 1e9)};
}

/* One for each row. It has no units if the samples are missing, or are not those of the row. */
static struct series *read_series(struct saved_run *whole, bool *fine, struct error *error)
{
    struct gathering gathering = {whole, alloc_zeroed(whole->row_count, sizeof(struct gathered))};
    *fine = *fine && saved_read_samples(whole, take_sample, &gathering, error);
    struct series *all = alloc_zeroed(whole->row_count, sizeof *all);
    for (size_t i = 0; i < whole->row_count; i++) {
        const struct gathered own = gathering.rows[i];
        if (own.count)
            all[i] = series_build(own.readings, own.count, fmax(whole->rows[i].resolution_us, 0));
        if (!(fabs(all[i].median / whole->rows[i].median_us - 1) < 1e-4))
            series_free(&all[i]);
        free(own.readings);
    }
    free(gathering.rows);
    return all;
}

/* From the rows' own 95% intervals, as if their errors were normal. NaN if they have none. */
static struct interval from_rows(const struct row_pair *pair, double risk)
{
    const struct row *old = pair->rows[SIDE_OLD], *new = pair->rows[SIDE_NEW];
    const double scale = sampling_deviations(risk) / sampling_deviations(0.05);
    const double down =
        hypot(log(new->median_us / new->ci_low_us), log(old->ci_high_us / old->median_us));
    const double up =
        hypot(log(new->ci_high_us / new->median_us), log(old->median_us / old->ci_low_us));
    return (struct interval){pair->ratio / exp(scale * down), pair->ratio * exp(scale * up),
                             !row_has_flag(old, "few_rounds") && !row_has_flag(new, "few_rounds")};
}

static struct interval interval_of(const struct row_pair *pair, const struct series *old,
                                   const struct series *new, double risk)
{
    const bool sampled = old->round_count && new->round_count;
    struct interval interval =
        sampled ? stats_ratio_interval(new, old, 1 - risk) : from_rows(pair, risk);
    /* Ranks alone cannot be this sure of so few rounds. The extremes, twice as far out, can still
     * tell a large change. */
    if (!interval.confident) {
        interval.low *= interval.low / pair->ratio;
        interval.high *= interval.high / pair->ratio;
    }
    if (pair->rows[SIDE_OLD]->rounds < LEAST_UNITS || pair->rows[SIDE_NEW]->rounds < LEAST_UNITS ||
        isnan(interval.low) || isnan(interval.high))
        return (struct interval){0, INFINITY, false};
    return interval;
}

bool sampling_set_intervals(struct comparison *comparison, double risk, struct error *error)
{
    bool fine = true;
    struct series *series[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++)
        series[side] = read_series(&comparison->runs[side], &fine, error);
    const struct row *old = comparison->runs[SIDE_OLD].rows;
    const struct row *new = comparison->runs[SIDE_NEW].rows;
    for (size_t i = 0; fine && i < comparison->pair_count; i++) {
        struct row_pair *pair = &comparison->pairs[i];
        if (isnan(pair->ratio))
            continue;
        const struct series *before = &series[SIDE_OLD][pair->rows[SIDE_OLD] - old],
                            *after = &series[SIDE_NEW][pair->rows[SIDE_NEW] - new];
        pair->interval = interval_of(pair, before, after, risk);
        pair->few_launches = (double)before->round_count == pair->rows[SIDE_OLD]->rounds &&
                             (double)after->round_count == pair->rows[SIDE_NEW]->rounds;
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < comparison->runs[side].row_count; i++)
            series_free(&series[side][i]);
        free(series[side]);
    }
    return fine;
}
