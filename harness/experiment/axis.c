#include "experiment/axis.h"

#include "base/alloc.h"
#include "base/span.h"
#include "experiment/plan.h"
#include "input/literal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char *param_name(const struct setting *setting)
{
    return strrchr(setting->name, '.') + 1;
}

bool axis_is_for(const struct setting *setting, const char *owner)
{
    return setting->key == KEY_PARAM && strlen(owner) + 1 + setting->name == param_name(setting) &&
           strncasecmp(setting->name, owner, strlen(owner)) == 0;
}

static bool add_item(const struct param_info *param, const char *item, struct sweep *sweep,
                     struct error *error)
{
    const char *choices[PARAM_MAX_CHOICES];
    for (unsigned i = 0; i < param->choice_count; i++)
        choices[i] = param->choices[i];
    const int choice = text_find(item, choices, param->choice_count, sizeof *choices);
    const bool is_auto = strcasecmp(item, "auto") == 0 && param->default_value == HARNESS_AUTO;
    if (choice >= 0 || is_auto) {
        sweep_add_value(sweep, choice >= 0 ? choice : HARNESS_AUTO);
        return true;
    }
    if (param->choice_count)
        return list_fail_unknown("value", item, choices, param->choice_count, sizeof *choices,
                                 error);
    return sweep_add(sweep, item, param->min, param->max, error);
}

static bool aside_is_value(const struct param_info *param, const struct setting *setting)
{
    if (!setting->aside)
        return false;
    struct sweep trial = {.count = 0};
    char *first = alloc_format("%.*s", (int)strcspn(setting->aside, ",;#"), setting->aside);
    const bool parses = add_item(param, literal_trim(first), &trial, &(struct error){""});
    free(first);
    sweep_free(&trial);
    return parses;
}

/* An absent backend takes any number or word. Numbers sweep as usual; a word is kept as the place
 * of its item, below zero. */
static bool read_blindly(struct axis *axis, unsigned *line, struct error *error)
{
    const struct list *list = &axis->setting->list;
    for (size_t i = 0; i < list->count; i++) {
        const char *item = list->items[i].text, *end = item;
        *line = list->items[i].line;
        if (sweep_add(&axis->sweep, item, 0, INT64_MAX, error))
            continue;
        while (isalnum((unsigned char)*end) || (*end && strchr("_-+./", *end)))
            end++;
        if (*end || strstr(item, ".."))
            return error_prefix(error, "%s: ", axis->name);
        sweep_add_value(&axis->sweep, -1 - (int64_t)i);
    }
    return true;
}

static bool read_axis(struct axis *axis, const struct backend_info *backend,
                      struct setting *setting, unsigned *line, struct error *error)
{
    *axis = (struct axis){.setting = setting, .name = param_name(setting), .index = -1};
    *line = 0;
    if (*backend->absent)
        return read_blindly(axis, line, error);
    const char *names[HARNESS_MAX_PARAMS];
    for (unsigned i = 0; i < backend->param_count; i++)
        names[i] = backend->params[i].name;
    axis->index = text_find(axis->name, names, backend->param_count, sizeof *names);
    if (axis->index < 0)
        return list_fail_unknown("parameter", axis->name, names, backend->param_count,
                                 sizeof *names, error) ||
               error_prefix(error, "%s: ", backend->name);
    const struct param_info *param = &backend->params[axis->index];
    bool sound = param->choice_count || sweep_check_commas(setting->value, param->max, error);
    for (size_t i = 0; sound && i < setting->list.count; i++) {
        *line = setting->list.items[i].line;
        sound = add_item(param, setting->list.items[i].text, &axis->sweep, error);
    }
    return sound || error_prefix(error, "%s: ", param->name);
}

bool axis_read(struct axis *axis, const struct backend_info *backend, struct setting *setting,
               struct error *error)
{
    unsigned line;
    if (!read_axis(axis, backend, setting, &line, error))
        return setting_blame(setting, line, error);
    return axis->index < 0 || !aside_is_value(&backend->params[axis->index], setting) ||
           setting_fail_aside(setting, error);
}

struct label axis_blind_text(const struct axis *axis, int64_t value)
{
    return value < 0 ? excerpt_of(axis->setting->list.items[-1 - value].text)
                     : literal_whole_text(value);
}

bool plan_set_param(struct variant *variant, const char *assignment, struct error *error)
{
    const char *equals = strchr(assignment, '='), *owner = variant->backend->name;
    struct setting setting = {.key = KEY_PARAM};
    setting.name = alloc_format("%.*s", equals ? (int)(equals - assignment) : 0, assignment);
    setting.value = alloc_format("%s", equals ? equals + 1 : "");
    struct axis axis = {.index = -1};
    unsigned line;
    const bool sound = ((strchr(literal_trim(setting.name), '.') && axis_is_for(&setting, owner)) ||
                        error_set(error, "write %s.PARAM=VALUE", owner)) &&
                       list_split(&setting.list, setting.value, error) &&
                       read_axis(&axis, variant->backend, &setting, &line, error) &&
                       (axis.sweep.written == 1 || error_set(error, "give one value, not a list"));
    if (sound && axis.index >= 0) {
        sweep_expand(&axis.sweep);
        variant->params[axis.index] = axis.sweep.values[0];
    }
    sweep_free(&axis.sweep);
    list_free(&setting.list);
    free(setting.name);
    free(setting.value);
    return sound || error_prefix(error, "`%s`: ", excerpt_of(assignment).text);
}
