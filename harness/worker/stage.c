#include "worker/stage.h"

#include "base/hash.h"
#include "base/pages.h"

#include <sched.h>
#include <string.h>
#include <sys/param.h>

enum {
    /* Small arrays lie somewhere else in each round, as they would in a rerun. Larger ones span so
     * many pages that the luck of each averages out. */
    MOVABLE_BYTES = 64 << 20,
    MOVING_ROOM = 16 << 20
};

/* Places within the arena. */
struct layout {
    uint64_t in, out, pristine, end;
    uint64_t in_bytes;
};

static struct layout lay_out(const struct plugin *plugin, const struct work *work)
{
    const struct job *job = &work->job;
    const uint64_t out_bytes = job_output_bytes(job);
    const uint64_t room = job_footprint_bytes(job) <= MOVABLE_BYTES ? MOVING_ROOM : 0;
    const uint64_t lead = GUARD_BYTES + job->offset * element_types[job->type].bytes;
    struct layout layout = {.in_bytes = job_footprint_bytes(job) - out_bytes};

    layout.in = lead + PAGE_BYTES * hash_below(hash_at(work->placement, 0), room / PAGE_BYTES);
    const uint64_t out_zone = roundup(lead + room + layout.in_bytes + GUARD_BYTES, PAGE_BYTES);
    layout.out =
        out_zone + lead + PAGE_BYTES * hash_below(hash_at(work->placement, 1), room / PAGE_BYTES);
    layout.end = out_zone + roundup(lead + room + out_bytes + GUARD_BYTES, PAGE_BYTES);
    if (job_overwrites_input(job) && plugin_has_own_memory(plugin) && plugin->table.copy) {
        layout.pristine = layout.end + lead;
        layout.end = layout.pristine + out_bytes;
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
    const struct job *job = &request->work.job;
    const uint64_t arena_bytes = lay_out(stage->memory.plugin, &request->work).end;
    const uint64_t pinned_bytes =
        request->work.timing == TIMING_TRANSFER ? job_input_bytes(job) + job_output_bytes(job) : 0;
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
    struct memory *memory = &stage->memory;
    stage->run_unchecked = stage->run_by_another = false;
    stage->loaded = memory_write(memory, stage->in.address, stage->in.source, stage->in.bytes) &&
                    (!stage->pristine ||
                     memory_write(memory, stage->pristine, stage->out.source, stage->out.bytes));
    return stage->loaded;
}

/* Does not pin the thread, nor move one that a plugin has pinned elsewhere. */
static void move_to_cpu(int cpu)
{
    cpu_set_t allowed, one;
    if (cpu < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0 || !CPU_ISSET(cpu, &allowed))
        return;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
    sched_setaffinity(0, sizeof allowed, &allowed);
}

static bool prepare(struct stage *stage)
{
    struct plugin *plugin = stage->memory.plugin;
    if (!plugin_has_own_memory(plugin))
        move_to_cpu(stage->work.cpu);
    if (!plugin_supports(plugin, &stage->work))
        return false;
    stage->run = plugin_primitive(plugin, stage->work.job.primitive);
    stage->task = plugin_task(&stage->work);
    stage->task.in = stage->work.job.in_place ? stage->out.address : stage->in.address;
    stage->task.out = stage->out.address;
    stage->prepared = !plugin->table.prepare ||
                      plugin_ok(plugin, plugin->table.prepare(&plugin->context, &stage->task));
    return stage->prepared;
}

bool stage_set(struct stage *stage, const struct request *request)
{
    if (!stage_reserve(stage, request))
        return false;
    struct plugin *plugin = stage->memory.plugin;
    const struct work *work = &request->work, *last = &stage->work;
    const struct layout layout = lay_out(plugin, work);
    char *arena = stage->memory.arena.base;
    const char *source = stage->areas[work->area].base;

    const bool same_arrays = job_equal(&work->job, &last->job) &&
                             stage->in.address == arena + layout.in &&
                             stage->out.address == arena + layout.out;
    const bool same_variant =
        work->variant == last->variant && !memcmp(work->params, last->params, sizeof work->params);
    const bool same_round = work->placement == last->placement;
    if (!same_arrays || !same_variant || !same_round || work->has_nan != last->has_nan)
        stage_finish(stage);
    if (!same_round && plugin->table.renew &&
        !plugin_ok(plugin, plugin->table.renew(&plugin->context, work->placement)))
        return false;
    stage->loaded &= same_arrays && work->area == last->area && work->version == last->version;
    stage->run_by_another |= stage->run_unchecked && !same_variant;

    stage->work = *work;
    stage->in = (struct array){arena + layout.in, layout.in_bytes, source};
    stage->out = (struct array){arena + layout.out, job_output_bytes(&work->job),
                                job_overwrites_input(&work->job) ? source + layout.in_bytes : NULL};
    stage->pristine = layout.pristine ? arena + layout.pristine : NULL;
    return (stage->loaded || stage_load(stage)) && (stage->prepared || prepare(stage));
}

bool stage_restore(struct stage *stage)
{
    struct plugin *plugin = stage->memory.plugin;
    const struct array *out = &stage->out;
    if (!out->source || !out->bytes)
        return true;
    if (stage->pristine)
        return plugin_ok(plugin, plugin->table.copy(&plugin->context, out->address, stage->pristine,
                                                    out->bytes));
    if (plugin_has_own_memory(plugin))
        return plugin_ok(
            plugin, plugin->table.upload(&plugin->context, out->address, out->source, out->bytes));
    /* On one thread: more would push the plugin's waiting threads off their cores. */
    memcpy(out->address, out->source, out->bytes);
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

enum timing stage_timing(const struct stage *stage)
{
    const enum timing timing = stage->work.timing;
    return timing == TIMING_KERNEL && stage->task.synchronises ? TIMING_CALL : timing;
}

bool stage_calls_to_host(const struct stage *stage)
{
    const struct plugin *plugin = stage->memory.plugin;
    return !primitives[stage->work.job.primitive].array_output &&
           (plugin->table.run_to_host || plugin_has_own_memory(plugin));
}

bool stage_call(struct stage *stage)
{
    struct plugin *plugin = stage->memory.plugin;
    const harness_backend *table = &plugin->table;
    const bool to_host = stage_calls_to_host(stage);
    if (to_host && table->run_to_host) {
        stage->run_unchecked = true;
        return plugin_ok(
            plugin, table->run_to_host(&plugin->context, &stage->task, stage->run, &stage->result));
    }
    return stage_run(stage, 1) && plugin_sync(plugin) &&
           (!to_host || plugin_ok(plugin, table->download(&plugin->context, &stage->result,
                                                          stage->out.address, stage->out.bytes)));
}
