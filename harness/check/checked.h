/* One variant that is being checked: what it supports, and the results of its tests. */
#ifndef HARNESS_CHECK_CHECKED_H
#define HARNESS_CHECK_CHECKED_H

#include "check/test.h"

/* Flat, and the three features that cut an array into lines. */
enum { LAYOUT_COUNT = HARNESS_FEATURE_RAGGED + 1 };

/* What is known about one primitive, operator and type. */
struct operation_state {
    uint32_t asked[LAYOUT_COUNT], supported[LAYOUT_COUNT]; /* a bit for each form */
    bool failed;
};

struct checked_variant {
    struct variant variant;
    const char *source; /* what an experiment file calls its backend: a name, or a whole path */

    struct client client;
    harness_device device;
    struct outcome unusable; /* why it can take no test at all */
    struct operation_state operations[PRIMITIVE_COUNT][OP_COUNT][ELEMENT_TYPE_COUNT];
    bool stopped[PRIMITIVE_COUNT]; /* by too many failures */

    size_t counts[STATUS_COUNT];
    struct {
        struct job job;
        struct outcome outcome;
    } first[STATUS_COUNT]; /* an example of each status */
    unsigned failures[PRIMITIVE_COUNT];
    uint32_t tested_features;
};

/* Starts its worker, or fills in `unusable`. */
void checked_open(struct checked_variant *checked, struct pool *pool, double timeout_s);

/* True if it supports jobs of this kind at some size, and no failure has ended their tests. */
bool checked_takes(struct checked_variant *checked, const struct job *job);

/* Counts the outcome. A failure ends the tests that would only fail again; returns true if those
 * were all of the primitive's. */
bool checked_record(struct checked_variant *checked, const struct job *job,
                    const struct outcome *outcome);

size_t checked_passes(const struct checked_variant *checked);
size_t checked_failures(const struct checked_variant *checked);

/* "cuda:tuned" */
struct checked_name {
    char text[2 * NAME_BYTES];
};
struct checked_name checked_name(const struct checked_variant *checked);

/* Its lines of the summary. */
void checked_print(const struct checked_variant *checked, int name_width);

#endif
