#include "run/speedup.h"

#include "run/rounds.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

/* Two processes on the host differ by up to this factor for as long as they last, mostly through
 * the pages that they were given. Measured with benchmarks/intervals.py. */
static const double HOST_PROCESS_SPREAD = 1.03;

/* A device's clock leaves out the launch, and the host's does not. */
static bool need_call_times(const struct entrant *a, const struct entrant *b)
{
    const enum timing timing = a->client.timing;
    return (timing == TIMING_KERNEL || timing == TIMING_BATCH) &&
           (a->device_clock != b->device_clock || a->synchronises || b->synchronises);
}

static const struct series *times_against(const struct entrant *entrant,
                                          const struct entrant *other)
{
    return need_call_times(entrant, other) ? &entrant_call_track(entrant)->series
                                           : &entrant->tracks[STREAM_OWN].series;
}

static bool is_swept(const struct entrant *entrant, const struct entrant *entrants, size_t count)
{
    for (const struct entrant *other = entrants; other < entrants + count; other++)
        if (other != entrant && strcmp(other->entry->label, entrant->entry->label) == 0 &&
            other->entry->index == entrant->entry->index)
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

static const struct entrant *faster(const struct entrant *best, const struct entrant *other)
{
    if (!other || !entrant_is_sound(other))
        return best;
    return !best || times_against(other, best)->median < times_against(best, other)->median ? other
                                                                                            : best;
}

/* Of one baseline entry's rows: the fastest with the same parameters if it has any such, else the
 * fastest of all. */
static const struct entrant *pick_in_group(const struct entrant *entrant,
                                           const struct entrant *entrants, size_t count,
                                           unsigned group)
{
    const struct entrant *fastest = NULL, *fastest_alike = NULL;
    const bool swept = is_swept(entrant, entrants, count);
    bool has_alike = false;
    for (const struct entrant *other = entrants; other < entrants + count; other++) {
        if (other->entry->baseline_group != group)
            continue;
        fastest = faster(fastest, other);
        if (has_same_params(other->entry, entrant->entry, swept)) {
            has_alike = true;
            fastest_alike = faster(fastest_alike, other);
        }
    }
    return has_alike ? fastest_alike : fastest;
}

static unsigned launches_of(const struct entrant *entrant)
{
    return entrant->tracks[STREAM_OWN].readings[entrant->sample_count - 1].launch;
}

static struct interval interval_between(const struct entrant *baseline,
                                        const struct entrant *entrant)
{
    struct series theirs = *times_against(baseline, entrant),
                  ours = *times_against(entrant, baseline);
    const bool on_host = !baseline->device_clock && !entrant->device_clock;
    /* The host's speed drifts, so rounds that one row ran after the other had stopped show nothing.
     */
    if (on_host && launches_of(entrant) == 1)
        theirs.round_count = ours.round_count = MIN(theirs.round_count, ours.round_count);
    struct interval interval = stats_ratio_interval(&theirs, &ours, RUN_CONFIDENCE);
    if (on_host && launches_of(entrant) < STATS_LEAST_ROUNDS &&
        baseline->client.worker != entrant->client.worker) {
        interval.low = fmin(interval.low, theirs.median / ours.median / HOST_PROCESS_SPREAD);
        interval.high = fmax(interval.high, theirs.median / ours.median * HOST_PROCESS_SPREAD);
    }
    return interval;
}

struct speedup speedup_of(const struct entrant *entrant, const struct entrant *entrants,
                          size_t count)
{
    const struct entrant *baseline = NULL;
    unsigned groups = 0;
    for (size_t i = 0; i < count; i++)
        if (entrants[i].entry->baseline_group > groups)
            groups = entrants[i].entry->baseline_group;
    for (unsigned group = 1; group <= groups; group++)
        baseline = faster(baseline, pick_in_group(entrant, entrants, count, group));
    if (!baseline)
        return (struct speedup){0};

    struct speedup speedup = {baseline, 1, {1, 1, true}, need_call_times(entrant, baseline)};
    if (baseline != entrant) {
        speedup.ratio =
            times_against(baseline, entrant)->median / times_against(entrant, baseline)->median;
        speedup.interval = interval_between(baseline, entrant);
    }
    return speedup;
}
