/* A backend's table whose slots call Python. For a GPU, the device's slots are cuda_common's. */
#include "base/clock.h"
#include "python/declaration.h"
#include "python/exports.h"
#include "python/gpu.h"
#include "python/task_text.h"
#include "stats/stats.h"
#include "worker/serve.h"

#include <dlfcn.h>
#include <stdlib.h>

/* A process has one interpreter and serves one backend. */
static struct {
    struct python_hooks hooks;
    const char *gpu_library;
    const struct python_gpu *gpu; /* NULL on the host, and in a build without CUDA */
    harness_context *context;

    /* The arguments of the slot that is calling Python. */
    harness_task *task;
    harness_fact_fn *emit;
    void *sink;
    const char **output;

    void *scalar; /* holds a returned number, where both the host and the device can read it */
} bridge;

void python_explain(const char *message)
{
    text_copy(bridge.context->message, sizeof bridge.context->message, message);
}

static harness_status open_backend(harness_context *context)
{
    static harness_value on_host;
    bridge.scalar = &on_host;
    if (declaration_get()->on_gpu && !bridge.gpu)
        return harness_fail(context, HARNESS_UNAVAILABLE,
                            "not built: this harness was built without CUDA");
    harness_status status = bridge.gpu ? bridge.gpu->table.open(context) : HARNESS_OK;
    if (bridge.gpu && status == HARNESS_OK)
        status = bridge.gpu->table.allocate(context, HARNESS_PINNED_MEMORY, sizeof on_host,
                                            &bridge.scalar);
    return status == HARNESS_OK ? bridge.hooks.open(context->device_index) : status;
}

void python_add_fact(const char *key, const char *value)
{
    bridge.emit(bridge.sink, key, value);
}

/* How cuda_common was compiled says nothing of the kernels that are timed. */
static void add_device_fact(void *unused, const char *key, const char *value)
{
    (void)unused;
    if (strncmp(key, "compile", strlen("compile")) != 0 && strcmp(key, "flags") != 0 &&
        strcmp(key, "runtime") != 0)
        python_add_fact(key, value);
}

static void report_facts(harness_context *context, harness_fact_fn *emit, void *sink)
{
    bridge.emit = emit;
    bridge.sink = sink;
    if (bridge.gpu)
        bridge.gpu->table.facts(context, add_device_fact, NULL);
    bridge.hooks.facts();
}

double python_time_run_us(void)
{
    enum { BATCHES = 51, CALLS = 32 };
    double times_us[BATCHES];
    for (int batch = 0; batch < BATCHES; batch++) {
        const int64_t start_ns = clock_now_ns();
        for (int call = 0; call < CALLS; call++)
            bridge.hooks.run();
        times_us[batch] = 1e6 * clock_seconds_since(start_ns) / CALLS;
    }
    return stats_median(times_us, BATCHES);
}

static harness_status pass_task(harness_status (*hook)(const char *), const harness_task *task)
{
    char *text = task_text(task, bridge.gpu ? bridge.gpu->stream(bridge.context) : NULL);
    const harness_status status = hook(text);
    free(text);
    return status;
}

static harness_status supports(harness_context *context, const harness_task *task)
{
    (void)context;
    return pass_task(bridge.hooks.supports, task);
}

void python_set_param(unsigned index, int64_t value)
{
    bridge.task->params[index] = value;
}

void python_set_synchronises(void)
{
    bridge.task->synchronises = 1;
}

harness_status python_run_waits(double limit_s, bool *waits)
{
    return bridge.gpu->call_waits(bridge.context, bridge.hooks.run, limit_s, waits);
}

static harness_status wait_for_gpu(harness_context *context)
{
    return bridge.gpu ? bridge.gpu->table.sync_device(context) : HARNESS_OK;
}

/* Python makes a first call here, so the GPU is idle before and after. */
static harness_status prepare(harness_context *context, harness_task *task)
{
    bridge.task = task;
    harness_status status = wait_for_gpu(context);
    if (status == HARNESS_OK)
        status = pass_task(bridge.hooks.prepare, task);
    return status == HARNESS_OK ? wait_for_gpu(context) : status;
}

static harness_status run(harness_context *context, const harness_task *task)
{
    (void)context, (void)task;
    return bridge.hooks.run();
}

void python_output_array(const char *address)
{
    *bridge.output = address;
}

static void output_value(harness_value value)
{
    element_store(bridge.task->out_type, bridge.scalar, 0, value);
    python_output_array(bridge.scalar);
}

void python_output_real(double value)
{
    output_value(element_from_real(bridge.task->out_type, value));
}

void python_output_integer(int64_t value)
{
    output_value(element_from_integer(bridge.task->out_type, value));
}

static harness_status find_output(harness_context *context, const char **address)
{
    (void)context;
    bridge.output = address;
    return bridge.hooks.find_output();
}

static void finish(harness_context *context, harness_task *task)
{
    (void)task;
    wait_for_gpu(context); /* Python is about to free what queued work may use */
    bridge.hooks.finish();
}

static const struct python_gpu *load_gpu(void)
{
    void *library = dlopen(bridge.gpu_library, RTLD_NOW | RTLD_LOCAL);
    const struct python_gpu *(*get)(void) = library ? dlsym(library, "python_gpu_get") : NULL;
    return get ? get() : NULL;
}

static bool load(struct plugin *plugin, const char *path)
{
    bridge.context = &plugin->context;
    harness_backend *table = &plugin->table;
    if (!plugin_ok(plugin, bridge.hooks.load()))
        return false;
    const struct declaration *declared = declaration_get();
    bridge.gpu = declared->on_gpu ? load_gpu() : NULL;
    if (bridge.gpu) {
        *table = bridge.gpu->table;
        table->runs_older_code = NULL; /* frameworks compile their own kernels */
    }
    table->name = backend_name_of_file(path);
    table->help = declared->help;
    table->features = declared->features;
    table->variants = declared->variants;
    table->params = declared->params;
    table->reduce = declared->offers[HARNESS_REDUCE] ? run : NULL;
    table->scan = declared->offers[HARNESS_SCAN] ? run : NULL;
    table->fold = declared->offers[HARNESS_FOLD] ? run : NULL;
    table->saxpy = declared->offers[HARNESS_SAXPY] ? run : NULL;
    table->open = open_backend;
    table->facts = report_facts;
    table->supports = supports;
    table->prepare = prepare;
    table->finish = finish;
    plugin->find_output = find_output;
    return true;
}

int python_serve(const char *path, const char *gpu_library, const struct python_hooks *given)
{
    bridge.hooks = *given;
    bridge.gpu_library = gpu_library;
    return serve_plugin(path, load);
}

static bool skip(struct plugin *plugin, const char *reason)
{
    return outcome_set(plugin->outcome, STATUS_SKIPPED, "%.511s", reason);
}

int python_serve_nothing(const char *reason)
{
    return serve_plugin(reason, skip);
}
