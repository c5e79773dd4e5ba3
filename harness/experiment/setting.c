#include "experiment/setting.h"

#include "base/alloc.h"
#include "base/span.h"

#include <stdlib.h>

struct setting *section_add(struct ini_section *section, char *name, char *value)
{
    section->settings = alloc_grow(section->settings, section->count, sizeof *section->settings);
    struct setting *setting = &section->settings[section->count++];
    setting->name = name;
    setting->value = value;
    setting->folder = ".";
    return setting;
}

void section_free(struct ini_section *section)
{
    for (size_t i = 0; i < section->count; i++) {
        struct setting *setting = &section->settings[i];
        free(setting->name);
        free(setting->value);
        free(setting->after_semicolon);
        list_free(&setting->list);
        numbers_free(&setting->numbers);
    }
    free(section->settings);
    free(section->name);
}

bool setting_locate(const struct setting *setting, unsigned lines, struct error *error)
{
    if (!setting->path)
        return error_prefix(error, "--set %s: ", excerpt_of(setting->name).text);
    if (!setting->line)
        return error_prefix(error, "%s: default `%s = %s`: ", setting->path, setting->name,
                            setting->value);
    return error_prefix(error, "%s:%u: ", setting->path, setting->line + lines);
}

bool setting_fail_semicolon(const struct setting *setting, struct error *error)
{
    error_set(error,
              "`;%s` is ambiguous: separate a list with commas, or put a space before the `;` "
              "of a comment",
              excerpt_of(setting->after_semicolon).text);
    return setting_locate(setting, 0, error);
}
