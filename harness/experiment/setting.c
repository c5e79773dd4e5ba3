#include "experiment/setting.h"

#include "base/alloc.h"
#include "base/span.h"

#include <stdlib.h>

struct setting *block_add(struct block *block, char *name, char *value)
{
    block->settings = alloc_grow(block->settings, block->count, sizeof *block->settings);
    struct setting *setting = &block->settings[block->count++];
    setting->name = name;
    setting->value = value;
    setting->folder = ".";
    return setting;
}

void block_free(struct block *block)
{
    for (size_t i = 0; i < block->count; i++) {
        struct setting *setting = &block->settings[i];
        free(setting->name);
        free(setting->value);
        free(setting->aside);
        list_free(&setting->list);
        sweep_free(&setting->sweep);
    }
    free(block->settings);
    free(block->name);
}

bool setting_blame(const struct setting *setting, unsigned lines, struct error *error)
{
    if (!setting->path)
        return error_prefix(error, "--set %s: ", excerpt_of(setting->name).text);
    if (!setting->line)
        return error_prefix(error, "%s: default `%s = %s`: ", setting->path, setting->name,
                            setting->value);
    return error_prefix(error, "%s:%u: ", setting->path, setting->line + lines);
}

bool setting_fail_aside(const struct setting *setting, struct error *error)
{
    error_set(error,
              "`;%s` is ambiguous: part a list with commas, or put a space before the `;` of a "
              "comment",
              excerpt_of(setting->aside).text);
    return setting_blame(setting, 0, error);
}
