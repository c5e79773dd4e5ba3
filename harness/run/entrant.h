/* A row in the making. */
#ifndef HARNESS_RUN_ENTRANT_H
#define HARNESS_RUN_ENTRANT_H

#include "experiment/plan.h"
#include "stats/series.h"
#include "validate/validate.h"

struct track {
    struct reading *readings;
    unsigned calls_per_sample;
    double resolution_us;
    struct series series; /* once all samples are in */
};

struct entrant {
    const struct variant *entry;
    size_t row;
    struct client client;
    const struct opened *opened; /* NULL if its backend did not open */
    bool sequential;             /* timed apart from some of the case's other rows */

    bool verified;
    struct finding finding; /* on its own input, before timing */
    bool repeatable;
    char *output_file;

    struct track tracks[STREAM_COUNT];
    unsigned track_count; /* 1 if its own times are `call` times */
    bool *throttled;      /* one for each sample */
    size_t sample_count;
    unsigned rounds;
    bool device_clock, synchronises;
};

static inline bool entrant_is_sound(const struct entrant *entrant)
{
    return status_has_time(entrant->client.outcome.status);
}

/* Where the `call` times are. */
static inline const struct track *entrant_call_track(const struct entrant *entrant)
{
    return &entrant->tracks[entrant->track_count - 1];
}

#endif
