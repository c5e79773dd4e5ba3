#include "run/devices.h"

#include "base/alloc.h"
#include "base/machine.h"

#include <math.h>
#include <string.h>

/* How many times the read ceiling a row may reach. A busy device's ceiling may be far too low. */
static const double MOST_TIMES_CEILING = 2, MOST_TIMES_BUSY_CEILING = 8;

static struct device_ceilings *find(const struct devices *devices, const char *name)
{
    for (size_t i = 0; i < devices->count; i++)
        if (strcmp(devices->items[i].name, name) == 0)
            return &devices->items[i];
    return NULL;
}

static bool is_host(const char *name)
{
    return strcmp(name, machine_cpu_name()) == 0;
}

struct device_ceilings *devices_add(struct devices *devices, struct pool *pool,
                                    struct worker *worker, const struct opened *opened)
{
    const char *name = opened->device.name;
    struct device_ceilings *device = find(devices, name);
    /* Under a debugger or a sanitizer, rates mean nothing. */
    if (device || !(is_host(name) || opened->measures_ceilings) || pool_is_wrapped(pool))
        return device;
    devices->items = alloc_grow(devices->items, devices->count, sizeof *devices->items);
    device = &devices->items[devices->count++];
    *device = (struct device_ceilings){.worker = is_host(name) ? pool_host_worker(pool) : worker,
                                       .recorded = {NAN, NAN, NAN, false}};
    text_copy(device->name, sizeof device->name, name);
    return device;
}

bool devices_measure(struct device_ceilings *device, struct ceilings *measured)
{
    struct outcome ignored; /* rows can do without ceilings */
    if (!worker_ask(device->worker, &(struct request){.kind = REQUEST_CEILINGS},
                    pool_timeout_s(&(struct job){0}), measured, &ignored))
        return false;
    if (measured->read_gb_per_s > device->best.read_gb_per_s)
        device->best = *measured;
    return true;
}

double devices_ceiling_gb_per_s(const struct devices *devices, const char *name,
                                harness_primitive primitive)
{
    const struct device_ceilings *device = find(devices, name);
    if (!device)
        return NAN;
    return primitives[primitive].array_output ? device->recorded.copy_gb_per_s
                                              : device->recorded.read_gb_per_s;
}

/* The host's ceilings are measured with the default number of threads, and a row may use more. */
static double times_allowed(const struct device_ceilings *device, bool busy)
{
    const double more_threads =
        is_host(device->name) ? fmax(1, (double)machine_allowed_cpus() / machine_backend_threads())
                              : 1;
    return more_threads * (busy ? MOST_TIMES_BUSY_CEILING : MOST_TIMES_CEILING);
}

void devices_check_rate(struct devices *devices, const struct plan_case *planned,
                        struct row_state *row)
{
    struct device_ceilings *device = find(devices, row->opened->device.name);
    if (planned->cache == HARNESS_WARM || !device || isnan(device->recorded.read_gb_per_s))
        return;
    /* Only the input counts, since the output may stay in the cache. */
    const double gb_per_s =
        (double)job_input_bytes(&planned->job) / row->times[SAMPLE_OWN].series.median / 1e3;
    if (gb_per_s <= times_allowed(device, false) * device->best.read_gb_per_s)
        return;
    devices_measure(device, &(struct ceilings){0});
    const struct ceilings *best = &device->best;
    if (best->read_gb_per_s > 0 &&
        gb_per_s > times_allowed(device, best->busy) * best->read_gb_per_s)
        outcome_set(&row->client.outcome, STATUS_ERROR,
                    "its time means reading the input at %.4g GB/s from outside the cache, but the "
                    "device reads at most %.4g GB/s%s: it skips input, works outside the clock, or "
                    "keeps its data in the cache",
                    gb_per_s, best->read_gb_per_s,
                    best->busy ? " (measured on a busy machine)" : "");
}
