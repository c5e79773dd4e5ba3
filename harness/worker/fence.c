#include "worker/fence.h"

#include "worker/stopwatch.h"

#include <sys/param.h>
#include <unistd.h>

enum {
    PARTS = 16, /* of an array over SPARE_BYTES, evenly spread, stand for all of it */
    PAUSE_US = 500,
    /* Two streams can share a hardware queue, which orders them by chance. So each call gets a new
     * stream. */
    FENCED_CALLS = 2
};

struct part {
    char *address;
    char *saved, *decoy; /* in the array's spare memory */
    uint64_t bytes;
};

static unsigned part_count(const struct staged_array *array)
{
    return array->info.bytes > SPARE_BYTES ? PARTS : array->info.bytes > 0;
}

static struct part part_at(const struct staged_array *array, unsigned number)
{
    const uint64_t element_bytes = element_types[array->info.type].bytes;
    const uint64_t kept = MIN(array->info.bytes, SPARE_BYTES), bytes = kept / part_count(array);
    const uint64_t first = (array->info.bytes - bytes) / element_bytes * number / (PARTS - 1);
    char *saved = array->spare + number * bytes;
    return (struct part){array->address + first * element_bytes, saved, saved + kept, bytes};
}

enum move { SAVE, PUT_SAVED, PUT_DECOY };

static bool move(struct stage *stage, const struct staged_array *array, enum move move)
{
    for (unsigned number = 0; number < part_count(array); number++) {
        const struct part part = part_at(array, number);
        const char *from = move == SAVE        ? part.address
                           : move == PUT_SAVED ? part.saved
                                               : part.decoy;
        if (!plugin_copy(stage->memory.plugin, move == SAVE ? part.saved : part.address, from,
                         part.bytes))
            return false;
    }
    return true;
}

/* Offsets stay as they are: a kernel that ran on a decoy of them would fault. */
static bool move_inputs(struct stage *stage, enum move how)
{
    FOR_EACH_ARRAY (array, stage)
        if (array->info.is_read && array != &stage->arrays[ARRAY_OFFSETS] &&
            !move(stage, array, how))
            return false;
    return true;
}

/* Repeated, it is a value that changes the answer of any part of the probe that it replaces. */
static int decoy_byte(const struct job *job)
{
    const enum element_kind kind = element_types[job->type].kind;
    if (job->op == HARNESS_MIN)
        return kind == ELEMENT_UNSIGNED ? 0 : 0xf9;
    return job->op == HARNESS_MAX && kind == ELEMENT_UNSIGNED ? 0xff : 0x7b;
}

static bool fill_decoys(struct stage *stage)
{
    FOR_EACH_ARRAY (array, stage)
        if (array->info.bytes &&
            !memory_fill(&stage->memory, part_at(array, 0).decoy,
                         decoy_byte(&stage->spec.input.job), MIN(array->info.bytes, SPARE_BYTES)))
            return false;
    return true;
}

/* Of the parts of the output that were last saved. */
static bool digest_saved(struct stage *stage, uint64_t *digest)
{
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    return plugin_sync_device(stage->memory.plugin) &&
           memory_digest(&stage->memory, out->spare, MIN(out->info.bytes, SPARE_BYTES), digest);
}

/* Leaves in the output array what it held when the timer stopped. */
static bool call_fenced(struct stage *stage)
{
    struct plugin *plugin = stage->memory.plugin;
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    struct stopwatch watch = {plugin, true, 0};
    if (!plugin_sync_device(plugin) || !stage_restore(stage) || !move_inputs(stage, SAVE) ||
        !move_inputs(stage, PUT_DECOY) || !plugin_sync_device(plugin) || !stopwatch_start(&watch))
        return false;
    const bool queued = move_inputs(stage, PUT_SAVED) &&
                        (out->info.is_read || move(stage, out, PUT_DECOY)) && stage_run(stage, 1) &&
                        stage_collect_output(stage) && move(stage, out, SAVE) &&
                        move_inputs(stage, PUT_DECOY);
    usleep(PAUSE_US);
    double dropped_us;
    return stopwatch_stop(&watch, queued, &dropped_us) && plugin_sync_device(plugin) &&
           move_inputs(stage, PUT_SAVED) && move(stage, out, PUT_SAVED) &&
           plugin_sync_device(plugin);
}

static bool compare_fenced_calls(struct stage *stage, struct repeated *repeated)
{
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    if (!out->spare || !out->info.bytes || stage->task.synchronises)
        return true;
    uint64_t expected, digest;
    if (!move(stage, out, SAVE) || !digest_saved(stage, &expected) || !fill_decoys(stage))
        return false;
    while (!repeated->differs && repeated->calls < FENCED_CALLS) {
        if (repeated->calls && !(stage_prepare(stage, true) && stage_call(stage)))
            return false;
        stage->loaded = call_fenced(stage);
        if (!stage->loaded || !digest_saved(stage, &digest))
            return false;
        repeated->calls++;
        repeated->differs = digest != expected;
    }
    return !repeated->differs ||
           memory_digest(&stage->memory, out->address, out->info.bytes, &repeated->digest);
}

bool fence_calls(struct stage *stage, struct repeated *repeated)
{
    if (compare_fenced_calls(stage, repeated) ||
        stage_uses_device_clock(stage, stage_timing(stage)))
        return stage->memory.plugin->outcome->status == STATUS_OK;
    /* The host's clock is for tasks and tools that cannot wait behind the timer. */
    *stage->memory.plugin->outcome = (struct outcome){.status = STATUS_OK};
    return stage_load(stage);
}
