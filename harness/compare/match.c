/* Which row of the old run each row of the new one is compared with. */
#include "compare/steps.h"

#include "base/alloc.h"
#include "base/digest.h"
#include "report/facet.h"

#include <stdlib.h>
#include <string.h>

/* A row, by a digest of its case, its variant and its parameters. */
struct row_identity {
    uint64_t digest;
    size_t index;
};

/* Other programs respell numbers: pandas saves the seed 1 as 1.0, and R keeps 15 digits. */
static void respell_numbers(struct row *row, struct dictionary *texts)
{
    for (size_t i = 0; i < row_schema.column_count; i++) {
        const struct column *column = &row_schema.columns[i];
        if (column->kind != COLUMN_TEXT && column->kind != COLUMN_NUMERAL)
            continue;
        const char **cell = (const char **)((char *)row + column->offset);
        char *end;
        const double number = strtod(*cell, &end);
        /* strtod would read the shape 0x16 as hexadecimal. */
        if (end > *cell && !*end && !strchr(*cell, 'x'))
            *cell = dictionary_adopt(texts, alloc_format("%.15g", number));
    }
}

static uint64_t digest_row(struct row row, bool by_section)
{
    struct dictionary texts = {0};
    respell_numbers(&row, &texts);
    char *words = facet_describe(&row, FACETS_ALL);
    char *whole = alloc_format("%s\n%s\n%.0f\n%s\n%s\n%s", by_section ? row.experiment : "", words,
                               row.n, row.backend, row.variant, row.requested_params);
    const uint64_t digest = digest_add(0, whole, strlen(whole));
    free(whole);
    free(words);
    dictionary_free(&texts);
    return digest;
}

static int by_digest(const void *a, const void *b)
{
    const struct row_identity *left = a, *right = b;
    if (left->digest != right->digest)
        return left->digest > right->digest ? 1 : -1;
    return (left->index > right->index) - (left->index < right->index);
}

/* Of the rows that are not matched yet, in the order of their digests. The caller frees them. */
static struct row_identity *identify(const struct saved_run *run, const bool *matched,
                                     bool by_section, size_t *count)
{
    struct row_identity *all = alloc_zeroed(run->row_count, sizeof *all);
    *count = 0;
    for (size_t i = 0; i < run->row_count; i++)
        if (!matched[i])
            all[(*count)++] = (struct row_identity){digest_row(run->rows[i], by_section), i};
    qsort(all, *count, sizeof *all, by_digest);
    return all;
}

/* Where several rows have one identity, the k-th of one run is matched to the k-th of the other. */
static void match_rest(struct comparison *comparison, bool *const matched[SIDE_COUNT],
                       bool by_section)
{
    const struct saved_run *runs = comparison->runs;
    size_t old_count, new_count;
    struct row_identity *old = identify(&runs[SIDE_OLD], matched[SIDE_OLD], by_section, &old_count);
    struct row_identity *new = identify(&runs[SIDE_NEW], matched[SIDE_NEW], by_section, &new_count);
    for (size_t i = 0, j = 0; i < old_count && j < new_count;) {
        const uint64_t before = old[i].digest, after = new[j].digest;
        if (before == after) {
            comparison->pairs[new[j].index].rows[SIDE_OLD] = &runs[SIDE_OLD].rows[old[i].index];
            matched[SIDE_OLD][old[i].index] = matched[SIDE_NEW][new[j].index] = true;
        }
        i += before <= after;
        j += after <= before;
    }
    free(old);
    free(new);
}

void match_rows(struct comparison *comparison)
{
    const struct saved_run *old = &comparison->runs[SIDE_OLD], *new = &comparison->runs[SIDE_NEW];
    comparison->pairs = alloc_zeroed(old->row_count + new->row_count, sizeof *comparison->pairs);
    for (size_t i = 0; i < new->row_count; i++)
        comparison->pairs[comparison->pair_count++].rows[SIDE_NEW] = &new->rows[i];
    bool *const matched[SIDE_COUNT] = {alloc_zeroed(old->row_count, sizeof(bool)),
                                       alloc_zeroed(new->row_count, sizeof(bool))};
    /* A section may have been renamed, so what its name leaves unmatched is matched without it. */
    match_rest(comparison, matched, true);
    match_rest(comparison, matched, false);
    for (size_t i = 0; i < old->row_count; i++)
        if (!matched[SIDE_OLD][i])
            comparison->pairs[comparison->pair_count++].rows[SIDE_OLD] = &old->rows[i];
    free(matched[SIDE_OLD]);
    free(matched[SIDE_NEW]);
}
