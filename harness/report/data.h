/* Saved rows, arranged as they are shown: sections, of sweeps, of sizes by variants. */
#ifndef HARNESS_REPORT_DATA_H
#define HARNESS_REPORT_DATA_H

#include "report/facet.h"
#include "report/join.h"
#include "report/labels.h"

struct point {
    const struct row *row;
    const struct curve *variant;
};

/* Cases that differ only in size. */
struct grid {
    const struct section *section;
    const struct row *example;
    const char *title; /* complete, but for defaults */
    const char *label; /* only what tells it from the rest of its section; "" if it is alone */
    struct point *points;
    size_t point_count;

    /* The grid leaves out variants that were never tried, and sizes at which none was. */
    double *sizes; /* ascending */
    size_t size_count;
    const struct curve **variants;
    size_t variant_count;
    const struct row **grid;
    const struct row **fastest; /* by size; NULL where nothing has a time */
    bool mixes_clocks;
};

struct section {
    const char *name;
    struct grid *sweeps;
    size_t sweep_count;
    struct dictionary sweep_keys;
    unsigned varying;     /* the facets in which its sweeps differ */
    const char *baseline; /* what its speed-ups are over, in words; NULL if it has none */
    const struct joined_run *only_run; /* NULL if several runs share it */
};

struct report {
    struct joined joined;
    struct section *sections;
    size_t section_count;
    struct label_set labels;
    struct dictionary texts;
};

/* Call data_free whatever the result. */
bool data_load(struct report *data, const char *const *paths, size_t count, struct error *error);
void data_free(struct report *data);

/* Makes a sweep's grid from its points, and takes the grid's size out of `cell_budget`. False if
 * that is too small. */
bool grid_arrange(struct grid *sweep, size_t *cell_budget);

/* NULL if there is no such row. */
static inline const struct row *grid_row(const struct grid *sweep, size_t size, size_t variant)
{
    return sweep->grid[size * sweep->variant_count + variant];
}

/* The same, or NULL if it has no time. */
const struct row *grid_timed(const struct grid *sweep, size_t size, size_t variant);

bool grid_is_baseline_of(const struct row *baseline, const struct row *row);

/* How many times as fast as `b` row `a` is. Across clocks that is judged by their calls. */
double grid_lead(const struct row *a, const struct row *b);

#endif
