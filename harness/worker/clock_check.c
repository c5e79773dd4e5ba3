/* Other programs can delay the host at any moment, and make an honest backend look false. So each
 * test is tried many times before it fails a row. */
#include "worker/clock_check.h"

#include "worker/stopwatch.h"

#include <sys/param.h>
#include <unistd.h>

enum { LEAST_TRIES = 8, MOST_TRIES = 50, PASSES_IN_A_ROW = 3, LEAST_BATCH_CALLS = 4 };
static const double LONGEST_TEST_S = 2, LONGEST_PASSES_S = 0.02;
static const double BATCH_US = 2000;
static const double TOLERANCE = 0.15;
/* What starting and stopping a timer and waiting for a device may cost the host. */
static const double USUAL_LATENCY_US = 40;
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

enum step { CALL_AND_SYNC, SYNC_DEVICE, SYNC_DEVICE_AGAIN, DOWNLOAD, DOWNLOAD_AGAIN, STEP_COUNT };

/* What the steps after a call show. Work that `sync` did not finish makes the next wait for the
 * whole device, or the next `download`, take longer than the one after it. */
struct leftovers {
    double call_us;
    bool on_other_queue, in_download;
};

/* For a control, an empty `read` takes the place of the call. */
static bool find_leftovers(struct stage *stage, bool is_control, struct leftovers *found)
{
    struct plugin *plugin = stage->memory.plugin;
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    const uint64_t bytes = out->info.count ? element_types[out->info.type].bytes : 0;
    double us[STEP_COUNT];
    for (enum step step = 0; step < STEP_COUNT; step++) {
        harness_value element;
        const double start_us = now_us();
        bool done;
        if (step == CALL_AND_SYNC)
            done = (is_control
                        ? plugin_ok(plugin, plugin->table.read(&plugin->context, out->address, 0))
                        : stage_run(stage, 1)) &&
                   plugin_sync(plugin);
        else
            done = step < DOWNLOAD ? plugin_sync_device(plugin)
                                   : plugin_download(plugin, &element, out->address, bytes);
        if (!done)
            return false;
        us[step] = fmax(now_us() - start_us, 0.01);
    }
    found->call_us = fmin(found->call_us, us[CALL_AND_SYNC]);
    found->on_other_queue = us[SYNC_DEVICE] > 2 * us[SYNC_DEVICE_AGAIN] + found->call_us / 50 + 2;
    found->in_download = plugin_has_own_memory(plugin) &&
                         us[DOWNLOAD] > 2 * us[DOWNLOAD_AGAIN] + found->call_us / 2 + 0.3;
    return true;
}

/* A delay can also hide leftover work, so it takes several passes in a row. And a device that other
 * programs share can show the same signs for any call, so a control must not. Gives the fastest
 * call too. */
static bool check_sync(struct stage *stage, double *call_us)
{
    struct plugin *plugin = stage->memory.plugin;
    const int64_t start_ns = clock_now_ns();
    struct leftovers task = {.call_us = INFINITY}, control = task;
    unsigned tries = 0, passes = 0, on_other_queue = 0, failed_controls = 0;
    while (passes || may_try_again(tries, start_ns)) {
        if (!find_leftovers(stage, false, &task))
            return false;
        *call_us = task.call_us;
        passes = task.on_other_queue || task.in_download ? 0 : passes + 1;
        if (passes == PASSES_IN_A_ROW || passes * *call_us > 1e6 * LONGEST_PASSES_S)
            return true;
        if (passes)
            continue;
        tries++;
        on_other_queue += task.on_other_queue;
        if (plugin->table.read && !find_leftovers(stage, true, &control))
            return false;
        failed_controls += control.on_other_queue || control.in_download;
    }
    return 4 * failed_controls >= tries ||
           outcome_set(plugin->outcome, STATUS_ERROR,
                       "`sync` returned before the work was done; %s",
                       2 * on_other_queue > tries
                           ? OUTSIDE_STREAM
                           : "work ran in `download`: `sync` must finish all of the work");
}

/* Some calls between the two ends of the device's timer, as both clocks saw them. */
struct batch {
    unsigned calls;
    double reported_us;
    double queueing_us; /* on the host, until `timer_stop` was called */
    double waiting_us;  /* from then until the device was idle */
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
    if (!stopwatch_stop(&watch, queued, &batch->reported_us) || !plugin_sync_device(plugin))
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

static bool agrees(const struct batch *batch, double latency_us, double step_us)
{
    return batch->reported_us >= (1 - TOLERANCE) * worked_us(batch) - latency_us - step_us &&
           batch->reported_us <= (1 + TOLERANCE) * total_us(batch) + step_us;
}

static bool check_batch(struct stage *stage, double call_us)
{
    struct plugin *plugin = stage->memory.plugin;
    const unsigned calls = (unsigned)fmin(MOST_TIMED_CALLS, ceil(BATCH_US / call_us));
    const double step_us = plugin->context.device.timer_resolution_us;
    struct batch batch, one;
    if (!time_batch(stage, calls, 0, &batch))
        return false;
    if (agrees(&batch, USUAL_LATENCY_US, step_us))
        return true;
    /* A driver that sleeps, or a device that other programs share, is slow to answer. That delays a
     * single call which takes as long to queue just as much, whereas time that the timer misses
     * grows with the calls. So the row is kept if a quarter of such calls wait as long as its best
     * batch. */
    double latencies_us[MOST_TRIES], least_missed_us = INFINITY;
    const int64_t start_ns = clock_now_ns();
    unsigned tries = 0;
    for (; may_try_again(tries, start_ns); tries++) {
        if (!time_batch(stage, MAX(calls, LEAST_BATCH_CALLS), 0, &batch))
            return false;
        if (agrees(&batch, USUAL_LATENCY_US, step_us))
            return true;
        if (!time_batch(stage, 1, batch.queueing_us, &one))
            return false;
        latencies_us[tries] = fmax(0, one.waiting_us - one.reported_us);
        if (agrees(&batch, INFINITY, step_us))
            least_missed_us =
                fmin(least_missed_us, (1 - TOLERANCE) * worked_us(&batch) - batch.reported_us);
    }
    unsigned as_slow = 0;
    for (unsigned i = 0; i < tries; i++)
        as_slow += USUAL_LATENCY_US + latencies_us[i] >= least_missed_us;
    if (4 * as_slow >= tries)
        return true;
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
    if (!check_sync(stage, &call_us))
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
