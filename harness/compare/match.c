#include "compare/steps.h"

#include "base/alloc.h"
#include "report/facet.h"

#include <math.h>
#include <stdlib.h>

/* The k-th row with some identity meets the other run's k-th. */
static char *identify(struct dictionary *seen, const struct row *row, bool by_section)
{
    /* After pandas or R has saved the file, a number may have only its first 15 digits. */
    struct row rounded = *row;
    const char **numerals[] = {&rounded.seed, &rounded.init, &rounded.alpha};
    struct label texts[COUNT_OF(numerals)];
    for (size_t i = 0; i < COUNT_OF(numerals); i++) {
        snprintf(texts[i].text, sizeof texts[i].text, "%.15g", strtod(*numerals[i], NULL));
        *numerals[i] = **numerals[i] ? texts[i].text : "";
    }
    char *what = facet_describe(&rounded, FACETS_ALL);
    const size_t number = dictionary_take(
        seen, alloc_format("%s\n%s\n%.0f\n%s\n%s\n%s", by_section ? row->experiment : "", what,
                           row->n, row->backend, row->variant, row->requested_params));
    free(what);
    return alloc_format("%s\n%zu", seen->words[number], seen->uses[number]);
}

static void match_rest(struct comparison *comparison, bool *taken, bool by_section)
{
    const struct saved_run *old = &comparison->runs[SIDE_OLD];
    struct dictionary seen[SIDE_COUNT] = {{0}}, waiting = {0};
    size_t *places = alloc_zeroed(old->row_count, sizeof *places);
    for (size_t i = 0; i < old->row_count; i++)
        if (!taken[i])
            places[dictionary_take(&waiting,
                                   identify(&seen[SIDE_OLD], &old->rows[i], by_section))] = i;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        struct row_pair *pair = &comparison->pairs[i];
        if (pair->rows[SIDE_OLD])
            continue;
        char *identity = identify(&seen[SIDE_NEW], pair->rows[SIDE_NEW], by_section);
        const size_t number = dictionary_find(&waiting, identity);
        free(identity);
        if (number < waiting.count) {
            pair->rows[SIDE_OLD] = &old->rows[places[number]];
            taken[places[number]] = true;
        }
    }
    free(places);
    dictionary_free(&waiting);
    dictionary_free(&seen[SIDE_OLD]);
    dictionary_free(&seen[SIDE_NEW]);
}

void match_rows(struct comparison *comparison)
{
    const struct saved_run *old = &comparison->runs[SIDE_OLD];
    const struct saved_run *new = &comparison->runs[SIDE_NEW];
    struct row_pair *pairs = alloc_zeroed(old->row_count + new->row_count, sizeof *pairs);
    comparison->pairs = pairs;
    for (size_t i = 0; i < new->row_count; i++)
        pairs[comparison->pair_count++].rows[SIDE_NEW] = &new->rows[i];
    /* A section's name matters only where it has a case in common with another. */
    bool *taken = alloc_zeroed(old->row_count, sizeof *taken);
    match_rest(comparison, taken, true);
    match_rest(comparison, taken, false);
    for (size_t i = 0; i < old->row_count; i++)
        if (!taken[i])
            pairs[comparison->pair_count++].rows[SIDE_OLD] = &old->rows[i];
    free(taken);
    for (struct row_pair *pair = pairs; pair < pairs + comparison->pair_count; pair++) {
        const struct row *before = pair->rows[SIDE_OLD], *after = pair->rows[SIDE_NEW];
        const bool timed = before && after && row_is_timed(before) && row_is_timed(after);
        pair->ratio = timed ? after->median_us / before->median_us : NAN;
    }
}
