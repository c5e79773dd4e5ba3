/* A pretend device, whose timer counts set costs and not time, so that tests know every figure.
 * It offers the i32 sum as a reduce and as a scan, and device 0 has 96 MiB of memory. */
#include "base/clock.h"

#include <harness/backend.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum { STEADY, JITTERY, WAITS, HOT };
enum { COST_US, WIDTH, DEVICE };
static const harness_variant variants[] = {
    {"steady", "each call costs `cost`, and more if the cache is cold or dirty"},
    {"jittery", "each round costs up to half as much again"},
    {"waits", "synchronises"},
    {"hot", "is throttled"},
    {NULL, NULL},
};
static const harness_param params[] = {
    {"cost", "microseconds per call", .default_value = 10},
    {"width", "becomes 7", HARNESS_AUTO, .variants = "steady"},
    {"device", "0 to 2; the times of 2 vary between processes", .default_value = 0},
    {.name = NULL},
};

static double counted_us, penalty_us, jitter;
static uint32_t variant;
static bool is_prepared;

static harness_status open_device(harness_context *context)
{
    if (context->device_index > 2)
        return harness_fail(context, HARNESS_UNAVAILABLE, "there are only three");
    context->device = (harness_device){.count = 3, .cache_bytes = 1 << 16};
    context->device.process_spread_us = context->device_index == 2 ? 1 : 0;
    snprintf(context->device.name, sizeof context->device.name, "Pretend %d",
             context->device_index);
    printf("opened by process %d\n", getpid());
    return HARNESS_OK;
}

static harness_status prepare(harness_context *context, harness_task *task)
{
    static unsigned plans;
    if (task->type != HARNESS_I32 || task->op != HARNESS_SUM)
        return harness_fail(context, HARNESS_UNSUPPORTED, "only the i32 sum");
    variant = task->variant;
    jitter = variant == JITTERY ? plans++ * 7 % 11 / 20.0 : 0;
    task->synchronises = variant == WAITS;
    if (task->params[WIDTH] == HARNESS_AUTO)
        task->params[WIDTH] = 7;
    is_prepared = true;
    return HARNESS_OK;
}

static void finish(harness_context *context, harness_task *task)
{
    (void)context, (void)task;
    is_prepared = false;
}

static harness_status renew(harness_context *context, uint64_t seed)
{
    printf("renewed with %" PRIu64 "\n", seed);
    return is_prepared ? harness_fail(context, HARNESS_ERROR, "renewed under a task") : HARNESS_OK;
}

static harness_status sum(harness_context *context, const harness_task *task)
{
    (void)context;
    const uint32_t *in = task->in;
    uint32_t *out = task->out, total = task->init.u32;
    for (uint64_t i = 0; i < task->n; i++) {
        const uint32_t before = total;
        total += in[i];
        if (task->primitive == HARNESS_SCAN)
            out[i] = task->inclusive ? total : before;
    }
    if (task->primitive == HARNESS_REDUCE)
        *out = total;
    counted_us += (double)task->params[COST_US] * (1 + jitter) + penalty_us;
    penalty_us = 0;
    return HARNESS_OK;
}

static harness_status allocate(harness_context *context, harness_memory kind, uint64_t bytes,
                               void **address)
{
    (void)kind;
    *address = aligned_alloc(256, bytes);
    return *address ? HARNESS_OK : harness_fail(context, HARNESS_NO_MEMORY, "out of memory");
}

static void release(harness_context *context, harness_memory kind, void *address)
{
    (void)context, (void)kind;
    free(address);
}

static harness_status move(harness_context *context, void *to, const void *from, uint64_t bytes)
{
    (void)context;
    memcpy(to, from, bytes);
    return HARNESS_OK;
}

static uint64_t free_bytes(harness_context *context)
{
    return context->device_index ? UINT64_MAX : 96 << 20;
}

static harness_status timer_start(harness_context *context)
{
    (void)context;
    counted_us = 0;
    return HARNESS_OK;
}

static harness_status timer_stop(harness_context *context, double *elapsed_us)
{
    (void)context;
    /* The harness holds a timer against its own clock, over batches of a few milliseconds. */
    const int64_t end_ns = clock_now_ns() + (int64_t)(1e3 * MIN(counted_us, 5000));
    while (clock_now_ns() < end_ns)
        continue;
    *elapsed_us = counted_us;
    return HARNESS_OK;
}

static harness_status evict(harness_context *context, const harness_task *task, harness_cache cache)
{
    (void)context, (void)task;
    penalty_us = cache == HARNESS_DIRTY ? 30 : 10;
    return HARNESS_OK;
}

/* Device 1 reads at 1 GB/s and copies at half that rate. Only the ceilings move this much. */
static harness_status copy(harness_context *context, void *to, const void *from, uint64_t bytes)
{
    counted_us += 4e-3 * (double)bytes;
    return bytes < 1 << 30 ? move(context, to, from, bytes) : HARNESS_OK;
}

static harness_status read_only(harness_context *context, const void *from, uint64_t bytes)
{
    (void)context, (void)from;
    counted_us += bytes ? 1e-3 * (double)bytes : 2;
    return HARNESS_OK;
}

static int32_t throttled(harness_context *context)
{
    (void)context;
    return variant == HOT;
}

const harness_backend *harness_backend_v1(void)
{
    static const harness_backend table = {
        sizeof table,
        "pretend",
        .reduce = sum,
        .scan = sum,
        .variants = variants,
        .params = params,
        .open = open_device,
        .prepare = prepare,
        .finish = finish,
        .allocate = allocate,
        .release = release,
        .upload = move,
        .download = move,
        .free_bytes = free_bytes,
        .timer_start = timer_start,
        .timer_stop = timer_stop,
        .evict = evict,
        .copy = copy,
        .read = read_only,
        .throttled = throttled,
        .renew = renew,
    };
    return &table;
}
