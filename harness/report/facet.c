#include "report/facet.h"

#include "base/alloc.h"
#include "base/buffer.h"

#include <math.h>
#include <string.h>

/* Writes nothing for an empty word. */
static void say(FILE *stream, const char *gap, const char *before, const char *word,
                const char *after)
{
    if (*word)
        fprintf(stream, "%s%s%s%s", ftell(stream) ? gap : "", before, word, after);
}

char *facet_describe(const struct row *row, unsigned facets)
{
    char offset[32] = "";
    if (row->offset > 0)
        snprintf(offset, sizeof offset, "%.0f", row->offset);
    const struct {
        enum facet facet;
        const char *gap, *before, *word, *after;
    } words[] = {
        {FACET_SCAN, " ", "", row->scan, ""},
        {FACET_PRIMITIVE, " ", "", row->primitive, ""},
        {FACET_OP, " ", "", row->op, ""},
        {FACET_TYPE, " ", "", row->type, ""},
        {FACET_IN_PLACE, ", ", "", strcmp(row->in_place, "yes") == 0 ? "in place" : "", ""},
        {FACET_OFFSET, ", ", "offset ", offset, ""},
        {FACET_TIMING, ", ", "", row->timing, " timing"},
        {FACET_CACHE, ", ", "", row->cache, " cache"},
        {FACET_DATA, ", ", "input ", row->input, ""},
        {FACET_DATA, ", ", "seed ", row->seed, ""},
        {FACET_DATA, ", ", "init ", row->init, ""},
        {FACET_DATA, ", ", "alpha ", row->alpha, ""},
    };
    struct buffer text;
    FILE *stream = buffer_open(&text);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (facets >> words[i].facet & 1)
            say(stream, words[i].gap, words[i].before, words[i].word, words[i].after);
    return buffer_close(&text);
}

unsigned facet_differences(const struct row *a, const struct row *b)
{
    unsigned facets = 0;
    for (unsigned facet = 1; facet < FACETS_ALL; facet *= 2) {
        char *left = facet_describe(a, facet), *right = facet_describe(b, facet);
        facets |= strcmp(left, right) != 0 ? facet : 0;
        free(left);
        free(right);
    }
    return facets;
}

unsigned facet_notable(const struct row *row)
{
    return (FACETS_SPOKEN & ~FACETS_METHOD) |
           (strcmp(row->timing, timing_names[TIMING_KERNEL]) != 0) << FACET_TIMING |
           (strcmp(row->cache, cache_names[HARNESS_COLD]) != 0) << FACET_CACHE;
}

char *facet_backend(const struct row *row)
{
    const bool named = *row->variant && strcmp(row->variant, "default") != 0;
    return alloc_format("%s%s%s", row->backend, named ? ":" : "", named ? row->variant : "");
}
