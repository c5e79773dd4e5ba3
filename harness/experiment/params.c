#include "experiment/expand.h"

#include "base/alloc.h"
#include "base/span.h"
#include "experiment/param_values.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct param_lists {
    struct param_values items[HARNESS_MAX_PARAMS];
    size_t count;
};

/* Keeps the lists sorted by name. One that comes later replaces one of the same name. */
static bool add_param(struct param_lists *lists, const struct variant *variant,
                      struct setting *setting, struct error *error)
{
    setting->used = true;
    struct param_values values;
    const bool ok = param_values_read(&values, variant->backend, setting, error);
    if (!ok || (values.index >= 0 &&
                !(variant->backend->params[values.index].variants >> variant->index & 1))) {
        numbers_free(&values.numbers);
        return ok;
    }
    struct param_values *place = lists->items, *const end = place + lists->count;
    while (place < end && strcasecmp(place->name, values.name) < 0)
        place++;
    if (place < end && strcasecmp(place->name, values.name) == 0) {
        numbers_free(&place->numbers);
    } else if (lists->count == HARNESS_MAX_PARAMS) {
        numbers_free(&values.numbers);
        error_set(error, "no backend has more than %d parameters", HARNESS_MAX_PARAMS);
        return setting_locate(setting, 0, error);
    } else {
        memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
        lists->count++;
    }
    *place = values;
    return true;
}

/* Within a layer, a setting for the label wins over one for the backend's own name. */
static bool gather_params(struct param_lists *lists, const struct scope *scope,
                          const struct variant *variant, struct error *error)
{
    const char *const owners[] = {variant->backend->name, variant->label};
    for (int layer = LAYER_DEFAULTS; layer < LAYER_COUNT; layer++) {
        const struct ini_section *section = scope->layers[layer];
        for (int owner = 0; section && owner <= variant_has_label(variant); owner++)
            for (size_t i = 0; i < section->count; i++)
                if (setting_is_param_of(&section->settings[i], owners[owner]) &&
                    !add_param(lists, variant, &section->settings[i], error))
                    return false;
    }
    return true;
}

/* Frees `rest`, the text of the later parameters, which may be NULL. */
static char *prepend_text(const struct param_values *values, int64_t value, char *rest)
{
    char *text = alloc_format("%s=%s%s%s", values->name, param_values_text(values, value).text,
                              rest ? ";" : "", rest ? rest : "");
    free(rest);
    return text;
}

/* The last parameter varies fastest. */
static struct variant with_params(const struct param_lists *lists, struct variant variant,
                                  size_t combination)
{
    variant.params_text = NULL;
    for (size_t i = lists->count; i-- > 0;) {
        const struct param_values *values = &lists->items[i];
        const int64_t value = values->numbers.values[combination % values->numbers.count];
        combination /= values->numbers.count;
        if (values->index >= 0)
            variant.params[values->index] = value;
        else
            variant.params_text = prepend_text(values, value, variant.params_text);
    }
    if (!variant.params_text)
        variant.params_text = variant_params_text(&variant);
    return variant;
}

/* `section` is NULL if the combinations are only to be counted. */
static bool expand_variant(struct plan_section *section, const struct scope *scope,
                           const struct variant *variant, double *count, struct error *error)
{
    struct param_lists lists = {.count = 0};
    const bool ok = gather_params(&lists, scope, variant, error);
    double product = 1;
    for (size_t i = 0; ok && i < lists.count; i++) {
        struct numbers *numbers = &lists.items[i].numbers;
        lists.items[i].setting->swept_in = scope->section;
        /* Past the limit the count is only for a message, and may include repeats. */
        const bool is_past_limit = !section && *count + product > PLAN_MAX_ROWS;
        if (!is_past_limit)
            numbers_expand(numbers);
        product *= (double)(is_past_limit ? numbers->written : numbers->count);
    }
    *count += product;
    for (size_t i = 0; ok && section && i < (size_t)product; i++) {
        section->variants = alloc_grow(section->variants, section->variant_count, sizeof *variant);
        section->variants[section->variant_count++] = with_params(&lists, *variant, i);
    }
    for (size_t i = 0; i < lists.count; i++)
        numbers_free(&lists.items[i].numbers);
    return ok;
}

/* A section's parameter that no listed variant took is an error. A shared one, with a NULL
 * `section`, only needs to be right for some backend. */
static bool check_unused(const struct experiment *experiment, struct setting *setting,
                         const struct plan_section *section, struct error *error)
{
    const struct plan_request *request = experiment->request;
    char *owner =
        alloc_format("%.*s", (int)(strrchr(setting->name, '.') - setting->name), setting->name);
    const struct backend_info *backend = NULL;
    if (section) {
        const char *near = text_nearest(owner, &section->listed->label, section->listed_count,
                                        sizeof *section->listed);
        error_set(error, "`%s` is not among this section's backends%s%s%s", excerpt_of(owner).text,
                  near ? "; did you mean `" : "", near ? near : "", near ? "`?" : "");
    } else {
        backend = request->lookup(request->catalog, owner, setting->folder, error);
    }
    free(owner);
    if (!backend)
        return setting_locate(setting, 0, error);
    struct param_values values;
    const bool ok = param_values_read(&values, backend, setting, error);
    numbers_free(&values.numbers);
    return ok;
}

static bool check_settings(const struct experiment *experiment, const struct ini_section *written,
                           const struct plan_section *section, struct error *error)
{
    /* --set may have removed the backends that the file's parameters are for. */
    for (size_t i = 0; written != &experiment->command_line && i < experiment->command_line.count;
         i++)
        if (experiment->command_line.settings[i].key == KEY_BACKENDS ||
            experiment->command_line.settings[i].key == KEY_BASELINE)
            return true;
    for (size_t i = 0; written && i < written->count; i++)
        if (written->settings[i].key == KEY_PARAM && !written->settings[i].used &&
            !check_unused(experiment, &written->settings[i], section, error))
            return false;
    return true;
}

bool params_expand(struct plan_section *section, const struct scope *scope, bool expands,
                   double *count, struct error *error)
{
    *count = 0;
    for (size_t i = 0; i < section->listed_count; i++)
        if (!expand_variant(expands ? section : NULL, scope, &section->listed[i], count, error))
            return false;
    return check_settings(scope->experiment, scope->section, section, error);
}

bool params_check_shared(const struct experiment *experiment, struct error *error)
{
    return (experiment->request->only_count ||
            check_settings(experiment, experiment->defaults, NULL, error)) &&
           check_settings(experiment, &experiment->command_line, NULL, error);
}
