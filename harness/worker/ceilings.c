#include "worker/ceilings.h"

#include "base/machine.h"
#include "base/parallel.h"
#include "stats/stats.h"
#include "worker/stopwatch.h"

#include <stdatomic.h>
#include <sys/param.h>

enum { PASSES = 5 };
static const double SPIN_S = 0.03; /* several of the scheduler's time slices */
static const double LEAST_IDLE_SHARE = 0.8;

/* Adds the CPU time that a spinning thread is given in SPIN_S. */
static void spin(void *total_ns, uint64_t begin, uint64_t end)
{
    (void)begin, (void)end;
    const int64_t cpu_ns = clock_read_ns(CLOCK_THREAD_CPUTIME_ID), start_ns = clock_now_ns();
    while (clock_seconds_since(start_ns) < SPIN_S)
        continue;
    *(_Atomic int64_t *)total_ns += clock_read_ns(CLOCK_THREAD_CPUTIME_ID) - cpu_ns;
}

static bool host_is_busy(void)
{
    _Atomic int64_t total_ns = 0;
    parallel_for(machine_cpus(), 1, spin, (void *)&total_ns);
    return 1e-9 * (double)total_ns < LEAST_IDLE_SHARE * SPIN_S * machine_cpus();
}

/* Times a copy or, if `to` is NULL, a read. The first pass warms up, outside any timer. */
static bool time_passes(struct plugin *plugin, char *to, const char *from, uint64_t bytes,
                        double times_us[static PASSES])
{
    const harness_backend *table = &plugin->table;
    for (int pass = -1; pass < PASSES; pass++) {
        struct stopwatch watch = {plugin, pass >= 0 && table->timer_start, 0};
        if (!stopwatch_start(&watch))
            return false;
        const bool done = plugin_ok(plugin, to ? table->copy(&plugin->context, to, from, bytes)
                                               : table->read(&plugin->context, from, bytes)) &&
                          (watch.on_device || plugin_sync(plugin));
        if (!stopwatch_stop(&watch, done, &times_us[MAX(pass, 0)]))
            return false;
    }
    return true;
}

bool ceilings_measure(struct memory *memory, uint64_t host_budget, struct ceilings *ceilings)
{
    struct plugin *plugin = memory->plugin;
    const harness_device *device = &plugin->context.device;
    /* Far past the cache and, on a device, long enough for the launch not to count. */
    const uint64_t most = 1 << 30, least = device->shares_host_memory ? 64 << 20 : most;
    const uint64_t half = MIN(most, MAX(least, roundup(4 * device->cache_bytes, 1 << 20)));
    if (!memory_reserve(memory, 2 * half, 0, host_budget))
        return false;
    const bool shares_cpus = device->shares_host_memory && host_is_busy();
    char *first = memory->arena.base;
    double copy_us[PASSES], read_us[PASSES], empty_us[PASSES];
    if (!(device->shares_host_memory || memory_fill(memory, first, 0x3c, half)) ||
        !time_passes(plugin, first + half, first, half, copy_us) ||
        !time_passes(plugin, NULL, first, 2 * half, read_us) ||
        !time_passes(plugin, NULL, first, 0, empty_us))
        return false;
    const double kilobytes = 2e-3 * (double)half,
                 fastest_read_us = stats_moments(read_us, PASSES).min;
    *ceilings = (struct ceilings){
        .read_gb_per_s = kilobytes / fastest_read_us,
        .copy_gb_per_s = kilobytes / stats_moments(copy_us, PASSES).min,
        .empty_call_us = stats_median(empty_us, PASSES),
        .busy = shares_cpus || fastest_read_us < LEAST_IDLE_SHARE * stats_median(read_us, PASSES),
    };
    return true;
}
