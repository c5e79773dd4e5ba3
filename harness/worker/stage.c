#include "worker/stage.h"

#include "base/hash.h"
#include "base/machine.h"
#include "base/pages.h"

#include <sched.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* Small arrays lie somewhere else in each round, as they would in a rerun. Larger ones span so
     * many pages that good and bad addresses average out. */
    MOVABLE_BYTES = 64 << 20,
    MOVING_ROOM = 16 << 20
};

/* Byte positions within the arena; 0 for what an array does not need. */
struct arena_layout {
    uint64_t address[ARRAY_ROLE_COUNT], original[ARRAY_ROLE_COUNT], spare[ARRAY_ROLE_COUNT];
    uint64_t end;
};

static struct arena_layout lay_out(const struct plugin *plugin, const struct task_spec *spec)
{
    const struct job *job = &spec->input.job;
    const harness_backend *table = &plugin->table;
    const uint64_t room = job_footprint_bytes(job) <= MOVABLE_BYTES ? MOVING_ROOM : 0;
    struct arena_layout layout = {.end = 0};
    for (enum array_role role = 0; role < ARRAY_ROLE_COUNT; role++) {
        const struct job_array array = job_array(job, role);
        if (!array.is_read && !array.is_written)
            continue;
        const uint64_t lead = GUARD_BYTES + array.offset * element_types[array.type].bytes;
        const uint64_t pages = hash_below(hash_at(spec->placement, role), room / PAGE_BYTES);
        layout.address[role] = layout.end + lead + pages * PAGE_BYTES;
        layout.end += roundup(lead + room + array.bytes + GUARD_BYTES, PAGE_BYTES);
        if (array.is_read && array.is_written && plugin_has_own_memory(plugin) && table->copy) {
            layout.original[role] = layout.end + lead;
            layout.end += roundup(lead + array.bytes, PAGE_BYTES);
        }
    }
    for (enum array_role role = 0; table->timer_start && table->copy && role < ARRAY_ROLE_COUNT;
         role++) {
        layout.spare[role] = layout.end;
        layout.end += roundup(2 * MIN(job_array(job, role).bytes, SPARE_BYTES), PAGE_BYTES);
    }
    return layout;
}

void stage_finish(struct stage *stage)
{
    struct plugin *plugin = stage->memory.plugin;
    if (stage->prepared && plugin->table.finish)
        plugin->table.finish(&plugin->context, &stage->task);
    stage->prepared = false;
}

void stage_release(struct stage *stage)
{
    stage_finish(stage);
    stage->loaded = false;
    memory_release(&stage->memory);
}

bool stage_reserve(struct stage *stage, const struct request *request)
{
    const struct job *job = &request->task.input.job;
    const uint64_t arena_bytes = lay_out(stage->memory.plugin, &request->task).end;
    const uint64_t pinned_bytes =
        request->task.timing == TIMING_TRANSFER ? job_input_bytes(job) + job_output_bytes(job) : 0;
    if (arena_bytes > stage->memory.arena.bytes) {
        stage_finish(stage);
        stage->loaded = false;
    }
    if (memory_reserve(&stage->memory, arena_bytes, pinned_bytes, request->host_budget))
        return true;
    stage_release(stage);
    return false;
}

bool stage_load(struct stage *stage)
{
    stage->run_unchecked = stage->run_by_another = stage->loaded = false;
    FOR_EACH_ARRAY (array, stage) {
        char *address = array->info.is_written ? array->original : array->address;
        if (array->source && address &&
            !memory_write(&stage->memory, address, array->source, array->info.bytes))
            return false;
    }
    return stage->loaded = true;
}

static bool renew(struct plugin *plugin, uint64_t seed)
{
    return !plugin->table.renew || plugin_ok(plugin, plugin->table.renew(&plugin->context, seed));
}

bool stage_prepare(struct stage *stage, bool renews)
{
    struct plugin *plugin = stage->memory.plugin;
    const struct task_spec *spec = &stage->spec;
    stage_finish(stage);
    if (renews && !renew(plugin, spec->placement))
        return false;
    if (!plugin_has_own_memory(plugin))
        machine_move_to_cpu(spec->cpu);
    if (!plugin_supports(plugin, spec))
        return false;
    stage->run = plugin_primitive(plugin, spec->input.job.primitive);
    stage->task = plugin_task(spec);
    stage->task.in = stage->arrays[spec->input.job.in_place ? ARRAY_OUT : ARRAY_IN].address;
    stage->task.out = stage->arrays[ARRAY_OUT].address;
    stage->task.in_b = stage->arrays[ARRAY_IN_B].address;
    stage->task.offsets = (const int64_t *)stage->arrays[ARRAY_OFFSETS].address;
    stage->prepared = !plugin->table.prepare ||
                      plugin_ok(plugin, plugin->table.prepare(&plugin->context, &stage->task));
    return stage->prepared;
}

