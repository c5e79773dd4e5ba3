/* Copies a plugin's variants and parameters out of its table, and checks them on the way. */
#include "worker/plugin.h"

#include "base/alloc.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static bool fail(struct plugin *plugin, const char *name, const char *flaw)
{
    return outcome_set(plugin->outcome, STATUS_ERROR, "the backend has a faulty table: `%s` %s",
                       name, flaw);
}

static bool copy_names(struct plugin *plugin, const char *name, const char *help,
                       char name_copy[static NAME_BYTES], char help_copy[static HELP_BYTES])
{
    if (!*name || strlen(name) >= NAME_BYTES)
        return fail(plugin, name, "is not a name of 1 to 63 bytes");
    text_copy(name_copy, NAME_BYTES, name);
    text_copy(help_copy, HELP_BYTES, help ? help : "");
    return true;
}

static bool describe_variants(struct plugin *plugin, struct backend_info *info)
{
    static const harness_variant only_default[] = {{"default", NULL}, {NULL, NULL}};
    const harness_variant *variant = plugin->table.variants;
    for (variant = variant && variant->name ? variant : only_default; variant->name; variant++) {
        if (info->variant_count == HARNESS_MAX_VARIANTS)
            return fail(plugin, variant->name, "is past the limit of 64 variants");
        for (unsigned i = 0; i < info->variant_count; i++)
            if (strcasecmp(info->variants[i].name, variant->name) == 0)
                return fail(plugin, variant->name, "names two variants");
        struct variant_info *copy = &info->variants[info->variant_count++];
        if (!copy_names(plugin, variant->name, variant->help, copy->name, copy->help))
            return false;
    }
    return true;
}

static uint64_t matching_variants(const struct backend_info *info, const char *globs)
{
    uint64_t mask = 0;
    char *words = alloc_format("%s", globs ? globs : "*"), *rest = NULL;
    for (char *glob = strtok_r(words, " ", &rest); glob; glob = strtok_r(NULL, " ", &rest))
        for (unsigned i = 0; i < info->variant_count; i++)
            mask |= (uint64_t)(fnmatch(glob, info->variants[i].name, 0) == 0) << i;
    free(words);
    return mask;
}

static bool copy_choices(const char *choices, struct param_info *param)
{
    char *words = alloc_format("%s", choices), *rest = NULL;
    const char *word = strtok_r(words, " ", &rest);
    for (; word && param->choice_count < PARAM_MAX_CHOICES && strlen(word) < sizeof *param->choices;
         word = strtok_r(NULL, " ", &rest))
        text_copy(param->choices[param->choice_count++], sizeof *param->choices, word);
    const bool all_copied = !word;
    free(words);
    param->min = 0;
    param->max = (int64_t)param->choice_count - 1;
    return all_copied;
}

static bool describe_params(struct plugin *plugin, struct backend_info *info)
{
    for (const harness_param *param = plugin->table.params; param && param->name; param++) {
        if (info->param_count == HARNESS_MAX_PARAMS)
            return fail(plugin, param->name, "is past the limit of 16 parameters");
        struct param_info *copy = &info->params[info->param_count++];
        if (!copy_names(plugin, param->name, param->help, copy->name, copy->help))
            return false;
        copy->default_value = param->default_value;
        copy->min = param->min;
        copy->max = param->min || param->max ? param->max : INT64_MAX;
        copy->variants = matching_variants(info, param->variants);
        if (param->choices && !copy_choices(param->choices, copy))
            return fail(plugin, param->name, "is past the limit of 16 choices of 31 bytes each");
        if (copy->default_value != HARNESS_AUTO &&
            (copy->default_value < copy->min || copy->default_value > copy->max))
            return fail(plugin, param->name, "has a default outside its own range");
    }
    return true;
}

bool plugin_describe(struct plugin *plugin, struct backend_info *info)
{
    for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        info->offers[primitive] = plugin_primitive(plugin, (harness_primitive)primitive) != NULL;
    info->features = plugin->table.features;
    return copy_names(plugin, plugin->table.name, plugin->table.help, info->name, info->help) &&
           describe_variants(plugin, info) && describe_params(plugin, info);
}
