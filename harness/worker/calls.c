#include "worker/calls.h"

#include "base/clock.h"
#include "base/digest.h"
#include "worker/guards.h"

#include <string.h>

enum { BATCH_CALLS = 3 };

/* Leaves the answer in the output array, which is poisoned first. */
static bool call_as_timed(struct stage *stage, int poison)
{
    struct memory *memory = &stage->memory;
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    const enum timing timing = stage_timing(stage);
    if (!(out->original ? stage_restore(stage) && plugin_sync(memory->plugin)
          : out->source ? memory_write(memory, out->address, out->source, out->info.bytes)
                        : memory_fill(memory, out->address, poison, out->info.bytes)))
        return false;
    if ((timing == TIMING_CALL || timing == TIMING_TRANSFER) && stage_calls_to_host(stage)) {
        memset(&stage->result, poison, sizeof stage->result);
        if (!stage_call(stage))
            return false;
        const harness_value result = stage->result; /* as it was when the clock would stop */
        return plugin_sync_device(memory->plugin) &&
               memory_write(memory, out->address, &result, out->info.bytes);
    }
    return stage_run(stage, timing == TIMING_BATCH && !out->source ? BATCH_CALLS : 1) &&
           stage_collect_output(stage) && plugin_sync_device(memory->plugin);
}

static bool digest_output(struct stage *stage, uint64_t *digest)
{
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    return memory_digest(&stage->memory, out->address, out->info.bytes, digest);
}

static bool read_element(struct stage *stage, uint64_t index, harness_value *value)
{
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    const unsigned bytes = element_types[out->info.type].bytes;
    harness_value stored = {.u64 = 0};
    const bool read =
        index >= out->info.count ||
        plugin_download(stage->memory.plugin, &stored, out->address + index * bytes, bytes);
    *value = element_load(out->info.type, &stored, 0);
    return read;
}

static bool read_output(struct stage *stage, uint64_t watched, struct call_result *result)
{
    memcpy(result->params, stage->task.params, sizeof result->params);
    return read_element(stage, stage->arrays[ARRAY_OUT].info.count - 1, &result->last) &&
           read_element(stage, watched, &result->watched) && digest_output(stage, &result->digest);
}

static bool call_and_read(struct stage *stage, int poison, uint64_t watched,
                          struct call_result *result)
{
    const int64_t start_ns = clock_now_ns();
    const bool done = call_as_timed(stage, poison) && read_output(stage, watched, result);
    result->seconds = clock_seconds_since(start_ns);
    return done;
}

bool calls_guarded(struct stage *stage, uint64_t watched, struct call_result *result)
{
    const int poison = guards_next_poison();
    /* The output is read first, so work that is still going on has the least time to finish. */
    return (!stage->run_by_another || stage_load(stage)) && guards_set(stage, poison) &&
           call_and_read(stage, poison, watched, result) && guards_check(stage, poison) &&
           guards_check_input(stage);
}

bool calls_with_change(struct stage *stage, const struct input_change *change, uint64_t watched,
                       struct call_result *result)
{
    stage->loaded = stage_change(stage, change, false) &&
                    call_and_read(stage, guards_next_poison(), watched, result) &&
                    stage_change(stage, change, true);
    return stage->loaded;
}

/* A scalar comes straight to the host, and goes to the output array only if it has to be judged. */
static bool repeat_once(struct stage *stage, uint64_t expected, uint64_t *digest)
{
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    if (!stage_calls_to_host(stage) || stage_timing(stage) == TIMING_BATCH)
        return call_as_timed(stage, guards_next_poison()) && digest_output(stage, digest);
    memset(&stage->result, guards_next_poison(), sizeof stage->result);
    if (!stage_call(stage))
        return false;
    *digest = digest_add(0, &stage->result, out->info.bytes);
    return *digest == expected ||
           (plugin_sync_device(stage->memory.plugin) &&
            plugin_upload(stage->memory.plugin, out->address, &stage->result, out->info.bytes));
}

bool calls_repeat(struct stage *stage, uint64_t expected, unsigned most_calls, double seconds,
                  struct repeated *repeated)
{
    const int64_t start_ns = clock_now_ns();
    uint64_t digest;
    while (!repeated->differs && repeated->calls < most_calls &&
           clock_seconds_since(start_ns) < seconds) {
        if (!repeat_once(stage, expected, &digest))
            return false;
        *repeated = (struct repeated){repeated->calls + 1, digest != expected, digest};
    }
    return true;
}
