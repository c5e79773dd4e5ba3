/* The one plugin that a worker has loaded. */
#ifndef HARNESS_WORKER_PLUGIN_H
#define HARNESS_WORKER_PLUGIN_H

#include "worker/protocol.h"

enum { MOST_TIMED_CALLS = 64 }; /* between timer_start and timer_stop, as the contract promises */

struct plugin {
    void *library;         /* never unloaded: OpenMP's threads would outlive their code */
    harness_backend table; /* a copy, with zeros past the end of an older one */
    harness_context context;
    /* NULL, unless a call may return a new array in place of writing `out`, as one in Python may.
     * If the last call did, this gives that array's address, which holds until the next call. */
    harness_status (*find_output)(harness_context *context, const char **address);
    uint64_t float_mode;     /* as `open` left it */
    struct outcome *outcome; /* where every function of a worker reports its failure */
};

/* Fills in `table` from the file. plugin_load does so for a shared library. */
typedef bool plugin_load_fn(struct plugin *plugin, const char *path);
bool plugin_load(struct plugin *plugin, const char *path);
bool plugin_describe(struct plugin *plugin, struct backend_info *info);
bool plugin_open(struct plugin *plugin, int device, struct opened *opened);

/* Turns what a slot returned into an outcome. */
bool plugin_fail(struct plugin *plugin, harness_status status);

static inline bool plugin_ok(struct plugin *plugin, harness_status status)
{
    return status == HARNESS_OK || plugin_fail(plugin, status);
}

static inline bool plugin_sync(struct plugin *plugin)
{
    return !plugin->table.sync || plugin_ok(plugin, plugin->table.sync(&plugin->context));
}

/* The wait to use outside a clock. */
static inline bool plugin_sync_device(struct plugin *plugin)
{
    return plugin->table.sync_device
               ? plugin_ok(plugin, plugin->table.sync_device(&plugin->context))
               : plugin_sync(plugin);
}

static inline bool plugin_has_own_memory(const struct plugin *plugin)
{
    return plugin->table.allocate != NULL;
}

/* True if a call is over when it returns, with nothing to wait for or to move. */
static inline bool plugin_is_plain_function(const struct plugin *plugin)
{
    const harness_backend *table = &plugin->table;
    return !table->allocate && !table->sync && !table->timer_start && !table->run_to_host;
}

/* The slots of these names, or memcpy for a backend in host memory. They use this thread alone, so
 * they leave a backend's waiting threads on their cores. */
bool plugin_upload(struct plugin *plugin, void *device, const void *host, uint64_t bytes);
bool plugin_download(struct plugin *plugin, void *host, const void *device, uint64_t bytes);

static inline bool plugin_copy(struct plugin *plugin, void *to, const void *from, uint64_t bytes)
{
    return plugin_ok(plugin, plugin->table.copy(&plugin->context, to, from, bytes));
}

/* True if this thread's rounding or flush-to-zero setting is not as `open` left it. */
bool plugin_changed_float_mode(const struct plugin *plugin);

harness_primitive_fn *plugin_primitive(const struct plugin *plugin, harness_primitive primitive);

/* The task as a plugin sees it, without its arrays. */
harness_task plugin_task(const struct task_spec *spec);

bool plugin_supports(struct plugin *plugin, const struct task_spec *spec);

#endif
