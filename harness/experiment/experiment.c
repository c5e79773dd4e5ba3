#include "experiment/experiment.h"

#include "base/alloc.h"
#include "base/span.h"
#include "experiment/keys.h"
#include "input/literal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *const defaults_name = "defaults";

static bool locate_section(const struct experiment *experiment, const struct ini_section *section,
                           struct error *error)
{
    return error_prefix(error, "%s:%u: section `[%s]` ", experiment->file.path, section->line,
                        excerpt_of(section->name).text);
}

static int by_name_then_line(const void *a, const void *b)
{
    const struct ini_section *left = a, *right = b;
    const int order = strcasecmp(left->name, right->name);
    return order ? order : (int)left->line - (int)right->line;
}

static bool check_repeats(const struct experiment *experiment, struct error *error)
{
    const size_t count = experiment->file.count;
    struct ini_section *sorted = alloc_zeroed(count, sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = experiment->file.sections[i];
    qsort(sorted, count, sizeof *sorted, by_name_then_line);
    size_t i = 1;
    while (i < count && strcasecmp(sorted[i - 1].name, sorted[i].name) != 0)
        i++;
    if (i < count) {
        error_set(error, "is repeated; it began on line %u", sorted[i - 1].line);
        locate_section(experiment, &sorted[i], error);
    }
    free(sorted);
    return i >= count;
}

/* Run as an experiment, `[DEFAULT]` would quietly leave the other sections without its settings. */
static bool is_misspelt_defaults(const struct experiment *experiment,
                                 const struct ini_section *section)
{
    return !experiment->defaults && experiment->file.count > 1 &&
           tolower((unsigned char)*section->name) == 'd' &&
           !strpbrk(section->name, "0123456789_") &&
           text_nearest(section->name, &defaults_name, 1, 0);
}

static bool parse_sections(struct experiment *experiment, struct error *error)
{
    struct ini_section *const sections = experiment->file.sections;
    for (size_t i = 0; i < experiment->file.count; i++)
        if (strcasecmp(sections[i].name, defaults_name) == 0)
            experiment->defaults = &sections[i];
    for (size_t i = 0; i < experiment->file.count; i++) {
        if (!sections[i].count || is_misspelt_defaults(experiment, &sections[i])) {
            error_set(error, sections[i].count ? "would run as an experiment of its own; did you "
                                                 "mean `[defaults]`?"
                                               : "is empty");
            return locate_section(experiment, &sections[i], error);
        }
        if (!keys_parse(&sections[i], error))
            return false;
    }
    return true;
}

static bool parse_overrides(struct experiment *experiment, struct error *error)
{
    for (size_t i = 0; i < experiment->request->override_count; i++) {
        char *copy = alloc_format("%s", experiment->request->overrides[i]), *value = copy;
        const char *name = literal_trim(strsep(&value, "="));
        if (value)
            section_add(&experiment->command_line, alloc_format("%s", name),
                        alloc_format("%s", literal_trim(value)));
        free(copy);
        if (!value)
            return error_set(error, "--set needs KEY=VALUE, not `%s`",
                             excerpt_of(experiment->request->overrides[i]).text);
    }
    return keys_parse(&experiment->command_line, error);
}

static bool select_sections(struct experiment *experiment, struct error *error)
{
    const struct plan_request *request = experiment->request;
    const char **names = alloc_zeroed(experiment->file.count, sizeof *names);
    experiment->selected = alloc_zeroed(experiment->file.count, sizeof(struct ini_section *));
    size_t count = 0;
    for (size_t i = 0; i < experiment->file.count; i++) {
        struct ini_section *section = &experiment->file.sections[i];
        if (section == experiment->defaults)
            continue;
        names[count++] = section->name;
        if (!request->only_count ||
            text_find(section->name, request->only, request->only_count, sizeof(char *)) >= 0)
            experiment->selected[experiment->selected_count++] = section;
    }
    bool ok = count || error_set(error,
                                 "%s:1: there is no experiment here; add a section such as "
                                 "`[sums]`, with `primitive` and `size`",
                                 request->path);
    for (size_t i = 0; ok && i < request->only_count; i++) {
        ok = text_find(request->only[i], names, count, sizeof *names) >= 0 ||
             list_fail_unknown("section", request->only[i], names, count, sizeof *names, error) ||
             error_prefix(error, "%s: --only: ", request->path);
    }
    free(names);
    return ok;
}

bool experiment_load(struct experiment *experiment, const struct plan_request *request,
                     struct error *error)
{
    *experiment = (struct experiment){.request = request};
    keys_add_defaults(&experiment->built_in, request->path);
    return keys_parse(&experiment->built_in, error) &&
           ini_file_read(&experiment->file, request->path, error) &&
           check_repeats(experiment, error) && parse_sections(experiment, error) &&
           parse_overrides(experiment, error) && select_sections(experiment, error);
}

void experiment_free(struct experiment *experiment)
{
    ini_file_free(&experiment->file);
    section_free(&experiment->built_in);
    section_free(&experiment->command_line);
    free(experiment->selected);
}

struct scope experiment_scope(const struct experiment *experiment, size_t number)
{
    struct scope scope = {
        .experiment = experiment,
        .section = experiment->selected[number],
        .layers = {&experiment->built_in, experiment->defaults, experiment->selected[number],
                   &experiment->command_line},
    };
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        const struct ini_section *written = scope.layers[layer];
        for (size_t i = 0; written && i < written->count; i++)
            for (int key = 0; key < KEY_COUNT; key++)
                if (keys_replaces(written->settings[i].key, key))
                    scope.settings[key] = NULL;
        for (size_t i = 0; written && i < written->count; i++)
            if (written->settings[i].key != KEY_PARAM)
                scope.settings[written->settings[i].key] = &written->settings[i];
    }
    for (int key = 0; key < KEY_COUNT; key++)
        if (scope.settings[key] && scope.settings[key]->numbers.written)
            numbers_expand(&scope.settings[key]->numbers);
    return scope;
}

struct key_values scope_values(const struct scope *scope, enum key key, const int64_t *otherwise)
{
    const struct setting *setting = key < KEY_COUNT ? scope->settings[key] : NULL;
    return setting ? (struct key_values){setting->numbers.values, setting->numbers.count}
                   : (struct key_values){otherwise, 1};
}

bool scope_locate(const struct scope *scope, struct error *error)
{
    return locate_section(scope->experiment, scope->section, error);
}
