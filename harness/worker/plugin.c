#include "worker/plugin.h"

#include "base/machine.h"

#include <dlfcn.h>
#include <fpu_control.h>
#include <link.h>
#include <stddef.h>
#include <string.h>
#include <sys/param.h>

static bool fail_to_load(struct plugin *plugin, const char *path)
{
    const char *reason = dlerror();
    const char *cause = "is not a shared library for this machine";
    if (strstr(reason, "undefined symbol"))
        cause = "uses a symbol that none of its libraries defines";
    else if (strncmp(reason, path, strlen(path)) != 0)
        cause = "needs a library that cannot be loaded";
    else if (strstr(reason, "Permission denied"))
        cause = "cannot be read";
    return outcome_set(plugin->outcome, STATUS_ERROR, "%s %s (%s)", path, cause, reason);
}

/* dlsym also searches the libraries that the plugin links, and one of those may be a backend. */
static void *own_symbol(const struct plugin *plugin, const char *name)
{
    void *symbol = dlsym(plugin->library, name);
    struct link_map *library = NULL, *owner = NULL;
    Dl_info info;
    dlinfo(plugin->library, RTLD_DI_LINKMAP, &library);
    return symbol && dladdr1(symbol, &info, (void **)&owner, RTLD_DL_LINKMAP) && owner == library
               ? symbol
               : NULL;
}

static bool fail_without_entry(struct plugin *plugin, const char *path)
{
    for (int version = 0; version < 100; version++) {
        char symbol[32];
        snprintf(symbol, sizeof symbol, "harness_backend_v%d", version);
        if (own_symbol(plugin, symbol))
            return outcome_set(plugin->outcome, STATUS_ERROR,
                               "%s is for version %d of the plugin contract, and this harness has "
                               "version 1; build it against this harness's backend.h",
                               path, version);
    }
    return outcome_set(plugin->outcome, STATUS_ERROR,
                       "%s is not a backend: it does not export harness_backend_v1", path);
}

static const char *flaw_of(const harness_backend *table)
{
    const int memory_slots =
        !!table->allocate + !!table->release + !!table->upload + !!table->download;
    if (table->size < offsetof(harness_backend, scan))
        return "its `size` is too small; set it to sizeof(harness_backend)";
    if (!table->name || !*table->name)
        return "it has no `name`";
    if (!table->reduce && !table->scan && !table->fold && !table->saxpy)
        return "it has no primitive";
    if (memory_slots % 4)
        return "it must give all of `allocate`, `release`, `upload` and `download`, or none";
    if (!table->timer_start != !table->timer_stop)
        return "it must give both `timer_start` and `timer_stop`, or neither";
    return NULL;
}

bool plugin_load(struct plugin *plugin, const char *path)
{
    plugin->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!plugin->library)
        return fail_to_load(plugin, path);
    const harness_backend *(*entry)(void) = own_symbol(plugin, "harness_backend_v1");
    if (!entry)
        return fail_without_entry(plugin, path);
    const harness_backend *table = entry();
    if (table)
        memcpy(&plugin->table, table, MIN(table->size, sizeof *table));
    const char *flaw = table ? flaw_of(&plugin->table) : "it is NULL";
    return !flaw ||
           outcome_set(plugin->outcome, STATUS_ERROR, "%s has a faulty table: %s", path, flaw);
}

static void add_fact(void *sink, const char *key, const char *value)
{
    struct opened *opened = sink;
    if (opened->fact_count == MAX_FACTS || !key || !value)
        return;
    text_copy(opened->facts[opened->fact_count].key, sizeof opened->facts->key, key);
    text_copy(opened->facts[opened->fact_count++].value, sizeof opened->facts->value, value);
}

static uint64_t float_mode(void)
{
    fpu_control_t control;
    _FPU_GETCW(control);
#ifdef __x86_64__
    enum { MXCSR_EXCEPTION_FLAGS = 0x3f };
    return (uint64_t)control << 32 | (__builtin_ia32_stmxcsr() & ~MXCSR_EXCEPTION_FLAGS);
#else
    return control;
#endif
}

bool plugin_changed_float_mode(const struct plugin *plugin)
{
    return float_mode() != plugin->float_mode;
}

