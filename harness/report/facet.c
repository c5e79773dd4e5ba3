#include "report/facet.h"

#include "base/alloc.h"
#include "base/buffer.h"

#include <string.h>

static void print_cell(FILE *stream, const char *format, const char *cell)
{
    if (*cell) {
        fputs(ftell(stream) ? ", " : "", stream);
        fprintf(stream, format, cell);
    }
}

char *facet_describe(const struct row *row, unsigned facets)
{
    struct label storage[FIELD_COUNT];
    const char *texts[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++)
        texts[field] = row_field_text(row, field, &storage[field]);
    struct buffer text;
    FILE *stream = buffer_open(&text);
    job_print_fields(stream, texts, facets & FACETS_SPOKEN & ~FACETS_METHOD);
    print_cell(stream, "%s timing", facets >> FACET_TIMING & 1 ? row->timing : "");
    print_cell(stream, "%s cache", facets >> FACET_CACHE & 1 ? row->cache : "");
    if (facets >> FACET_DATA & 1) {
        print_cell(stream, "input %s", row->input);
        print_cell(stream, "seed %s", row->seed);
        job_print_fields(stream, texts, 1U << FIELD_INIT | 1U << FIELD_ALPHA);
    }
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
