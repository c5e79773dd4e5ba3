#include "model/backend_info.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct variant variant_with_defaults(const struct backend_info *backend, unsigned index)
{
    struct variant variant = {.backend = backend, .index = index};
    for (unsigned i = 0; i < backend->param_count; i++)
        variant.params[i] = backend->params[i].default_value;
    return variant;
}

int variant_device(const struct variant *variant)
{
    for (unsigned i = 0; i < variant->backend->param_count; i++)
        if (strcmp(variant->backend->params[i].name, "device") == 0)
            return (int)variant->params[i];
    return 0;
}

struct label param_value_text(const struct param_info *param, int64_t value)
{
    struct label label = {"auto"};
    if (value >= 0 && value < param->choice_count)
        text_copy(label.text, sizeof label.text, param->choices[value]);
    else if (value != HARNESS_AUTO || param->default_value != HARNESS_AUTO)
        snprintf(label.text, sizeof label.text, "%" PRId64, value);
    return label;
}

struct setting {
    const char *name;
    struct label value;
};

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct setting *)a)->name, ((const struct setting *)b)->name);
}

char *variant_params_text(const struct variant *variant)
{
    struct setting settings[HARNESS_MAX_PARAMS];
    size_t count = 0;
    for (unsigned i = 0; i < variant->backend->param_count; i++) {
        const struct param_info *param = &variant->backend->params[i];
        if (param->variants >> variant->index & 1)
            settings[count++] =
                (struct setting){param->name, param_value_text(param, variant->params[i])};
    }
    qsort(settings, count, sizeof *settings, by_name);
    char *text = alloc_zeroed(count, NAME_BYTES + sizeof(struct label) + 1), *end = text;
    for (size_t i = 0; i < count; i++)
        end += sprintf(end, "%s%s=%s", i ? ";" : "", settings[i].name, settings[i].value.text);
    return text;
}