bool plugin_open(struct plugin *plugin, int device, struct opened *opened)
{
    const harness_backend *table = &plugin->table;
    harness_context *context = &plugin->context;
    *context = (harness_context){.size = sizeof *context, .device_index = device};
    if (table->open && !plugin_ok(plugin, table->open(context)))
        return false;

    harness_device *found = &context->device;
    found->name[sizeof found->name - 1] = '\0';
    if (!*found->name)
        text_copy(found->name, sizeof found->name, machine_cpu_name());
    if (!found->cache_bytes)
        found->cache_bytes = machine_cache_bytes();
    found->count = MAX(found->count, 1);
    found->shares_host_memory |= !plugin_has_own_memory(plugin);

    opened->device = *found;
    opened->measures_ceilings = table->copy && table->read;
    opened->runs_older_code = table->runs_older_code && table->runs_older_code(context);
    if (table->facts)
        table->facts(context, add_fact, opened);
    plugin->float_mode = float_mode();
    return true;
}

bool plugin_fail(struct plugin *plugin, harness_status status)
{
    enum status row = STATUS_ERROR;
    if (status == HARNESS_UNSUPPORTED)
        row = STATUS_UNSUPPORTED;
    else if (status == HARNESS_UNAVAILABLE || status == HARNESS_NO_MEMORY)
        row = STATUS_SKIPPED;
    char *message = plugin->context.message;
    outcome_set(plugin->outcome, row, "%.511s", *message ? message : "the backend gave no reason");
    *message = '\0';
    return false;
}

static bool transfer(struct plugin *plugin, bool uploads, void *to, const void *from,
                     uint64_t bytes)
{
    const harness_backend *table = &plugin->table;
    if (bytes && plugin_has_own_memory(plugin))
        return plugin_ok(
            plugin, (uploads ? table->upload : table->download)(&plugin->context, to, from, bytes));
    if (bytes)
        memcpy(to, from, bytes);
    return true;
}

bool plugin_upload(struct plugin *plugin, void *device, const void *host, uint64_t bytes)
{
    return transfer(plugin, true, device, host, bytes);
}

bool plugin_download(struct plugin *plugin, void *host, const void *device, uint64_t bytes)
{
    return transfer(plugin, false, host, device, bytes);
}

harness_primitive_fn *plugin_primitive(const struct plugin *plugin, harness_primitive primitive)
{
    harness_primitive_fn *const slots[PRIMITIVE_COUNT] = {
        [HARNESS_REDUCE] = plugin->table.reduce,
        [HARNESS_SCAN] = plugin->table.scan,
        [HARNESS_FOLD] = plugin->table.fold,
        [HARNESS_SAXPY] = plugin->table.saxpy,
    };
    return slots[primitive];
}

harness_task plugin_task(const struct task_spec *spec)
{
    const struct job *job = &spec->input.job;
    /* A batch sums its own sums, until they overflow both ways. */
    const bool breeds_nan = spec->timing == TIMING_BATCH && job->in_place &&
                            job->op == HARNESS_SUM && element_is_float(job->type);
    harness_task task = job_task(job);
    task.has_nan = spec->input.has_nan || breeds_nan;
    task.variant = spec->variant;
    memcpy(task.params, spec->params, sizeof task.params);
    return task;
}

bool plugin_supports(struct plugin *plugin, const struct task_spec *spec)
{
    const harness_backend *table = &plugin->table;
    const harness_task task = plugin_task(spec);
    if (!plugin_primitive(plugin, task.primitive))
        return outcome_set(plugin->outcome, STATUS_UNSUPPORTED, "this backend has no %s",
                           primitives[task.primitive].name);
    const uint32_t lacked = task.features & ~table->features;
    if (lacked)
        return outcome_set(plugin->outcome, STATUS_UNSUPPORTED, "this backend's features lack %s",
                           features_text(lacked).text);
    if (table->supports && !plugin_ok(plugin, table->supports(&plugin->context, &task)))
        return false;
    if (spec->cache != HARNESS_WARM && plugin_has_own_memory(plugin) && !table->evict)
        return outcome_set(plugin->outcome, STATUS_UNSUPPORTED,
                           "this backend cannot evict its device's cache; set `cache = warm`");
    return true;
}
