#include "report/entrant.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "base/text.h"
#include "report/facet.h"

#include <string.h>

/* These look the same in every report, so that figures from several runs can share a paper. */
static const char *const reserved_styles[] = {"cuda:tuned", "cpu_openmp:tuned", "cuda_vendor:cub"};

void roster_preview(struct roster *roster, const struct row *row)
{
    const char *variant = dictionary_adopt(&roster->texts, facet_backend(row));
    const size_t known = roster->settings.count;
    if (dictionary_take(&roster->settings, alloc_format("%s\n%s", variant, row->requested_params)) <
        known)
        return;
    dictionary_add(&roster->variants, variant);
    char *params = alloc_format("%s", row->requested_params), *rest;
    for (char *one = strtok_r(params, ";", &rest); one; one = strtok_r(NULL, ";", &rest))
        dictionary_take(&roster->assignments, alloc_format("%s\n%s", variant, one));
    free(params);
}

static size_t uses_of(const struct dictionary *dictionary, const char *word)
{
    const size_t number = dictionary_find(dictionary, word);
    return number < dictionary->count ? dictionary->uses[number] : 0;
}

static char *differing_params(const struct roster *roster, const char *variant, const char *all)
{
    struct buffer text;
    FILE *stream = buffer_open(&text);
    char *params = alloc_format("%s", all), *rest;
    for (char *one = strtok_r(params, ";", &rest); one; one = strtok_r(NULL, ";", &rest)) {
        char *key = alloc_format("%s\n%s", variant, one);
        if (uses_of(&roster->assignments, key) < uses_of(&roster->variants, variant))
            fprintf(stream, "%s%s", ftell(stream) ? " " : "", one);
        free(key);
    }
    free(params);
    return buffer_close(&text);
}

/* A reserved style is free for others in a report without its owner. */
static size_t style_for(struct roster *roster, const char *name)
{
    struct dictionary *styles = &roster->styled_names;
    const int reserved =
        text_find(name, reserved_styles, COUNT_OF(reserved_styles), sizeof *reserved_styles);
    if (reserved >= 0 && strcmp(name, reserved_styles[reserved]) == 0 &&
        uses_of(&roster->variants, name) == 1)
        return (size_t)reserved;
    while (styles->count < COUNT_OF(reserved_styles) &&
           uses_of(&roster->variants, reserved_styles[styles->count]) == 1)
        dictionary_add(styles, reserved_styles[styles->count]);
    return dictionary_add(styles, name);
}

static const char *full_name(struct roster *roster, const char *variant, const char *params,
                             const char *label)
{
    return dictionary_adopt(&roster->texts,
                            alloc_format("%s%s%s%s%s%s", variant, *params ? " " : "", params,
                                         label ? " [" : "", label ? label : "", label ? "]" : ""));
}

const struct entrant *roster_enter(struct roster *roster, const struct row *row,
                                   const struct joined_run *run, const char *label,
                                   const char *place)
{
    struct dictionary *texts = &roster->texts;
    const char *variant = dictionary_adopt(texts, facet_backend(row));
    const char *params =
        dictionary_adopt(texts, differing_params(roster, variant, row->requested_params));
    const char *name = full_name(roster, variant, params, label);
    for (;;) {
        const size_t seat = dictionary_take(texts, alloc_format("%s\n%s", place, name));
        if (texts->uses[seat] == 1)
            break;
        name = dictionary_adopt(texts, alloc_format("%s #%zu", name, texts->uses[seat]));
    }
    const size_t known = roster->keys.count;
    const size_t number =
        dictionary_take(&roster->keys, alloc_format("%p %s", (const void *)run, name));
    if (number == known) {
        struct entrant *entrant = alloc_zeroed(1, sizeof *entrant);
        *entrant = (struct entrant){run, name, full_name(roster, variant, "", label), params, 0};
        roster->entrants = alloc_grow(roster->entrants, known, sizeof(struct entrant *));
        roster->entrants[known] = entrant;
    }
    if (row_is_timed(row))
        roster->entrants[number]->style =
            label ? dictionary_add(&roster->styled_names, name) : style_for(roster, name);
    return roster->entrants[number];
}

void roster_free(struct roster *roster)
{
    for (size_t i = 0; i < roster->keys.count; i++)
        free(roster->entrants[i]);
    free(roster->entrants);
    struct dictionary *const all[] = {&roster->keys,        &roster->texts,
                                      &roster->settings,    &roster->variants,
                                      &roster->assignments, &roster->styled_names};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        dictionary_free(all[i]);
}