/* Returns true if every array is where it was. */
static bool place_arrays(struct stage *stage, const struct task_spec *spec)
{
    const struct arena_layout layout = lay_out(stage->memory.plugin, spec);
    char *arena = stage->memory.arena.base;
    bool unmoved = true;
    for (enum array_role role = 0; role < ARRAY_ROLE_COUNT; role++) {
        const struct job_array info = job_array(&spec->input.job, role);
        const struct staged_array array = {
            info,
            .address = layout.address[role] ? arena + layout.address[role] : NULL,
            .source = info.is_read ? stage->areas[spec->input.area].base + info.source : NULL,
            .original = layout.original[role] ? arena + layout.original[role] : NULL,
            .spare = layout.spare[role] ? arena + layout.spare[role] : NULL,
        };
        unmoved &= array.address == stage->arrays[role].address;
        stage->arrays[role] = array;
    }
    return unmoved;
}

bool stage_set(struct stage *stage, const struct request *request)
{
    if (!stage_reserve(stage, request))
        return false;
    const struct task_spec *spec = &request->task, *last = &stage->spec;
    const bool same_arrays =
        place_arrays(stage, spec) && job_equal(&spec->input.job, &last->input.job);
    const bool same_variant =
        spec->variant == last->variant && !memcmp(spec->params, last->params, sizeof spec->params);
    /* Each variant gets new queues, so that it inherits no setting from another. */
    const bool renews = !same_variant || spec->placement != last->placement;
    if (!same_arrays || renews || spec->input.has_nan != last->input.has_nan)
        stage_finish(stage);
    stage->loaded &= same_arrays && spec->input.area == last->input.area &&
                     spec->input.version == last->input.version;
    stage->run_by_another |= stage->run_unchecked && !same_variant;
    stage->spec = *spec;
    return (stage->loaded || stage_load(stage)) &&
           (stage->prepared || stage_prepare(stage, renews));
}

bool stage_restore(struct stage *stage)
{
    struct plugin *plugin = stage->memory.plugin;
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    if (!out->source || !out->info.bytes)
        return true;
    return out->original ? plugin_copy(plugin, out->address, out->original, out->info.bytes)
                         : plugin_upload(plugin, out->address, out->source, out->info.bytes);
}

bool stage_change(struct stage *stage, const struct input_change *change, bool undo)
{
    FOR_EACH_ARRAY (array, stage) {
        const uint64_t at = change->position - array->info.source;
        if (change->bytes && array->source && at < array->info.bytes)
            return plugin_upload(stage->memory.plugin, array->address + at,
                                 undo ? array->source + at : (const char *)&change->element,
                                 change->bytes);
    }
    return true;
}

bool stage_run(struct stage *stage, unsigned calls)
{
    struct plugin *plugin = stage->memory.plugin;
    stage->run_unchecked = true;
    for (unsigned call = 0; call < calls; call++)
        if (!plugin_ok(plugin, stage->run(&plugin->context, &stage->task)))
            return false;
    return true;
}

static bool find_output(struct stage *stage, const char **address)
{
    struct plugin *plugin = stage->memory.plugin;
    *address = stage->arrays[ARRAY_OUT].address;
    return !plugin->find_output ||
           plugin_ok(plugin, plugin->find_output(&plugin->context, address));
}

bool stage_download_output(struct stage *stage, void *host, uint64_t position, uint64_t bytes)
{
    const char *address;
    return find_output(stage, &address) &&
           plugin_download(stage->memory.plugin, host, address + position, bytes);
}

bool stage_collect_output(struct stage *stage)
{
    struct plugin *plugin = stage->memory.plugin;
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    const char *address;
    if (!find_output(stage, &address))
        return false;
    if (address == out->address || !out->info.bytes)
        return true;
    if (plugin_has_own_memory(plugin))
        return plugin_copy(plugin, out->address, address, out->info.bytes);
    memmove(out->address, address, out->info.bytes);
    return true;
}

enum timing stage_timing(const struct stage *stage)
{
    const enum timing timing = stage->spec.timing;
    return timing == TIMING_KERNEL && stage->task.synchronises ? TIMING_CALL : timing;
}

bool stage_uses_device_clock(const struct stage *stage, enum timing timing)
{
    return (timing == TIMING_KERNEL || timing == TIMING_BATCH) &&
           stage->memory.plugin->table.timer_start && !stage->task.synchronises;
}

bool stage_calls_to_host(const struct stage *stage)
{
    const struct plugin *plugin = stage->memory.plugin;
    return job_has_scalar_output(&stage->spec.input.job) &&
           (plugin->table.run_to_host || plugin_has_own_memory(plugin));
}

bool stage_call(struct stage *stage)
{
    struct plugin *plugin = stage->memory.plugin;
    const struct staged_array *out = &stage->arrays[ARRAY_OUT];
    const bool to_host = stage_calls_to_host(stage);
    if (to_host && plugin->table.run_to_host) {
        stage->run_unchecked = true;
        return plugin_ok(plugin, plugin->table.run_to_host(&plugin->context, &stage->task,
                                                           stage->run, &stage->result));
    }
    return stage_run(stage, 1) && plugin_sync(plugin) &&
           (!to_host || stage_download_output(stage, &stage->result, 0, out->info.bytes));
}
