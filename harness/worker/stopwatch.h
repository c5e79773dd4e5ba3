/* One interval, on the host's clock or on a device's timer. Every reported time is read here. */
#ifndef HARNESS_WORKER_STOPWATCH_H
#define HARNESS_WORKER_STOPWATCH_H

#include "base/clock.h"
#include "worker/plugin.h"

#include <math.h>

struct stopwatch {
    struct plugin *plugin;
    bool on_device;
    int64_t start_ns;
};

static inline bool stopwatch_start(struct stopwatch *watch)
{
    struct plugin *plugin = watch->plugin;
    if (watch->on_device)
        return plugin_ok(plugin, plugin->table.timer_start(&plugin->context));
    if (!plugin_sync(plugin))
        return false;
    clock_now_ns(); /* brings the clock's own code and data back after an eviction */
    watch->start_ns = clock_now_ns();
    return true;
}

/* `queued` says whether the work since stopwatch_start went without failure. If not, this fails
 * too, but still stops a device's timer, behind which the device may be waiting. On the host's
 * clock, the caller has waited for the work. */
static inline bool stopwatch_stop(struct stopwatch *watch, bool queued, double *elapsed_us)
{
    struct plugin *plugin = watch->plugin;
    if (!watch->on_device) {
        *elapsed_us = fmax((double)(clock_now_ns() - watch->start_ns), 1) / 1e3;
        return queued;
    }
    *elapsed_us = NAN;
    const harness_status status = plugin->table.timer_stop(&plugin->context, elapsed_us);
    if (!queued || !plugin_ok(plugin, status))
        return false;
    return (*elapsed_us > 0 && isfinite(*elapsed_us)) ||
           outcome_set(plugin->outcome, STATUS_ERROR, "the device's timer gave %g us", *elapsed_us);
}

#endif
