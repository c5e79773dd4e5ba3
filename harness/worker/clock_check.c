/* Other programs can delay the host at any moment, and make an honest backend look false. So each
 * test is tried many times, and one pass is enough. */
#include "worker/clock_check.h"

#include "worker/stopwatch.h"

#include <unistd.h>

enum { LEAST_TRIES = 5, MOST_TRIES = 50 };
static const double LONGEST_TEST_S = 2;
static const double BATCH_US = 2000;
static const double TOLERANCE = 0.15;
/* What starting and stopping a timer and waiting for a device may cost the host. */
static const double USUAL_LATENCY_US = 40, MOST_LATENCY_US = 500;
static const double MOST_LAUNCH_US = 200; /* of one call that has not waited for the device */

static double now_us(void)
{
    return 1e-3 * (double)clock_now_ns();
}

static bool may_try_again(unsigned tries, int64_t start_ns)
{
    if (tries)
        usleep(100); /* starts the next try on a fresh time slice */
    return tries < LEAST_TRIES ||
           (tries < MOST_TRIES && clock_seconds_since(start_ns) < LONGEST_TEST_S);
}

/* A device that computes in `download` takes longer over the first one after a call. Gives the
 * time of a call too. */
static bool check_download(struct stage *stage, double *call_us)
{
    struct plugin *plugin = stage->memory.plugin;
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    const uint64_t bytes = out->info.count ? element_types[out->info.type].bytes : 0;
    const int64_t start_ns = clock_now_ns();
    double extra_us = 0;
    for (unsigned tries = 0; may_try_again(tries, start_ns); tries++) {
        harness_value element;
        double marks_us[4] = {now_us()};
        for (int step = 1; step < 4; step++) {
            if (!(step == 1 ? stage_run(stage, 1) && plugin_sync(plugin)
                            : plugin_download(plugin, &element, out->address, bytes)))
                return false;
            marks_us[step] = now_us();
        }
        *call_us = fmax(marks_us[1] - marks_us[0], 0.01);
        const double first_us = marks_us[2] - marks_us[1], second_us = marks_us[3] - marks_us[2];
        extra_us = first_us - second_us;
        if (!plugin_has_own_memory(plugin) || extra_us <= second_us + *call_us / 2 + 0.3)
            return true;
    }
    return outcome_set(
        plugin->outcome, STATUS_ERROR,
        "work ran outside the clock: after a call and `sync`, which took %.3g us, "
        "`download` took %.3g us longer than usual; `sync` must finish all of the work",
        *call_us, extra_us);
}

/* Some calls between the two ends of the device's timer, as both clocks saw them. */
struct batch {
    unsigned calls;
    double reported_us;
    double queueing_us; /* on the host, until `timer_stop` was called */
    double waiting_us;  /* from then until `sync` had returned */
};

static bool time_batch(struct stage *stage, unsigned calls, double pause_us, struct batch *batch)
{
    struct plugin *plugin = stage->memory.plugin;
    struct stopwatch watch = {plugin, true, 0};
    *batch = (struct batch){.calls = calls};
    const double start_us = now_us();
    if (!stopwatch_start(&watch))
        return false;
    const bool queued = stage_run(stage, calls);
    if (pause_us > 0)
        usleep((useconds_t)pause_us);
    const double queued_us = now_us();
    if (!stopwatch_stop(&watch, queued, &batch->reported_us) || !plugin_sync(plugin))
        return false;
    batch->queueing_us = queued_us - start_us;
    batch->waiting_us = now_us() - queued_us;
    return true;
}

static double total_us(const struct batch *batch)
{
    return batch->queueing_us + batch->waiting_us;
}

/* The least time that the device can have worked. If it had finished before the host came to wait
 * for it, then it worked during the calls. */
static double worked_us(const struct batch *batch)
{
    if (batch->waiting_us >= batch->reported_us / 2)
        return batch->waiting_us;
    return batch->waiting_us + fmax(0, batch->queueing_us - batch->calls * MOST_LAUNCH_US);
}

static bool check_batch(struct stage *stage, double call_us)
{
    struct plugin *plugin = stage->memory.plugin;
    const unsigned calls = (unsigned)fmin(MOST_TIMED_CALLS, ceil(BATCH_US / call_us));
    const double step_us = plugin->context.device.timer_resolution_us;
    const int64_t start_ns = clock_now_ns();
    double latency_us = 0;
    struct batch batch, one;
    for (unsigned tries = 0; may_try_again(tries, start_ns); tries++) {
        if (tries) { /* a driver that sleeps while it waits is slow to return from one call too */
            if (!time_batch(stage, 1, 0, &one))
                return false;
            latency_us = fmin(tries == 1 ? MOST_LATENCY_US : latency_us,
                              fmax(0, worked_us(&one) - one.reported_us));
        }
        if (!time_batch(stage, calls, 0, &batch))
            return false;
        const double slack_us = USUAL_LATENCY_US + latency_us + step_us;
        if (batch.reported_us >= (1 - TOLERANCE) * worked_us(&batch) - slack_us &&
            batch.reported_us <= (1 + TOLERANCE) * total_us(&batch) + step_us)
            return true;
    }
    return outcome_set(plugin->outcome, STATUS_ERROR,
                       "the device's timer gave %.4g us for calls that took %.4g us by the host's "
                       "clock: `timer_stop` must give microseconds, and count the work on every "
                       "queue or stream",
                       batch.reported_us, total_us(&batch));
}

/* Calls too short for check_batch leave a false scale unseen. But a timer that runs while the host
 * pauses must count all of the pause, not the same part of a short one and of a long one. */
static bool check_scale(struct stage *stage)
{
    const int64_t start_ns = clock_now_ns();
    double share = 0;
    for (unsigned tries = 0; tries < LEAST_TRIES && may_try_again(tries, start_ns); tries++) {
        struct batch shorter, longer;
        if (!time_batch(stage, 1, 500, &shorter) ||
            !time_batch(stage, 1, 3 * total_us(&shorter), &longer))
            return false;
        share = longer.reported_us / total_us(&longer);
        if (share > 1 - TOLERANCE ||
            fabs(shorter.reported_us / total_us(&shorter) / share - 1) > TOLERANCE)
            return true;
    }
    return outcome_set(stage->memory.plugin->outcome, STATUS_ERROR,
                       "the device's timer counts %.2g us for each microsecond of the host's "
                       "clock: `timer_stop` must give microseconds",
                       share);
}

bool clock_check(struct stage *stage)
{
    static uint64_t scale_checked; /* a bit for each variant */
    const uint64_t variant = (uint64_t)1 << stage->spec.variant;
    if (plugin_is_plain_function(stage->memory.plugin))
        return true;
    double call_us = 0;
    if (!check_download(stage, &call_us))
        return false;
    if (!stage_uses_device_clock(stage, stage_timing(stage)))
        return true;
    if (!check_batch(stage, call_us))
        return false;
    if (scale_checked & variant || call_us > BATCH_US)
        return true;
    scale_checked |= variant;
    return check_scale(stage);
}
