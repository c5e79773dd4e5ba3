/* The words that tell one case from another, apart from its size. */
#ifndef HARNESS_REPORT_FACET_H
#define HARNESS_REPORT_FACET_H

#include "results/row.h"

/* Each of the job's fields before FIELD_SIZE is a facet, and these follow. A set of facets is a
 * mask of 1 << facet. */
enum facet {
    FACET_PRIMITIVE = FIELD_PRIMITIVE,
    FACET_TIMING = FIELD_SIZE,
    FACET_CACHE,
    FACET_DATA, /* input, seed, init and alpha */
    FACET_COUNT
};

enum {
    FACETS_ALL = (1 << FACET_COUNT) - 1,
    FACETS_SPOKEN = (1 << FACET_DATA) - 1,
    FACETS_METHOD = 1 << FACET_TIMING | 1 << FACET_CACHE,
};

/* Such as "exclusive scan sum f32, in place, cold cache". The caller frees it. */
char *facet_describe(const struct row *row, unsigned facets);

/* The facets in which two rows differ. */
unsigned facet_differences(const struct row *a, const struct row *b);

/* The spoken facets, less a `timing` or `cache` that is the default. */
unsigned facet_notable(const struct row *row);

/* "backend:variant", or the backend alone for a variant with no name of its own. The caller
 * frees it. */
char *facet_backend(const struct row *row);

#endif
