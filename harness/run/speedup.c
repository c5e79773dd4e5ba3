#include "run/speedup.h"

#include "run/rounds.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

/* Two processes on the host differ by up to this factor for as long as they last, mostly through
 * the pages that they were given. Measured with benchmarks/intervals.py. */
static const double HOST_PROCESS_SPREAD = 1.03;

/* A device's clock leaves out the launch, and the host's does not. */
static bool need_call_times(const struct row_state *a, const struct row_state *b)
{
    const enum timing timing = a->client.timing;
    return (timing == TIMING_KERNEL || timing == TIMING_BATCH) &&
           (a->device_clock != b->device_clock || a->synchronises || b->synchronises);
}

static const struct series *times_against(const struct row_state *row,
                                          const struct row_state *other)
{
    return need_call_times(row, other) ? &row_state_call_times(row)->series
                                       : &row->times[SAMPLE_OWN].series;
}

static bool is_swept(const struct row_state *row, const struct row_state *rows, size_t count)
{
    for (const struct row_state *other = rows; other < rows + count; other++)
        if (other != row && strcmp(other->variant->label, row->variant->label) == 0 &&
            other->variant->index == row->variant->index)
            return true;
    return false;
}

/* Two backends' defaults may be spelt alike by chance, so a row that is no part of a sweep is alike
 * only to rows of its own backend. */
static bool has_same_params(const struct variant *a, const struct variant *b, bool swept)
{
    return strcmp(a->params_text, b->params_text) == 0 &&
           (swept || strcmp(a->backend->name, b->backend->name) == 0);
}

static const struct row_state *faster(const struct row_state *best, const struct row_state *other)
{
    if (!other || !row_state_has_time(other))
        return best;
    return !best || times_against(other, best)->median < times_against(best, other)->median ? other
                                                                                            : best;
}

/* Of one baseline entry's rows: the fastest with the same parameters if it has any such, else the
 * fastest of all. */
static const struct row_state *pick_in_group(const struct row_state *row,
                                             const struct row_state *rows, size_t count,
                                             unsigned group)
{
    const struct row_state *fastest = NULL, *fastest_alike = NULL;
    const bool swept = is_swept(row, rows, count);
    bool has_alike = false;
    for (const struct row_state *other = rows; other < rows + count; other++) {
        if (other->variant->baseline_group != group)
            continue;
        fastest = faster(fastest, other);
        if (has_same_params(other->variant, row->variant, swept)) {
            has_alike = true;
            fastest_alike = faster(fastest_alike, other);
        }
    }
    return has_alike ? fastest_alike : fastest;
}

static unsigned launches_of(const struct row_state *row)
{
    return row->times[SAMPLE_OWN].readings[row->sample_count - 1].launch;
}

static struct interval interval_between(const struct row_state *baseline,
                                        const struct row_state *row)
{
    struct series theirs = *times_against(baseline, row), ours = *times_against(row, baseline);
    const bool on_host = !baseline->device_clock && !row->device_clock;
    /* The host's speed drifts, so rounds that one row ran after the other had stopped show nothing.
     */
    if (on_host && launches_of(row) == 1)
        theirs.round_count = ours.round_count = MIN(theirs.round_count, ours.round_count);
    struct interval interval = stats_ratio_interval(&theirs, &ours, RUN_CONFIDENCE);
    if (on_host && launches_of(row) < STATS_LEAST_ROUNDS &&
        client_worker(&baseline->client) != client_worker(&row->client)) {
        interval.low = fmin(interval.low, theirs.median / ours.median / HOST_PROCESS_SPREAD);
        interval.high = fmax(interval.high, theirs.median / ours.median * HOST_PROCESS_SPREAD);
    }
    return interval;
}

struct speedup speedup_of(const struct row_state *row, const struct row_state *rows, size_t count)
{
    const struct row_state *baseline = NULL;
    unsigned groups = 0;
    for (size_t i = 0; i < count; i++)
        if (rows[i].variant->baseline_group > groups)
            groups = rows[i].variant->baseline_group;
    for (unsigned group = 1; group <= groups; group++)
        baseline = faster(baseline, pick_in_group(row, rows, count, group));
    if (!baseline)
        return (struct speedup){0};

    struct speedup speedup = {baseline, 1, {1, 1, true}, need_call_times(row, baseline)};
    if (baseline != row) {
        speedup.ratio = times_against(baseline, row)->median / times_against(row, baseline)->median;
        speedup.interval = interval_between(baseline, row);
    }
    return speedup;
}
