#include "experiment/param_values.h"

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

bool setting_is_param_of(const struct setting *setting, const char *owner)
{
    return setting->key == KEY_PARAM && strlen(owner) + 1 + setting->name == param_name(setting) &&
           strncasecmp(setting->name, owner, strlen(owner)) == 0;
}

static bool add_item(const struct param_info *param, const char *item, struct numbers *numbers,
                     struct error *error)
{
    const char *choices[PARAM_MAX_CHOICES];
    for (unsigned i = 0; i < param->choice_count; i++)
        choices[i] = param->choices[i];
    const int choice = text_find(item, choices, param->choice_count, sizeof *choices);
    const bool is_auto = strcasecmp(item, "auto") == 0 && param->default_value == HARNESS_AUTO;
    if (choice >= 0 || is_auto) {
        numbers_add_value(numbers, choice >= 0 ? choice : HARNESS_AUTO);
        return true;
    }
    if (param->choice_count)
        return list_fail_unknown("value", item, choices, param->choice_count, sizeof *choices,
                                 error);
    return numbers_add(numbers, item, param->min, param->max, error);
}

static bool comment_is_value(const struct param_info *param, const struct setting *setting)
{
    if (!setting->after_semicolon)
        return false;
    struct numbers scratch = {.count = 0};
    char *first = alloc_format("%.*s", (int)strcspn(setting->after_semicolon, ",;#"),
                               setting->after_semicolon);
    const bool parses = add_item(param, literal_trim(first), &scratch, &(struct error){""});
    free(first);
    numbers_free(&scratch);
    return parses;
}

/* An absent backend takes any number or word. Item i, if it is a word, is stored as -1 - i. */
static bool read_for_absent_backend(struct param_values *values, unsigned *line,
                                    struct error *error)
{
    const struct list *list = &values->setting->list;
    for (size_t i = 0; i < list->count; i++) {
        const char *item = list->items[i].text, *end = item;
        *line = list->items[i].line;
        if (numbers_add(&values->numbers, item, 0, INT64_MAX, error))
            continue;
        while (isalnum((unsigned char)*end) || (*end && strchr("_-+./", *end)))
            end++;
        if (*end || strstr(item, ".."))
            return error_prefix(error, "%s: ", values->name);
        numbers_add_value(&values->numbers, -1 - (int64_t)i);
    }
    return true;
}

static bool read_values(struct param_values *values, const struct backend_info *backend,
                        struct setting *setting, unsigned *line, struct error *error)
{
    *values = (struct param_values){.setting = setting, .name = param_name(setting), .index = -1};
    *line = 0;
    if (*backend->absent)
        return read_for_absent_backend(values, line, error);
    const char *names[HARNESS_MAX_PARAMS];
    for (unsigned i = 0; i < backend->param_count; i++)
        names[i] = backend->params[i].name;
    values->index = text_find(values->name, names, backend->param_count, sizeof *names);
    if (values->index < 0)
        return list_fail_unknown("parameter", values->name, names, backend->param_count,
                                 sizeof *names, error) ||
               error_prefix(error, "%s: ", backend->name);
    const struct param_info *param = &backend->params[values->index];
    bool ok = param->choice_count || numbers_check_commas(setting->value, param->max, false, error);
    for (size_t i = 0; ok && i < setting->list.count; i++) {
        *line = setting->list.items[i].line;
        ok = add_item(param, setting->list.items[i].text, &values->numbers, error);
    }
    return ok || error_prefix(error, "%s: ", param->name);
}

bool param_values_read(struct param_values *values, const struct backend_info *backend,
                       struct setting *setting, struct error *error)
{
    unsigned line;
    if (!read_values(values, backend, setting, &line, error))
        return setting_locate(setting, line, error);
    return values->index < 0 || !comment_is_value(&backend->params[values->index], setting) ||
           setting_fail_semicolon(setting, error);
}

struct label param_values_text(const struct param_values *values, int64_t value)
{
    return value < 0 ? excerpt_of(values->setting->list.items[-1 - value].text)
                     : literal_whole_text(value);
}

bool plan_set_param(struct variant *variant, const char *assignment, struct error *error)
{
    const char *equals = strchr(assignment, '='), *owner = variant->backend->name;
    struct setting setting = {.key = KEY_PARAM};
    setting.name = alloc_format("%.*s", equals ? (int)(equals - assignment) : 0, assignment);
    setting.value = alloc_format("%s", equals ? equals + 1 : "");
    struct param_values values = {.index = -1};
    unsigned line;
    const bool ok =
        ((strchr(literal_trim(setting.name), '.') && setting_is_param_of(&setting, owner)) ||
         error_set(error, "write %s.PARAM=VALUE", owner)) &&
        list_split(&setting.list, setting.value, error) &&
        read_values(&values, variant->backend, &setting, &line, error) &&
        (values.numbers.written == 1 || error_set(error, "give one value, not a list"));
    if (ok && values.index >= 0) {
        numbers_expand(&values.numbers);
        variant->params[values.index] = values.numbers.values[0];
    }
    numbers_free(&values.numbers);
    list_free(&setting.list);
    free(setting.name);
    free(setting.value);
    return ok || error_prefix(error, "`%s`: ", excerpt_of(assignment).text);
}
