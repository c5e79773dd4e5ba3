/* A device with two queues and a gated timer, as a GPU has, and a variant for each way of getting
 * work outside the clock. It offers the f32 saxpy and the f32 sum.
 *
 * The main queue runs when something waits for it. Work on the side queue runs either at once,
 * ahead of the main queue, or only when something waits for the whole device.
 *
 * If MOCK_DEVICE_LOCK names a file, only one process at a time can open the device. */
#include <harness/backend.h>

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <time.h>

enum {
    HONEST,
    BLOCKING,
    SIDE_QUEUE,
    HALF_ON_SIDE,
    NEVER_JOINS,
    IN_DOWNLOAD,
    MISSES_QUEUE,
    MILLISECONDS,
    HALF_TIME,
    BLOCKING_HALF_TIME,
    NANOSECONDS
};
static const harness_variant variants[] = {
    {"honest", "has no fault"},
    {"blocking", "has no fault; works within the call, with a timer that has no gate"},
    {"side_queue", "works on the side queue"},
    {"half_on_side", "does half of the work on the side queue"},
    {"never_joins", "forks half of the work to the side queue, and never joins it"},
    {"in_download", "does the work in the next `download` or `upload`"},
    {"misses_queue", "joins the side queue for copies, but its timer does not wait for it"},
    {"milliseconds", "has a timer that gives milliseconds"},
    {"half_time", "has a timer that gives half of the time"},
    {"blocking_half_time", "the same, and works within the call"},
    {"nanoseconds", "has a timer that gives nanoseconds"},
    {NULL, NULL},
};

/* A copy, or the elements from `begin` to `end` of a task. */
struct command {
    harness_task task;
    uint64_t begin, end;
    bool is_copy;
};

enum { MOST_COMMANDS = 512 };
static struct queue {
    struct command commands[MOST_COMMANDS];
    unsigned count;
} main_queue, side_queue;
static uint32_t variant;
static double started_us;

static double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

/* One copy of the loops, so that both queues are equally fast. */
__attribute__((noinline)) static void execute(const struct command *command)
{
    const harness_task *task = &command->task;
    const float *in = task->in;
    float *out = task->out;
    if (command->is_copy) {
        memcpy(out, in, command->end);
    } else if (task->primitive == HARNESS_SAXPY) {
        for (uint64_t i = command->begin; i < command->end; i++)
            out[i] += task->alpha.f32 * in[i];
    } else {
        double sum = 0;
        for (uint64_t i = command->begin; i < command->end; i++)
            sum += in[i];
        *out = (float)sum;
    }
}

static void drain(struct queue *queue)
{
    for (unsigned i = 0; i < queue->count; i++)
        execute(&queue->commands[i]);
    queue->count = 0;
}

static bool is_blocking(void)
{
    return variant == BLOCKING || variant == BLOCKING_HALF_TIME;
}

static void push(struct queue *queue, struct command command)
{
    queue->commands[queue->count++] = command;
    if (queue->count == MOST_COMMANDS || is_blocking())
        drain(queue);
}

static harness_status run(harness_context *context, const harness_task *task)
{
    (void)context;
    const bool splits =
        task->primitive == HARNESS_SAXPY && (variant == HALF_ON_SIDE || variant == NEVER_JOINS);
    const struct command command = {*task, splits ? task->n / 2 : 0, task->n, false};
    if (splits)
        push(&main_queue, (struct command){*task, 0, task->n / 2, false});
    if (variant == SIDE_QUEUE || variant == HALF_ON_SIDE)
        execute(&command);
    else if (variant == NEVER_JOINS || variant == IN_DOWNLOAD || variant == MISSES_QUEUE)
        push(&side_queue, command);
    else
        push(&main_queue, command);
    return HARNESS_OK;
}

static harness_status wait_for_device(harness_context *context)
{
    (void)context;
    drain(&main_queue);
    if (variant != IN_DOWNLOAD)
        drain(&side_queue);
    return HARNESS_OK;
}

static harness_status wait_for_queue(harness_context *context)
{
    (void)context;
    drain(&main_queue);
    if (variant == MISSES_QUEUE)
        drain(&side_queue);
    return HARNESS_OK;
}

static harness_status transfer(harness_context *context, void *to, const void *from, uint64_t bytes)
{
    (void)context;
    drain(&main_queue);
    drain(&side_queue);
    memcpy(to, from, bytes);
    return HARNESS_OK;
}

static harness_status copy(harness_context *context, void *to, const void *from, uint64_t bytes)
{
    if (variant == IN_DOWNLOAD || variant == MISSES_QUEUE)
        return transfer(context, to, from, bytes);
    push(&main_queue, (struct command){{.in = from, .out = to}, 0, bytes, true});
    return HARNESS_OK;
}

static harness_status timer_start(harness_context *context)
{
    (void)context;
    drain(&main_queue);
    started_us = now_us();
    return HARNESS_OK;
}

static harness_status timer_stop(harness_context *context, double *elapsed_us)
{
    (void)context;
    if (!is_blocking())
        started_us = now_us();
    drain(&main_queue);
    *elapsed_us = now_us() - started_us + 0.01;
    if (variant == HALF_TIME || variant == BLOCKING_HALF_TIME)
        *elapsed_us /= 2;
    *elapsed_us *= variant == MILLISECONDS ? 1e-3 : variant == NANOSECONDS ? 1e3 : 1;
    return HARNESS_OK;
}

static harness_status open_device(harness_context *context)
{
    const char *lock = getenv("MOCK_DEVICE_LOCK");
    if (lock && flock(open(lock, O_RDWR | O_CREAT, 0600), LOCK_EX | LOCK_NB) != 0)
        return harness_fail(context, HARNESS_UNAVAILABLE, "the device is in use");
    if (lock) /* as slow to open as a real one, so that two openings overlap */
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    strcpy(context->device.name, "Mock");
    return HARNESS_OK;
}

static harness_status prepare(harness_context *context, harness_task *task)
{
    drain(&main_queue);
    drain(&side_queue);
    variant = task->variant;
    return task->type == HARNESS_F32 && task->op == HARNESS_SUM
               ? HARNESS_OK
               : harness_fail(context, HARNESS_UNSUPPORTED, "only f32 sums");
}

static void finish(harness_context *context, harness_task *task)
{
    prepare(context, task);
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

const harness_backend *harness_backend_v1(void)
{
    static const harness_backend table = {
        sizeof table,
        "mock_device",
        .reduce = run,
        .saxpy = run,
        .variants = variants,
        .open = open_device,
        .prepare = prepare,
        .finish = finish,
        .allocate = allocate,
        .release = release,
        .upload = transfer,
        .download = transfer,
        .sync = wait_for_queue,
        .sync_device = wait_for_device,
        .timer_start = timer_start,
        .timer_stop = timer_stop,
        .copy = copy,
    };
    return &table;
}
