/* An old and a new build, row by row: from two separate runs, or from one that interleaved them. */
#ifndef HARNESS_COMPARE_COMPARE_H
#define HARNESS_COMPARE_COMPARE_H

#include "experiment/plan.h"
#include "results/saved.h"
#include "stats/stats.h"

enum side { SIDE_OLD, SIDE_NEW, SIDE_COUNT };

/* In the order in which they are printed, so that the worst stays on the screen. */
enum change {
    CHANGE_NO_TIME,    /* in either build */
    CHANGE_NONE,       /* the interval lies within the threshold */
    CHANGE_NOT_SLOWER, /* it lies under the threshold, and may be faster */
    CHANGE_FASTER,
    CHANGE_UNDECIDED, /* it may be slower */
    CHANGE_SLOWER,
    CHANGE_UNMATCHED,
    CHANGE_FIXED,  /* it has a time now, and had none */
    CHANGE_BROKEN, /* it stopped being `ok`, lost its time, or fails */
    CHANGE_COUNT
};

enum compare_outcome { COMPARE_PASSED, COMPARE_REGRESSION, COMPARE_NOTHING, COMPARE_UNDECIDED };

struct row_pair {
    const struct row *rows[SIDE_COUNT]; /* either may be NULL */
    double ratio;                       /* the new time over the old, or NaN */
    struct interval interval;
    enum change change;
};

struct comparison {
    struct saved_run runs[SIDE_COUNT]; /* only the first, if they were interleaved */
    bool is_interleaved;
    double threshold;     /* 0.05 for 5% */
    double control_ratio; /* for the largest variant that has a control, or 1 */
    struct row_pair *pairs;
    size_t pair_count;
    size_t counts[CHANGE_COUNT];
};

/* Paths are folders or results files. Call compare_free whatever the result. */
bool compare_separate(struct comparison *comparison, const char *old_path, const char *new_path,
                      double threshold, struct error *error);

/* The labels of the two builds in an interleaved run. */
extern const char *const compare_labels[SIDE_COUNT];

/* Makes a plan of those two backends sample each case until the threshold is decided. Fails if
 * their rows cannot be paired. */
bool compare_prepare_plan(struct plan *plan, double threshold, struct error *error);

/* `path` is the run of such a plan. Call compare_free whatever the result. */
bool compare_interleaved(struct comparison *comparison, const char *path, double threshold,
                         struct error *error);

void compare_free(struct comparison *comparison);

enum compare_outcome compare_outcome(const struct comparison *comparison);

void compare_print(const struct comparison *comparison, FILE *stream);

#endif
