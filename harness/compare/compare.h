/* Two saved runs, row by row. */
#ifndef HARNESS_COMPARE_COMPARE_H
#define HARNESS_COMPARE_COMPARE_H

#include "results/saved.h"
#include "stats/stats.h"

enum side { SIDE_OLD, SIDE_NEW, SIDE_COUNT };

/* In the order in which they are printed, so that the worst stays on the screen. */
enum change {
    CHANGE_NO_TIME,   /* in either run */
    CHANGE_NONE,      /* the interval lies within the threshold */
    CHANGE_UNDECIDED, /* it lies across the threshold */
    CHANGE_UNMATCHED,
    CHANGE_FIXED, /* it has a time now, and had none */
    CHANGE_FASTER,
    CHANGE_SLOWER,
    CHANGE_BROKEN, /* it stopped being `ok`, or lost its time */
    CHANGE_COUNT
};

struct row_pair {
    const struct row *rows[SIDE_COUNT]; /* either may be NULL */
    double ratio;                       /* the new time over the old, or NaN */
    struct interval interval;
    bool few_launches; /* its units are rounds, which cannot show how processes differ */
    enum change change;
};

struct comparison {
    struct saved_run runs[SIDE_COUNT];
    double threshold; /* 0.05 for 5% */
    struct row_pair *pairs;
    size_t pair_count;
    size_t counts[CHANGE_COUNT];
};

/* Paths are folders or results files. Call compare_free whatever the result. */
bool compare_load(struct comparison *comparison, const char *old_path, const char *new_path,
                  double threshold, struct error *error);
void compare_free(struct comparison *comparison);

/* False if no row has a time in both runs. */
bool compare_has_times(const struct comparison *comparison);

void compare_print(const struct comparison *comparison, FILE *stream);

#endif
