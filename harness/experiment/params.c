#include "experiment/params.h"

#include "base/alloc.h"
#include "base/span.h"
#include "experiment/axis.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct axes {
    struct axis items[HARNESS_MAX_PARAMS];
    size_t count;
};

/* Keeps the axes sorted by name. One that comes later takes the place of its namesake. */
static bool add_axis(struct axes *axes, const struct member *member, struct setting *setting,
                     struct error *error)
{
    setting->used = true;
    struct axis axis;
    const bool sound = axis_read(&axis, member->backend, setting, error);
    if (!sound || (axis.index >= 0 &&
                   !(member->backend->params[axis.index].variants >> member->variant & 1))) {
        sweep_free(&axis.sweep);
        return sound;
    }
    struct axis *place = axes->items, *const end = place + axes->count;
    while (place < end && strcasecmp(place->name, axis.name) < 0)
        place++;
    if (place < end && strcasecmp(place->name, axis.name) == 0) {
        sweep_free(&place->sweep);
    } else if (axes->count == HARNESS_MAX_PARAMS) {
        sweep_free(&axis.sweep);
        error_set(error, "no backend has more than %d parameters", HARNESS_MAX_PARAMS);
        return setting_blame(setting, 0, error);
    } else {
        memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
        axes->count++;
    }
    *place = axis;
    return true;
}

/* Within a layer, a setting for the label wins over one for the backend's own name. */
static bool gather_axes(struct axes *axes, const struct scope *scope, const struct member *member,
                        struct error *error)
{
    const char *const owners[] = {member->backend->name, member->label};
    for (int layer = LAYER_DEFAULTS; layer < LAYER_COUNT; layer++) {
        const struct block *block = scope->layers[layer];
        for (int owner = 0; block && owner <= member->renamed; owner++)
            for (size_t i = 0; i < block->count; i++)
                if (axis_is_for(&block->settings[i], owners[owner]) &&
                    !add_axis(axes, member, &block->settings[i], error))
                    return false;
    }
    return true;
}

/* Takes over `rest`, the text of the later axes, which may be NULL. */
static char *prepend_blind_text(const struct axis *axis, int64_t value, char *rest)
{
    char *text = alloc_format("%s=%s%s%s", axis->name, axis_blind_text(axis, value).text,
                              rest ? ";" : "", rest ? rest : "");
    free(rest);
    return text;
}

/* The last axis varies fastest. */
static struct plan_entry make_entry(const struct axes *axes, const struct member *member,
                                    size_t combination)
{
    struct plan_entry entry = {
        .variant = variant_with_defaults(member->backend, member->variant),
        .label = alloc_format("%s", member->label),
        .variant_name = alloc_format("%s", member->variant_name),
        .baseline_group = member->baseline_group,
    };
    for (size_t i = axes->count; i-- > 0;) {
        const struct axis *axis = &axes->items[i];
        const int64_t value = axis->sweep.values[combination % axis->sweep.count];
        combination /= axis->sweep.count;
        if (axis->index >= 0)
            entry.variant.params[axis->index] = value;
        else
            entry.params_text = prepend_blind_text(axis, value, entry.params_text);
    }
    if (!entry.params_text)
        entry.params_text = variant_params_text(&entry.variant);
    return entry;
}

bool params_expand(const struct scope *scope, const struct member *member, double *count,
                   struct plan_section *section, struct error *error)
{
    struct axes axes = {.count = 0};
    const bool sound = gather_axes(&axes, scope, member, error);
    double product = 1;
    for (size_t i = 0; sound && i < axes.count; i++) {
        struct sweep *sweep = &axes.items[i].sweep;
        axes.items[i].setting->swept_in = scope->section;
        /* Past the limit the count is only for a message, and may include repeats. */
        const bool is_past_limit = !section && *count + product > PLAN_MAX_ROWS;
        if (!is_past_limit)
            sweep_expand(sweep);
        product *= (double)(is_past_limit ? sweep->written : sweep->count);
    }
    *count += product;
    for (size_t i = 0; sound && section && i < (size_t)product; i++) {
        section->entries =
            alloc_grow(section->entries, section->entry_count, sizeof *section->entries);
        section->entries[section->entry_count++] = make_entry(&axes, member, i);
    }
    for (size_t i = 0; i < axes.count; i++)
        sweep_free(&axes.items[i].sweep);
    return sound;
}

static bool fail_stranger(const char *owner, const struct lineup *lineup, struct error *error)
{
    const char **labels = alloc_zeroed(lineup->count, sizeof *labels);
    for (size_t i = 0; i < lineup->count; i++)
        labels[i] = lineup->members[i].label;
    const char *near = text_nearest(owner, labels, lineup->count, sizeof *labels);
    free(labels);
    return error_set(error, "`%s` is not among this section's backends%s%s%s",
                     excerpt_of(owner).text, near ? "; did you mean `" : "", near ? near : "",
                     near ? "`?" : "");
}

static bool check_stray(const struct selection *selection, struct setting *setting,
                        const struct lineup *lineup, struct error *error)
{
    const struct plan_request *request = selection->request;
    char *owner =
        alloc_format("%.*s", (int)(strrchr(setting->name, '.') - setting->name), setting->name);
    const struct backend_info *backend = NULL;
    if (lineup)
        fail_stranger(owner, lineup, error);
    else
        backend = request->lookup(request->catalog, owner, setting->folder, error);
    free(owner);
    if (!backend)
        return setting_blame(setting, 0, error);
    struct axis axis;
    const bool sound = axis_read(&axis, backend, setting, error);
    sweep_free(&axis.sweep);
    return sound;
}

static bool check_block(const struct selection *selection, const struct block *block,
                        const struct lineup *lineup, struct error *error)
{
    for (size_t i = 0; block && i < block->count; i++)
        if (block->settings[i].key == KEY_PARAM && !block->settings[i].used &&
            !check_stray(selection, &block->settings[i], lineup, error))
            return false;
    return true;
}

bool params_check_unused(const struct selection *selection, const struct scope *scope,
                         const struct lineup *lineup, struct error *error)
{
    /* The command line may have taken away the backends that the file's parameters are for. */
    bool narrowed = !scope && selection->request->only_count;
    for (size_t i = 0; i < selection->command_line.count; i++) {
        const enum key key = selection->command_line.settings[i].key;
        narrowed |= key == KEY_BACKENDS || key == KEY_BASELINE;
    }
    return (narrowed ||
            check_block(selection, scope ? scope->section : selection->defaults, lineup, error)) &&
           (scope || check_block(selection, &selection->command_line, NULL, error));
}
