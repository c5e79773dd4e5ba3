#include "worker/sample.h"

#include "worker/evict.h"
#include "worker/guards.h"
#include "worker/stopwatch.h"

#include <string.h>

/* With `timing = transfer`, the pinned memory holds the input and then room for the output. */
static bool transfers(const struct stage *stage, enum timing timing)
{
    return timing == TIMING_TRANSFER && plugin_has_own_memory(stage->memory.plugin);
}

static char *pinned_output(const struct stage *stage)
{
    return stage->memory.pinned.base + job_input_bytes(&stage->spec.input.job);
}

void sampler_start(struct sampler *sampler)
{
    const struct stage *stage = sampler->stage;
    const struct task_input *input = &stage->spec.input;
    if (transfers(stage, stage_timing(stage)))
        memcpy(stage->memory.pinned.base, stage->areas[input->area].base,
               job_input_bytes(&input->job));
}

static bool write_change(struct stage *stage, const struct input_change *change, bool undo)
{
    if (transfers(stage, stage_timing(stage)))
        memcpy(stage->memory.pinned.base + change->position,
               undo ? stage->areas[stage->spec.input.area].base + change->position
                    : (const char *)&change->element,
               change->bytes);
    return stage_change(stage, change, undo);
}

static bool switch_input(struct sampler *sampler, unsigned input)
{
    const struct input_change *changes = sampler->request->changes;
    const bool undone = write_change(sampler->stage, &changes[sampler->input], true);
    sampler->input = input;
    return undone && write_change(sampler->stage, &changes[input], false);
}

/* NULL, or the host memory in which a sample of this kind leaves its output. */
static char *host_output(struct stage *stage, enum timing timing)
{
    if (timing != TIMING_CALL && timing != TIMING_TRANSFER)
        return NULL;
    if (stage_calls_to_host(stage))
        return (char *)&stage->result;
    return transfers(stage, timing) ? pinned_output(stage) : NULL;
}

/* Makes one output wrong, so that it is right afterwards only if the timed calls wrote it. */
static bool spoil_output(struct stage *stage, enum timing timing, uint64_t index, bool was_called)
{
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    const unsigned bytes = element_types[out->info.type].bytes;
    struct plugin *plugin = stage->memory.plugin;
    char *on_host = host_output(stage, timing);
    harness_value poison;
    memset(&poison, guards_next_poison(), sizeof poison);
    if (on_host)
        memcpy(on_host + index * bytes, &poison, bytes);
    if (out->source) /* it is input too, so it is wrong already unless a call has changed it */
        return !was_called || plugin_upload(plugin, out->address + index * bytes,
                                            out->source + index * bytes, bytes);
    return (on_host && stage_calls_to_host(stage)) ||
           plugin_upload(plugin, out->address + index * bytes, &poison, bytes);
}

static bool observe(struct sampler *sampler, enum timing timing, uint64_t index)
{
    struct stage *stage = sampler->stage;
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    const unsigned bytes = element_types[out->info.type].bytes;
    const char *on_host = host_output(stage, timing);
    struct observation *observation =
        &sampler->result->observations[sampler->result->observation_count++];
    *observation = (struct observation){sampler->input, index, {.u64 = 0}};
    if (on_host)
        memcpy(&observation->element, on_host + index * bytes, bytes);
    /* The wait also keeps work that the timer did not wait for out of the next sample. */
    return plugin_sync_device(stage->memory.plugin) &&
           (on_host || stage_download_output(stage, &observation->element, index * bytes, bytes));
}

static bool set_cache(struct stage *stage)
{
    struct plugin *plugin = stage->memory.plugin;
    const harness_cache cache = stage->spec.cache;
    if (cache == HARNESS_WARM)
        return true;
    if (plugin->table.evict)
        return plugin_ok(plugin, plugin->table.evict(&plugin->context, &stage->task, cache));
    FOR_EACH_ARRAY (array, stage)
        if (array->address)
            evict_flush(array->address, array->info.bytes);
    if (cache == HARNESS_DIRTY)
        evict_dirty();
    return true;
}

static bool call_with_transfers(struct stage *stage)
{
    struct plugin *plugin = stage->memory.plugin;
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    FOR_EACH_ARRAY (array, stage)
        if (array->source &&
            !plugin_upload(plugin, array->address, stage->memory.pinned.base + array->info.source,
                           array->info.bytes))
            return false;
    return stage_call(stage) &&
           (stage_calls_to_host(stage) ||
            stage_download_output(stage, pinned_output(stage), 0, out->info.bytes));
}

static bool time_calls(struct stage *stage, enum timing timing, unsigned calls, double *elapsed_us)
{
    struct plugin *plugin = stage->memory.plugin;
    struct stopwatch watch = {plugin, stage_uses_device_clock(stage, timing), 0};
    const bool needs_no_wait = watch.on_device || plugin_is_plain_function(plugin);
    if (!stopwatch_start(&watch))
        return false;
    bool done;
    if (needs_no_wait || timing == TIMING_KERNEL || timing == TIMING_BATCH)
        done = stage_run(stage, calls) && (needs_no_wait || plugin_sync(plugin));
    else
        done = transfers(stage, timing) ? call_with_transfers(stage) : stage_call(stage);
    return stopwatch_stop(&watch, done, elapsed_us);
}

bool sampler_take(struct sampler *sampler, enum timing timing, unsigned calls, bool calls_first,
                  double *per_call_us)
{
    static unsigned count; /* over all rounds, since a round may have a single sample */
    struct stage *stage = sampler->stage;
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    /* Two kinds of sample alternate, and each must meet every input and both outputs. */
    const uint64_t index = sampler->request->observed[(count + count / 2) % 2];
    unsigned input = ++count % SAMPLE_INPUTS;
    if (input == sampler->input)
        input = ++count % SAMPLE_INPUTS;
    /* The later calls of a batch that overwrites its input have no input that the reference knows.
     */
    const bool can_be_judged = out->info.count && (calls == 1 || !out->source);
    sampler->output_is_whole = can_be_judged && !calls_first;

    double elapsed_us;
    if (!stage_restore(stage) || !switch_input(sampler, input) ||
        (calls_first && !stage_call(stage)) ||
        (can_be_judged && !spoil_output(stage, timing, index, calls_first)) || !set_cache(stage) ||
        !time_calls(stage, timing, calls, &elapsed_us))
        return false;
    *per_call_us = elapsed_us / calls;
    return can_be_judged ? observe(sampler, timing, index)
                         : plugin_sync_device(stage->memory.plugin);
}

bool sampler_finish(struct sampler *sampler)
{
    struct stage *stage = sampler->stage;
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    struct round_result *result = sampler->result;
    result->has_digest =
        sampler->request->wants_digest && sampler->output_is_whole && out->info.count > 1;
    /* A scan in place has its output where the change was, and gets its input back anyway. */
    return (!result->has_digest ||
            (stage_collect_output(stage) &&
             memory_digest(&stage->memory, out->address, out->info.bytes, &result->digest))) &&
           (stage->spec.input.job.in_place || switch_input(sampler, 0));
}
