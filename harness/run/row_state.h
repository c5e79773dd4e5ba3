/* A row while its case runs. */
#ifndef HARNESS_RUN_ROW_STATE_H
#define HARNESS_RUN_ROW_STATE_H

#include "experiment/plan.h"
#include "stats/series.h"
#include "validate/validate.h"

/* The row's samples of one kind. */
struct row_times {
    struct reading *readings;
    unsigned calls_per_sample;
    double resolution_us;
    struct series series; /* once all samples are in */
};

struct row_state {
    const struct variant *variant;
    size_t number; /* the `row` column */
    struct client client;
    const struct opened *opened; /* NULL if its backend did not open */
    bool sequential;             /* timed apart from some of the case's other rows */

    bool verified;
    struct judged_call first_call; /* on its own input, before timing */
    bool repeatable;
    char *output_file;

    struct row_times times[SAMPLE_KIND_COUNT];
    unsigned kind_count; /* 1 if its own times are `call` times */
    bool *throttled;     /* one for each sample */
    size_t sample_count;
    unsigned rounds;
    bool device_clock, synchronises;
    bool stopped_early; /* because its rounds agreed */

    /* What decides its next round. */
    double spent_s;             /* counted against `max_time` */
    double whole_outputs_s;     /* the estimated time spent on judging whole timed outputs */
    unsigned warmed_launch;     /* of its worker */
    unsigned rounds_per_launch; /* settled by the first launch */
    unsigned next_look;         /* the round after which its precision is next worked out */
};

static inline bool row_state_has_time(const struct row_state *row)
{
    return status_has_time(row->client.outcome.status);
}

static inline const struct row_times *row_state_call_times(const struct row_state *row)
{
    return &row->times[row->kind_count - 1];
}

#endif
