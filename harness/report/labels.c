#include "report/labels.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "base/text.h"
#include "report/facet.h"

#include <string.h>

/* These look the same in every report, so that figures from several runs can share a paper. */
static const char *const reserved_styles[] = {"cuda:tuned", "cpu_openmp:tuned", "cuda_vendor:cub"};

void labels_preview(struct label_set *labels, const struct row *row)
{
    const char *variant = dictionary_adopt(&labels->texts, facet_backend(row));
    const size_t known = labels->settings.count;
    if (dictionary_take(&labels->settings, alloc_format("%s\n%s", variant, row->requested_params)) <
        known)
        return;
    dictionary_add(&labels->variants, variant);
    char *params = alloc_format("%s", row->requested_params), *rest;
    for (char *one = strtok_r(params, ";", &rest); one; one = strtok_r(NULL, ";", &rest))
        dictionary_take(&labels->assignments, alloc_format("%s\n%s", variant, one));
    free(params);
}

static size_t uses_of(const struct dictionary *dictionary, const char *word)
{
    const size_t number = dictionary_find(dictionary, word);
    return number < dictionary->count ? dictionary->uses[number] : 0;
}

static char *differing_params(const struct label_set *labels, const char *variant, const char *all)
{
    struct buffer text;
    FILE *stream = buffer_open(&text);
    char *params = alloc_format("%s", all), *rest;
    for (char *one = strtok_r(params, ";", &rest); one; one = strtok_r(NULL, ";", &rest)) {
        char *key = alloc_format("%s\n%s", variant, one);
        if (uses_of(&labels->assignments, key) < uses_of(&labels->variants, variant))
            fprintf(stream, "%s%s", ftell(stream) ? " " : "", one);
        free(key);
    }
    free(params);
    return buffer_close(&text);
}

/* A reserved style is free for others in a report without its owner. */
static size_t style_for(struct label_set *labels, const char *name)
{
    struct dictionary *styles = &labels->styled_names;
    const int reserved =
        text_find(name, reserved_styles, COUNT_OF(reserved_styles), sizeof *reserved_styles);
    if (reserved >= 0 && strcmp(name, reserved_styles[reserved]) == 0 &&
        uses_of(&labels->variants, name) == 1)
        return (size_t)reserved;
    while (styles->count < COUNT_OF(reserved_styles) &&
           uses_of(&labels->variants, reserved_styles[styles->count]) == 1)
        dictionary_add(styles, reserved_styles[styles->count]);
    return dictionary_add(styles, name);
}

static const char *full_name(struct label_set *labels, const char *variant, const char *params,
                             const char *label)
{
    return dictionary_adopt(&labels->texts,
                            alloc_format("%s%s%s%s%s%s", variant, *params ? " " : "", params,
                                         label ? " [" : "", label ? label : "", label ? "]" : ""));
}

const struct curve *labels_add(struct label_set *labels, const struct row *row,
                               const struct joined_run *run, const char *label, const char *place)
{
    struct dictionary *texts = &labels->texts;
    const char *variant = dictionary_adopt(texts, facet_backend(row));
    const char *params =
        dictionary_adopt(texts, differing_params(labels, variant, row->requested_params));
    const char *name = full_name(labels, variant, params, label);
    for (;;) {
        const size_t taken = dictionary_take(texts, alloc_format("%s\n%s", place, name));
        if (texts->uses[taken] == 1)
            break;
        name = dictionary_adopt(texts, alloc_format("%s #%zu", name, texts->uses[taken]));
    }
    const size_t known = labels->keys.count;
    const size_t number =
        dictionary_take(&labels->keys, alloc_format("%p %s", (const void *)run, name));
    if (number == known) {
        struct curve *added = alloc_zeroed(1, sizeof *added);
        *added = (struct curve){run, name, full_name(labels, variant, "", label), params, 0};
        labels->items = alloc_grow(labels->items, known, sizeof(struct curve *));
        labels->items[known] = added;
    }
    if (row_is_timed(row))
        labels->items[number]->style =
            label ? dictionary_add(&labels->styled_names, name) : style_for(labels, name);
    return labels->items[number];
}

void labels_free(struct label_set *labels)
{
    for (size_t i = 0; i < labels->keys.count; i++)
        free(labels->items[i]);
    free(labels->items);
    struct dictionary *const all[] = {&labels->keys,        &labels->texts,
                                      &labels->settings,    &labels->variants,
                                      &labels->assignments, &labels->styled_names};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        dictionary_free(all[i]);
}
