#include "model/backend_info.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool backend_is_path(const char *name)
{
    return strchr(name, '/') || text_ends_with(name, ".so") || backend_path_is_python(name);
}

bool backend_path_is_python(const char *path)
{
    return text_ends_with(path, ".py");
}

char *backend_name_of_file(const char *path)
{
    const char *file = basename(path), *end = strrchr(file, '.');
    if (text_ends_with(file, PYTHON_BACKEND_SUFFIX))
        end = file + strlen(file) - strlen(PYTHON_BACKEND_SUFFIX);
    if (!backend_path_is_python(file) && strncmp(file, "lib", strlen("lib")) == 0)
        file += strlen("lib");
    return alloc_format("%.*s", (int)(end ? (size_t)(end - file) : strlen(file)), file);
}

struct variant variant_with_defaults(const struct backend_info *backend, unsigned index)
{
    struct variant variant = {backend, index, .label = backend->name,
                              .name = backend->variants[index].name};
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
    if (value >= 0 && value < param->choice_count)
        return text_label("%s", param->choices[value]);
    const bool is_auto = value == HARNESS_AUTO && param->default_value == HARNESS_AUTO;
    return is_auto ? text_label("auto") : text_label("%" PRId64, value);
}

static int by_name(const void *a, const void *b)
{
    return strcmp((*(struct param_info *const *)a)->name, (*(struct param_info *const *)b)->name);
}

char *variant_params_text(const struct variant *variant)
{
    const struct param_info *params = variant->backend->params, *sorted[HARNESS_MAX_PARAMS];
    size_t count = 0;
    for (unsigned i = 0; i < variant->backend->param_count; i++)
        if (params[i].variants >> variant->index & 1)
            sorted[count++] = &params[i];
    qsort(sorted, count, sizeof(struct param_info *), by_name);
    char text[HARNESS_MAX_PARAMS * (NAME_BYTES + sizeof(struct label) + 1)], *end = text;
    for (size_t i = 0; i < count; i++)
        end += sprintf(end, "%s%s=%s", i ? ";" : "", sorted[i]->name,
                       param_value_text(sorted[i], variant->params[sorted[i] - params]).text);
    return alloc_format("%.*s", (int)(end - text), text);
}
