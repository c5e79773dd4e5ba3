#include "report/labels.h"

#include "base/buffer.h"

#include <string.h>

/* These look the same in every report, so that figures from several runs can share a paper. */
static const char *const reserved_styles[] = {"cuda:tuned", "cpu_openmp:tuned", "cuda_vendor:cub"};

/* How many curves have each backend, variant, run, section, and parameter value of a variant. */
struct label_counts {
    struct dictionary backends, variants, runs, sections, assignments;
    struct dictionary variants_of_backend; /* counts variants, not curves */
};

static size_t uses_of(const struct dictionary *dictionary, const char *word)
{
    const size_t number = dictionary_find(dictionary, word);
    return number < dictionary->count ? dictionary->uses[number] : 0;
}

static void count_curve(struct label_counts *counts, const struct row *row)
{
    const size_t known = counts->variants.count;
    const size_t variant = dictionary_take(&counts->variants, facet_backend(row));
    if (variant == known)
        dictionary_add(&counts->variants_of_backend, row->backend);
    dictionary_add(&counts->backends, row->backend);
    dictionary_add(&counts->runs, row->run);
    dictionary_add(&counts->sections, row->experiment);
    char *params = alloc_format("%s", row->requested_params), *rest;
    for (char *one = strtok_r(params, ";", &rest); one; one = strtok_r(NULL, ";", &rest))
        dictionary_take(&counts->assignments,
                        alloc_format("%s\n%s", counts->variants.words[variant], one));
    free(params);
}

static char *differing_params(const struct label_counts *counts, const char *variant,
                              const char *all)
{
    struct buffer text;
    FILE *stream = buffer_open(&text);
    char *params = alloc_format("%s", all), *rest;
    for (char *one = strtok_r(params, ";", &rest); one; one = strtok_r(NULL, ";", &rest)) {
        char *key = alloc_format("%s\n%s", variant, one);
        if (uses_of(&counts->assignments, key) < uses_of(&counts->variants, variant))
            fprintf(stream, "%s%s", ftell(stream) ? " " : "", one);
        free(key);
    }
    free(params);
    return buffer_close(&text);
}

/* What --label gives for `name`, or NULL. */
static const char *replacement_for(struct naming *naming, const char *name)
{
    const size_t length = strlen(name);
    for (size_t i = naming->replacement_count; i--;)
        if (!strncmp(naming->replacements[i], name, length) &&
            naming->replacements[i][length] == '=')
            return dictionary_keep(&naming->replaced, naming->replacements[i]) + length + 1;
    return NULL;
}

static bool has_other_variants(const struct grid *grid, const char *backend, const char *variant)
{
    for (const struct curve *curve = grid->curves; curve < grid->curves + grid->curve_count;
         curve++)
        if (!strcmp(curve->common.backend, backend) && strcmp(curve->common.variant, variant) != 0)
            return true;
    return false;
}

/* A backend's only variant goes unnamed if it is the default one, or if the user chose the label.
 */
static char *name_variant(struct naming *naming, const char *whole, bool has_others)
{
    char *backend = alloc_format("%.*s", (int)strcspn(whole, ":"), whole);
    const char *variant = whole + strlen(backend), *given = replacement_for(naming, whole);
    const char *owner = given ? NULL : replacement_for(naming, backend);
    const bool unnamed = !strcmp(variant, ":") || !strcmp(variant, ":default") ||
                         (!has_others && (owner || !strcmp(variant, ":tuned") ||
                                          uses_of(naming->user_labels, backend)));
    char *name = given ? alloc_format("%s", given)
                       : alloc_format("%s%s", owner ? owner : backend, unnamed ? "" : variant);
    free(backend);
    return name;
}

char *labels_name_variant(const struct grid *grid, const char *variant)
{
    char *backend = alloc_format("%.*s", (int)strcspn(variant, ":"), variant);
    const char *own = variant + strlen(backend);
    const bool has_others = *own && has_other_variants(grid, backend, own + 1);
    free(backend);
    return name_variant(grid->request.naming, variant, has_others);
}

static void add_part(FILE *stream, const char *gap, const char *before, const char *part,
                     const char *after)
{
    if (*part)
        fprintf(stream, "%s%s%s%s", ftell(stream) ? gap : "", before, part, after);
}

static const char *join_label(struct grid *grid, const struct label_counts *counts,
                              const struct row *row, const char *variant, const char *params)
{
    char *words = case_describe(row, grid->mixes_cases ? grid->varying : 0);
    struct buffer text;
    FILE *stream = buffer_open(&text);
    fputs(variant, stream);
    add_part(stream, " ", "", params, "");
    add_part(stream, ", ", "", words, "");
    add_part(stream, " ", "[", counts->sections.count > 1 ? row->experiment : "", "]");
    add_part(stream, " ", "[", counts->runs.count > 1 ? row->run : "", "]");
    free(words);
    return dictionary_adopt(&grid->texts, buffer_close(&text));
}

/* The first styles are kept for their owners, even in a figure without them. */
static size_t style_for(struct dictionary *styles, const char *name)
{
    while (styles->count < COUNT_OF(reserved_styles))
        dictionary_add(styles, reserved_styles[styles->count]);
    return dictionary_add(styles, name);
}

static void label_curve(struct grid *grid, const struct label_counts *counts, struct curve *curve)
{
    struct dictionary *texts = &grid->texts;
    struct naming *naming = grid->request.naming;
    const struct row *row = &curve->common;
    const char *whole = dictionary_adopt(texts, facet_backend(row));
    const bool has_others = uses_of(&counts->variants_of_backend, row->backend) > 1;
    const char *name = dictionary_adopt(texts, name_variant(naming, whole, has_others));
    const char *shown = name;
    if (counts->backends.count == 1 && grid->curve_count > 1 && !grid->request.full_labels) {
        const char *given = replacement_for(naming, whole);
        shown = !has_others ? "" : given ? given : row->variant;
        grid->shared_variant =
            has_others ? dictionary_adopt(texts, name_variant(naming, row->backend, false)) : name;
    }
    curve->params = dictionary_adopt(texts, differing_params(counts, whole, row->requested_params));
    curve->variant = join_label(grid, counts, row, name, "");
    const char *label = join_label(grid, counts, row, shown, curve->params);
    const char *given = replacement_for(naming, label);
    curve->label = given ? given : *label ? label : name;
    curve->style = style_for(&naming->styles, join_label(grid, counts, row, whole, curve->params));
}

void labels_assign(struct grid *grid)
{
    struct label_counts counts = {0};
    grid->shared_variant = "";
    for (size_t i = 0; i < grid->curve_count; i++)
        count_curve(&counts, &grid->curves[i].common);
    for (size_t i = 0; i < grid->curve_count; i++)
        label_curve(grid, &counts, &grid->curves[i]);
    struct dictionary *const all[] = {&counts.backends,    &counts.variants,
                                      &counts.runs,        &counts.sections,
                                      &counts.assignments, &counts.variants_of_backend};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        dictionary_free(all[i]);
}
