#include "python/task_text.h"

#include "base/buffer.h"
#include "model/job.h"

#include <inttypes.h>

static void put_value(FILE *to, const char *key, harness_type type, harness_value value)
{
    if (element_is_float(type))
        fprintf(to, "\"%s\":\"%a\",", key, element_to_real(type, value));
    else
        fprintf(to, "\"%s\":%s,", key, element_format(type, value).text);
}

char *task_text(const harness_task *task, const void *stream)
{
    const struct {
        const char *key, *value;
    } words[] = {
        {"primitive", primitives[task->primitive].name},
        {"op", op_names[task->op]},
        {"type", element_types[task->type].name},
        {"out_type", element_types[task->out_type].name},
    };
    const struct {
        const char *key;
        uint64_t value;
    } numbers[] = {
        {"n", task->n},
        {"outer", task->outer},
        {"length", task->length},
        {"inner", task->inner},
        {"segments", task->segments},
        {"longest_segment", task->longest_segment},
        {"inclusive", task->inclusive != 0},
        {"in_place", task->in_place != 0},
        {"has_nan", task->has_nan != 0},
        {"variant", task->variant},
        {"in", (uintptr_t)task->in},
        {"in_b", (uintptr_t)task->in_b},
        {"out", (uintptr_t)task->out},
        {"offsets", (uintptr_t)task->offsets},
        {"stream", (uintptr_t)stream},
    };
    struct buffer buffer;
    FILE *to = buffer_open(&buffer);
    fprintf(to, "{\"features\":\"%s\",", features_text(task->features).text);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        fprintf(to, "\"%s\":\"%s\",", words[i].key, words[i].value);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        fprintf(to, "\"%s\":%" PRIu64 ",", numbers[i].key, numbers[i].value);
    put_value(to, "init", task->out_type, task->init);
    put_value(to, "identity", task->out_type, element_identity(task->out_type, task->op));
    put_value(to, "alpha", task->type, task->alpha);
    fputs("\"params\":[", to);
    for (int i = 0; i < HARNESS_MAX_PARAMS; i++)
        fprintf(to, "%s%" PRId64, i ? "," : "", task->params[i]);
    fputs("]}", to);
    return buffer_close(&buffer);
}
