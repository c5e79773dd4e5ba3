/* A backend whose i32 sum is right, and which misbehaves as the variable UNRULY says. */
#include <harness/backend.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ESCAPE "\x1b[2J"

static bool told_to(const char *behaviour)
{
    const char *value = getenv("UNRULY");
    return value && strcmp(value, behaviour) == 0;
}

static harness_status prepare(harness_context *context, harness_task *task)
{
    if (told_to("escape"))
        return harness_fail(context, HARNESS_ERROR, "cleared" ESCAPE);
    if (task->type != HARNESS_I32 || task->op != HARNESS_SUM)
        return harness_fail(context, HARNESS_UNSUPPORTED, "only the i32 sum");
    return HARNESS_OK;
}

static harness_status reduce(harness_context *context, const harness_task *task)
{
    (void)context;
    if (told_to("print"))
        printf("%2000s\n", "called");
    if (told_to("fork")) {
        if (fork() == 0)
            pause();
        abort();
    }
    uint32_t total = task->init.u32;
    for (uint64_t i = 0; i < task->n; i++)
        total += ((const uint32_t *)task->in)[i];
    *(uint32_t *)task->out = total;
    return HARNESS_OK;
}

static void close_backend(harness_context *context)
{
    (void)context;
    puts("last words");
    if (told_to("close"))
        abort();
}

const harness_backend *harness_backend_v1(void)
{
    static const harness_variant variants[] = {{"plain", "clears the screen" ESCAPE}, {NULL, NULL}};
    static const harness_param params[] = {{"unused", "something to sweep", .default_value = 1},
                                           {.name = NULL}};
    static const harness_backend table = {
        sizeof table,     "unruly",           .reduce = reduce,       .variants = variants,
        .params = params, .prepare = prepare, .close = close_backend,
    };
    return &table;
}
