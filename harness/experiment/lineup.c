#include "experiment/lineup.h"

#include "base/alloc.h"
#include "base/span.h"
#include "experiment/entry.h"
#include "input/literal.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static struct member *find_label(const struct lineup *lineup, const char *label)
{
    for (size_t i = 0; i < lineup->count; i++)
        if (strcasecmp(lineup->members[i].label, label) == 0)
            return &lineup->members[i];
    return NULL;
}

/* A member that is named twice runs once. */
static void add_member(struct lineup *lineup, struct member member, const char *variant_name)
{
    text_copy(member.variant_name, sizeof member.variant_name, variant_name);
    for (size_t i = 0; i < lineup->count; i++) {
        struct member *other = &lineup->members[i];
        if (other->variant == member.variant && strcasecmp(other->label, member.label) == 0 &&
            strcasecmp(other->variant_name, member.variant_name) == 0) {
            if (!other->baseline_group)
                other->baseline_group = member.baseline_group;
            return;
        }
    }
    lineup->members = alloc_grow(lineup->members, lineup->count, sizeof *lineup->members);
    lineup->members[lineup->count++] = member;
}

static bool add_variants(struct lineup *lineup, struct member member, const char *glob,
                         struct error *error)
{
    const struct backend_info *backend = member.backend;
    if (*backend->absent || !glob) {
        add_member(lineup, member,
                   !*backend->absent ? backend->variants[0].name
                   : glob            ? glob
                                     : "default");
        return true;
    }
    const char *names[HARNESS_MAX_VARIANTS];
    bool matched = false;
    for (member.variant = 0; member.variant < backend->variant_count; member.variant++) {
        const char *name = names[member.variant] = backend->variants[member.variant].name;
        if (strcasecmp(glob, name) == 0 || fnmatch(glob, name, FNM_CASEFOLD) == 0) {
            add_member(lineup, member, name);
            matched = true;
        }
    }
    return matched ||
           list_fail_unknown("variant", glob, names, backend->variant_count, sizeof *names,
                             error) ||
           error_prefix(error, "%s: ", backend->name);
}

/* The member whose label a baseline means: by that label, or by the same file. */
static const struct member *find_referent(const struct lineup *lineup, const struct entry *entry,
                                          const struct backend_info *backend)
{
    if (!backend)
        return find_label(lineup, entry->name);
    for (size_t i = 0; entry_is_path(entry) && i < lineup->count; i++)
        if (lineup->members[i].backend == backend)
            return &lineup->members[i];
    return NULL;
}

static bool add_baseline_like(struct lineup *lineup, struct member member,
                              const struct entry *entry, unsigned group, struct error *error)
{
    member.baseline_group = group;
    member.variant = 0;
    if (!member.renamed || entry->variant || entry_is_path(entry))
        return add_variants(lineup, member, entry->variant, error);
    /* A label alone stands for whatever it was given to. */
    for (size_t i = 0; i < lineup->count; i++)
        if (!lineup->members[i].baseline_group &&
            strcasecmp(lineup->members[i].label, member.label) == 0)
            lineup->members[i].baseline_group = group;
    return true;
}

static bool add_entry(struct lineup *lineup, const struct scope *scope,
                      const struct setting *setting, const struct entry *entry, unsigned group,
                      struct error *error)
{
    const struct plan_request *request = scope->selection->request;
    const bool may_refer = setting->key == KEY_BASELINE && !entry->label;
    const struct member *referent = may_refer ? find_referent(lineup, entry, NULL) : NULL;
    struct member member = {.renamed = entry->label, .baseline_group = group};
    if (!referent) {
        member.backend = request->lookup(request->catalog, entry->name, setting->folder, error);
        if (!member.backend)
            return false;
        referent = may_refer ? find_referent(lineup, entry, member.backend) : NULL;
    }
    if (referent)
        return add_baseline_like(lineup, *referent, entry, group, error);
    text_copy(member.label, sizeof member.label,
              entry->label ? entry->label : member.backend->name);
    const struct member *namesake = find_label(lineup, member.label);
    if (namesake && namesake->backend != member.backend)
        return error_set(error,
                         "two different backends are called `%s`; rename one, as in `other=%s`",
                         member.label, entry->name);
    if (namesake)
        memcpy(member.label, namesake->label, sizeof member.label);
    return add_variants(lineup, member, entry->variant, error);
}

/* `backends = cuda; cpu_openmp` must not quietly run the first alone. */
static bool aside_is_entry(const struct scope *scope, const struct setting *setting)
{
    if (!setting->aside)
        return false;
    const struct plan_request *request = scope->selection->request;
    char *first = alloc_format("%.*s", (int)strcspn(setting->aside, ",;#"), setting->aside);
    struct entry entry;
    struct error unused;
    const bool found = entry_parse(&entry, first, &unused) && !strchr(entry.name, ' ') &&
                       (entry_is_path(&entry) ||
                        request->lookup(request->catalog, entry.name, setting->folder, &unused));
    free(entry.storage);
    free(first);
    return found;
}

static bool add_item(struct lineup *lineup, const struct scope *scope,
                     const struct setting *setting, const char *item, unsigned group,
                     struct error *error)
{
    struct entry entry;
    const bool added =
        entry_parse(&entry, item, error) && add_entry(lineup, scope, setting, &entry, group, error);
    if (added && !lineup->baseline_text) {
        const char *variant = entry.variant && !entry.label ? entry.variant : "";
        lineup->baseline_text =
            alloc_format("%s%s%s", lineup->members[0].label, *variant ? ":" : "", variant);
    }
    if (!added && strchr(entry.name, ' ') && !entry_is_path(&entry))
        error_set(error, "unknown backend `%s`; a list needs commas", excerpt_of(entry.name).text);
    free(entry.storage);
    return added;
}

static bool add_setting(struct lineup *lineup, const struct scope *scope,
                        const struct setting *setting, struct error *error)
{
    struct list list;
    bool sound = entry_list(setting, &list, error) || setting_blame(setting, 0, error);
    for (unsigned i = 0; sound && i < list.count; i++) {
        const unsigned group =
            setting->key == KEY_BASELINE ? i + 1 : i == 0 && !scope->settings[KEY_BASELINE];
        sound = add_item(lineup, scope, setting, list.items[i].text, group, error) ||
                setting_blame(setting, list.items[i].line, error);
    }
    list_free(&list);
    return sound && (!aside_is_entry(scope, setting) || setting_fail_aside(setting, error));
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

bool lineup_build(struct lineup *lineup, const struct scope *scope, struct error *error)
{
    const struct setting *baseline = scope->settings[KEY_BASELINE];
    *lineup = (struct lineup){.baseline_text =
                                  baseline ? on_one_line(baseline->list.items[0].text) : NULL};
    return add_setting(lineup, scope, scope->settings[KEY_BACKENDS], error) &&
           (!baseline || add_setting(lineup, scope, baseline, error));
}

void lineup_free(struct lineup *lineup)
{
    free(lineup->members);
    free(lineup->baseline_text);
}
