#include "experiment/expand.h"

#include "base/alloc.h"
#include "base/span.h"
#include "experiment/entry.h"
#include "input/literal.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static struct variant *find_label(const struct plan_section *section, const char *label)
{
    for (size_t i = 0; i < section->listed_count; i++)
        if (strcasecmp(section->listed[i].label, label) == 0)
            return &section->listed[i];
    return NULL;
}

/* A variant that is listed twice runs once. */
static void add_variant(struct plan_section *section, struct variant variant)
{
    for (size_t i = 0; i < section->listed_count; i++) {
        struct variant *other = &section->listed[i];
        if (other->label == variant.label && strcasecmp(other->name, variant.name) == 0) {
            if (!other->baseline_group)
                other->baseline_group = variant.baseline_group;
            return;
        }
    }
    section->listed = alloc_grow(section->listed, section->listed_count, sizeof variant);
    section->listed[section->listed_count++] = variant;
}

static const char *keep_name(struct plan_section *section, const char *name)
{
    return dictionary_adopt(&section->names, alloc_format("%.*s", NAME_BYTES - 1, name));
}

/* Adds the variants that match `glob`, or the default one, with the backend and label of `like`. */
static bool add_matches(struct plan_section *section, struct variant like, const char *glob,
                        unsigned group, struct error *error)
{
    const struct backend_info *backend = like.backend;
    uint64_t matches = 1;
    if (!*backend->absent && glob && !entry_match_variants(backend, glob, &matches, error))
        return false;
    for (; matches; matches &= matches - 1) {
        struct variant variant = variant_with_defaults(backend, (unsigned)__builtin_ctzll(matches));
        variant.label = like.label;
        variant.baseline_group = group;
        if (*backend->absent)
            variant.name = glob ? keep_name(section, glob) : "default";
        add_variant(section, variant);
    }
    return true;
}

/* `group` is 0 unless the entry is a baseline. */
static bool add_entry(struct plan_section *section, const struct scope *scope,
                      const struct setting *setting, const struct entry *entry, unsigned group,
                      struct error *error)
{
    const struct plan_request *request = scope->experiment->request;
    /* A baseline may refer to a listed variant, by its label or by its file. */
    const bool may_refer = setting->key == KEY_BASELINE && !entry->label;
    const struct variant *listed = may_refer ? find_label(section, entry->name) : NULL;
    if (listed && variant_has_label(listed) && !entry->variant && !entry_is_path(entry)) {
        for (size_t i = 0; i < section->listed_count; i++)
            if (!section->listed[i].baseline_group && section->listed[i].label == listed->label)
                section->listed[i].baseline_group = group;
        return true;
    }
    const struct backend_info *backend =
        listed ? listed->backend
               : request->lookup(request->catalog, entry->name, setting->folder, error);
    if (!backend)
        return false;
    for (size_t i = 0; !listed && may_refer && entry_is_path(entry) && i < section->listed_count;
         i++)
        listed = section->listed[i].backend == backend ? &section->listed[i] : NULL;
    const struct variant like = {backend, .label = entry->label ? keep_name(section, entry->label)
                                                                : backend->name};
    listed = listed ? listed : find_label(section, like.label);
    if (listed && listed->backend != backend)
        return error_set(error,
                         "two different backends are called `%s`; rename one, as in `other=%s`",
                         like.label, entry->name);
    return add_matches(section, listed ? *listed : like, entry->variant, group, error);
}

/* `backends = cuda; cpu_openmp` must not quietly run the first alone. */
static bool comment_is_entry(const struct scope *scope, const struct setting *setting)
{
    if (!setting->after_semicolon)
        return false;
    const struct plan_request *request = scope->experiment->request;
    char *first = alloc_format("%.*s", (int)strcspn(setting->after_semicolon, ",;#"),
                               setting->after_semicolon);
    struct entry entry;
    struct error unused;
    const bool found = entry_parse(&entry, first, &unused) && !strchr(entry.name, ' ') &&
                       (entry_is_path(&entry) ||
                        request->lookup(request->catalog, entry.name, setting->folder, &unused));
    free(entry.storage);
    free(first);
    return found;
}

static bool add_item(struct plan_section *section, const struct scope *scope,
                     const struct setting *setting, const char *item, unsigned group,
                     struct error *error)
{
    struct entry entry;
    const bool added = entry_parse(&entry, item, error) &&
                       add_entry(section, scope, setting, &entry, group, error);
    if (added && !section->baseline_text) {
        const char *variant = entry.variant && !entry.label ? entry.variant : "";
        section->baseline_text =
            alloc_format("%s%s%s", section->listed[0].label, *variant ? ":" : "", variant);
    }
    if (!added && strchr(entry.name, ' ') && !entry_is_path(&entry))
        error_set(error, "unknown backend `%s`; a list needs commas", excerpt_of(entry.name).text);
    free(entry.storage);
    return added;
}

static bool add_setting(struct plan_section *section, const struct scope *scope,
                        const struct setting *setting, struct error *error)
{
    struct list list;
    bool ok = entry_list(setting, &list, error) || setting_locate(setting, 0, error);
    for (unsigned i = 0; ok && i < list.count; i++) {
        const unsigned group =
            setting->key == KEY_BASELINE ? i + 1 : i == 0 && !scope->settings[KEY_BASELINE];
        ok = add_item(section, scope, setting, list.items[i].text, group, error) ||
             setting_locate(setting, list.items[i].line, error);
    }
    list_free(&list);
    return ok && (!comment_is_entry(scope, setting) || setting_fail_semicolon(setting, error));
}

/* Each run of white space that holds a line end becomes one space. */
static char *on_one_line(const char *text)
{
    char *line = alloc_format("%s", text), *to = line;
    for (; *text; text++)
        if (*text != '\n' || text[1] != '\n')
            *to++ = (char)(*text == '\n' ? ' ' : *text);
    *to = '\0';
    return line;
}

bool variants_list(struct plan_section *section, const struct scope *scope, struct error *error)
{
    const struct setting *baseline = scope->settings[KEY_BASELINE];
    section->baseline_text = baseline ? on_one_line(baseline->list.items[0].text) : NULL;
    return add_setting(section, scope, scope->settings[KEY_BACKENDS], error) &&
           (!baseline || add_setting(section, scope, baseline, error));
}
