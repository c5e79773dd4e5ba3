#include "experiment/entry.h"

#include "base/alloc.h"
#include "base/span.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The first or last `mark` outside quotes; NULL if a slash shows that it is part of a path. */
static char *find_mark(char *text, char mark, bool last)
{
    char *found = NULL;
    for (char *at = text; *at && (last || !found); at += list_step(text, at) - at)
        found = *at == mark ? at : found;
    const bool in_path =
        found && (last ? strchr(found, '/') : memchr(text, '/', (size_t)(found - text)));
    return in_path ? NULL : found;
}

bool entry_parse(struct entry *entry, const char *text, struct error *error)
{
    char *name = alloc_format("%s", text);
    *entry = (struct entry){.storage = name};
    char *equals = find_mark(name, '=', false);
    if (equals) {
        *equals = '\0';
        entry->label = list_unquote(name);
        name = list_unquote(equals + 1);
    }
    char *colon = find_mark(name, ':', true);
    if (colon) {
        *colon = '\0';
        entry->variant = list_unquote(colon + 1);
    }
    entry->name = list_unquote(name);
    if (!*entry->name || (equals && !*entry->label) || (colon && !*entry->variant))
        return error_set(error, "`%s` is not NAME, NAME:VARIANT or LABEL=NAME:VARIANT",
                         excerpt_of(text).text);
    if (equals && (strlen(entry->label) >= NAME_BYTES || strchr(entry->label, ':')))
        return error_set(error, "a label has at most %d bytes and no `:`, unlike `%s`",
                         NAME_BYTES - 1, excerpt_of(entry->label).text);
    return true;
}

bool entry_is_path(const struct entry *entry)
{
    return backend_is_path(entry->name);
}

bool entry_match_variants(const struct backend_info *backend, const char *glob, uint64_t *matches,
                          struct error *error)
{
    const char *names[HARNESS_MAX_VARIANTS];
    *matches = 0;
    for (unsigned i = 0; i < backend->variant_count; i++) {
        names[i] = backend->variants[i].name;
        if (strcasecmp(glob, names[i]) == 0 || fnmatch(glob, names[i], FNM_CASEFOLD) == 0)
            *matches |= (uint64_t)1 << i;
    }
    return *matches ||
           list_fail_unknown("variant", glob, names, backend->variant_count, sizeof *names,
                             error) ||
           error_prefix(error, "%s: ", backend->name);
}

bool entry_list(const struct setting *setting, struct list *list, struct error *error)
{
    const char *text = setting->key == KEY_BASELINE ? setting->list.items[0].text : setting->value;
    const char *open = strncasecmp(text, "best", 4) == 0 ? text + 4 + strspn(text + 4, " \t") : "";
    const bool is_best = setting->key == KEY_BASELINE && *open == '(';
    *list = (struct list){.count = 0};
    if (is_best && text[strlen(text) - 1] != ')')
        return error_set(error, "best(A, B, ...) must end with its `)`");
    char *items =
        is_best ? alloc_format("%.*s", (int)strlen(open) - 2, open + 1) : alloc_format("%s", text);
    const bool split = list_split(list, items, error);
    free(items);
    return split && (list->count <= ENTRY_MAX_COUNT ||
                     error_set(error, "there are %zu entries, and the limit is %d", list->count,
                               ENTRY_MAX_COUNT));
}
