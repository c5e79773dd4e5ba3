/* The plugin that SLOWED_PLUGIN names, made SLOWED_PERCENT slower. The slowdown is then known, and
 * the noise is the plugin's own. A device's timer is scaled. On the host, reduce and scan spin for
 * that share of the time that they took. */
#include <harness/backend.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>

static const harness_backend *real;

static harness_status timer_stop(harness_context *context, double *elapsed_us)
{
    const harness_status status = real->timer_stop(context, elapsed_us);
    *elapsed_us *= 1 + SLOWED_PERCENT / 100.0;
    return status;
}

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static harness_status run_slowly(harness_context *context, const harness_task *task)
{
    const int64_t start = now_ns();
    const harness_status status =
        (task->primitive == HARNESS_REDUCE ? real->reduce : real->scan)(context, task);
    const int64_t end = start + (now_ns() - start) * (100 + SLOWED_PERCENT) / 100;
    while (now_ns() < end)
        continue;
    return status;
}

/* Under another device name, the harness spends no time on the host's ceilings. */
static harness_status open_without_ceilings(harness_context *context)
{
    const harness_status status = real->open ? real->open(context) : HARNESS_OK;
    snprintf(context->device.name, sizeof context->device.name, "slowed host");
    return status;
}

const harness_backend *harness_backend_v1(void)
{
    static harness_backend table;
    void *library = dlopen(getenv("SLOWED_PLUGIN"), RTLD_NOW | RTLD_LOCAL);
    const harness_backend *(*entry)(void) = library ? dlsym(library, "harness_backend_v1") : NULL;
    real = entry ? entry() : NULL;
    if (!real || real->size != sizeof table || !real->reduce || !real->scan)
        return NULL;
    table = *real;
    if (real->timer_stop) {
        table.timer_stop = timer_stop;
    } else {
        table.reduce = table.scan = run_slowly;
        table.open = open_without_ceilings;
        table.copy = NULL;
        table.read = NULL;
    }
    return &table;
}
