/* How each variant did over several cases. */
#ifndef HARNESS_REPORT_TOTALS_H
#define HARNESS_REPORT_TOTALS_H

#include "report/data.h"
#include "report/format/document.h"

struct totals {
    const struct curve *variant;
    size_t timed, wins; /* cases */
    size_t speedups;
    double log_speedup_sum, least_speedup, most_speedup;
    const struct row *largest; /* the quickest of those that move the most bytes, or NULL */
    unsigned marks;
};

/* Start from {0}. Entrants are in the order in which they were first seen. */
struct all_totals {
    struct totals *items;
    size_t count;
    struct dictionary names;
};

void totals_add_sweep(struct all_totals *list, const struct grid *sweep);
struct all_totals totals_section(const struct section *section);
void totals_free(struct all_totals *list);

/* NULL if the variant took no part. */
const struct totals *totals_find(const struct all_totals *list, const struct curve *variant);

/* The geometric mean, or NaN. */
double totals_speedup(const struct totals *totals);

/* The greatest such mean; NaN where there is no contest. */
double totals_best_speedup(const struct all_totals *list);

/* Adds the mean to a table, in bold if it is `best`. `totals` may be NULL. */
void totals_add_cell(struct table *table, const struct totals *totals, double best);

#endif
