/* Rows arranged for one figure or table: a cell for each x value and each curve. */
#ifndef HARNESS_REPORT_GRID_H
#define HARNESS_REPORT_GRID_H

#include "report/keys.h"

enum { GRID_MOST_CELLS = 4000000, X_MOST_DEPENDENTS = 4 };

struct row_list {
    const struct row **items;
    size_t count;
};

void row_list_add(struct row_list *list, const struct row *row);

/* False for `skipped` and `unsupported` rows, which get no curve and no x value of their own. */
bool row_was_run(const struct row *row);

struct x_axis {
    struct row_key key;
    /* Keys that change only because x does, such as `shape` along `inner`. */
    struct row_key dependents[X_MOST_DEPENDENTS];
    size_t dependent_count;
};

/* `name` is a key, or NULL for an axis with one place for each case. */
struct x_axis x_axis_over(const char *name, const struct row_list *rows);

/* A copy of the row without x and its dependents, where x is not a parameter. */
struct row x_axis_remove(const struct x_axis *axis, const struct row *row);

/* The rows that differ only in x: one line of a plot, or one column of a table. */
struct curve {
    struct row common;   /* its first row, without x and the parameters of --best */
    const char *label;   /* what differs from the other curves */
    const char *variant; /* the same without parameters */
    const char *params;  /* those that differ between the curves of its variant */
    size_t style;
    bool ignores_x; /* x is a parameter that it does not sweep, so every cell is the same row */
};

/* What the labels of several grids share. */
struct naming {
    const struct dictionary *user_labels; /* backends that an experiment renamed */
    const char *const *replacements;      /* OLD=NEW, from --label */
    size_t replacement_count;
    struct dictionary replaced; /* those of them that were used */
    struct dictionary styles;   /* numbers the curves, so that each keeps its colour */
};

struct grid_request {
    struct x_axis x;
    const struct row_key *best; /* parameters whose fastest value each cell takes */
    size_t best_count;
    bool full_labels; /* name the backend even if all curves share it */
    struct naming *naming;
};

struct x_value {
    const char *text;
    double number;                       /* NaN for a word */
    size_t timed;                        /* rows */
    const struct row *example, *fastest; /* the last is NULL if no row has a time */
};

struct grid {
    struct grid_request request;
    struct x_value *xs; /* ascending if all are numbers, else in the order of the rows */
    size_t x_count;
    bool is_numeric;
    struct curve *curves;
    size_t curve_count;
    const struct row **cells;
    unsigned varying;  /* the facets that differ along x or between curves */
    bool mixes_cases;  /* its curves differ in their case, so none of them is "the fastest" */
    bool mixes_clocks; /* some x has times from a device's clock and from the host's */
    const char *shared_variant; /* what the labels leave out because all share it, or "" */
    struct dictionary texts;
};

/* Fails past GRID_MOST_CELLS. Call grid_free whatever the result. */
bool grid_build(struct grid *grid, const struct row_list *rows, const struct grid_request *request,
                struct error *error);
void grid_free(struct grid *grid);

/* NULL if there is no such row. */
static inline const struct row *grid_row(const struct grid *grid, size_t x, size_t curve)
{
    return grid->cells[x * grid->curve_count + curve];
}

/* The same, or NULL if it has no time. */
const struct row *grid_timed(const struct grid *grid, size_t x, size_t curve);

/* What all the rows have in common, of these facets. The caller frees it. */
char *grid_describe(const struct grid *grid, unsigned facets);

#endif
