#include "worker/round.h"

#include "base/clock.h"
#include "worker/sample.h"

#include <math.h>
#include <sys/param.h>

enum { LEAST_BATCH_CALLS = 4, MOST_CALLS = 1 << 16 };
static const double SHORTEST_HOST_SAMPLE_US = 4; /* a hundred times what reading the clock takes */
static const double BATCH_US = 2000;
/* The timer and the eviction have slow first calls too, which only a shorter sample would feel. */
static const double NEEDS_NO_FIRST_SAMPLE_US = 1000;

/* Two readings of the host's clock are never closer than this, whatever unit it counts in. */
static double host_resolution_us(void)
{
    int64_t least_ns = INT64_MAX;
    for (int attempt = 0; attempt < 32; attempt++) {
        const int64_t start_ns = clock_now_ns();
        int64_t now_ns;
        while ((now_ns = clock_now_ns()) == start_ns)
            continue;
        least_ns = MIN(least_ns, now_ns - start_ns);
    }
    return (double)least_ns / 1e3;
}

static unsigned choose_calls(const struct stage *stage, enum timing timing, double call_us)
{
    if (timing == TIMING_BATCH) {
        const double most = stage_uses_device_clock(stage, timing) ? MOST_TIMED_CALLS : MOST_CALLS;
        return (unsigned)fmin(most, fmax(LEAST_BATCH_CALLS, BATCH_US / call_us));
    }
    if (stage->spec.cache == HARNESS_WARM && plugin_is_plain_function(stage->memory.plugin) &&
        !stage->spec.input.job.in_place)
        return (unsigned)fmax(1, ceil(SHORTEST_HOST_SAMPLE_US / call_us));
    return 1;
}

/* Calls the task for a while, with no timer in the way of lazy loading. Gives its fastest call. */
static bool warm_up(struct stage *stage, double seconds, double *fastest_us)
{
    const int64_t start_ns = clock_now_ns();
    *fastest_us = INFINITY;
    while (seconds > 0 && (isinf(*fastest_us) || clock_seconds_since(start_ns) < seconds)) {
        if ((isinf(*fastest_us) || stage->spec.input.job.in_place) && !stage_restore(stage))
            return false;
        const int64_t call_ns = clock_now_ns();
        if (!stage_call(stage))
            return false;
        *fastest_us = fmin(*fastest_us, fmax(clock_seconds_since(call_ns) * 1e6, 0.01));
        if (!plugin_sync_device(stage->memory.plugin))
            return false;
    }
    return true;
}

/* Restoring y draws it into one core's cache. An untimed call spreads it over the cores again, and
 * leaves data of the same kind. A scan's output would be another input altogether. */
static bool needs_call_after_restoring(const struct stage *stage)
{
    const struct plugin *plugin = stage->memory.plugin;
    return stage->spec.cache == HARNESS_WARM && stage->task.primitive == HARNESS_SAXPY &&
           !plugin_has_own_memory(plugin) &&
           stage->arrays[ARRAY_OUT].info.bytes <= 4 * plugin->context.device.cache_bytes;
}

/* A sample whose time is dropped. Where the real ones cannot be judged, because each call works on
 * the output of the last, this one is a single call, and for saxpy it follows another. */
static bool take_first_sample(struct sampler *sampler, enum timing timing, unsigned calls,
                              double call_us)
{
    const struct stage *stage = sampler->stage;
    double dropped_us;
    if (calls > 1 && job_overwrites_input(&stage->spec.input.job))
        return sampler_take(sampler, timing, 1, stage->task.primitive == HARNESS_SAXPY,
                            &dropped_us);
    return call_us >= NEEDS_NO_FIRST_SAMPLE_US ||
           sampler_take(sampler, timing, calls, needs_call_after_restoring(stage), &dropped_us);
}

bool round_measure(struct stage *stage, const struct round_request *request,
                   struct round_result *result)
{
    struct plugin *plugin = stage->memory.plugin;
    const enum timing timings[SAMPLE_KIND_COUNT] = {stage_timing(stage), TIMING_CALL};
    const bool own_are_calls = timings[0] == TIMING_CALL ||
                               (timings[0] != TIMING_BATCH && plugin_is_plain_function(plugin));
    const unsigned kinds = result->kind_count = own_are_calls ? 1 : SAMPLE_KIND_COUNT;
    result->device_clock = stage_uses_device_clock(stage, timings[0]);
    result->synchronises = stage->task.synchronises;

    struct sampler sampler = {stage, request, result, .input = 0};
    sampler_start(&sampler);
    double call_us;
    if (!warm_up(stage, request->warm_up_s, &call_us))
        return false;
    for (unsigned kind = 0; kind < kinds; kind++) {
        const unsigned given = request->calls_per_sample[kind];
        const unsigned calls = given ? given : choose_calls(stage, timings[kind], call_us);
        result->calls_per_sample[kind] = calls;
        result->resolution_us[kind] = (stage_uses_device_clock(stage, timings[kind])
                                           ? plugin->context.device.timer_resolution_us
                                           : host_resolution_us()) /
                                      calls;
        if (!take_first_sample(&sampler, timings[kind], calls, call_us))
            return false;
    }

    const int64_t start_ns = clock_now_ns();
    do {
        for (unsigned kind = 0; kind < kinds; kind++)
            if (!sampler_take(&sampler, timings[kind], result->calls_per_sample[kind],
                              needs_call_after_restoring(stage),
                              &result->time_us[kind][result->sample_count]))
                return false;
    } while (++result->sample_count < request->max_samples &&
             clock_seconds_since(start_ns) < request->sampling_s);
    result->throttled = plugin->table.throttled && plugin->table.throttled(&plugin->context);
    return sampler_finish(&sampler);
}
