/* One variant under check: what it claims to support, and how it has fared. */
#ifndef HARNESS_CHECK_CHECKED_H
#define HARNESS_CHECK_CHECKED_H

#include "check/test.h"

struct checked_variant {
    struct variant variant;
    const char *source; /* what an experiment file calls its backend: a name, or a whole path */

    struct client client;
    harness_device device;
    struct outcome unusable; /* why it takes no test at all */
    /* A bit for each form of scan, or the lowest bit alone. Cleared by a failure. */
    unsigned char claims[PRIMITIVE_COUNT][OP_COUNT][ELEMENT_TYPE_COUNT];

    size_t counts[STATUS_COUNT];
    struct {
        struct job job;
        struct outcome outcome;
    } first[STATUS_COUNT]; /* an example of each status */
    unsigned failures[PRIMITIVE_COUNT];
};

/* Starts its worker, or fills in `unusable`. */
void checked_open(struct checked_variant *checked, struct pool *pool, double timeout_s);

/* Asks which forms of this primitive, operator and type it supports. */
void checked_ask_claims(struct checked_variant *checked, const struct job *operation);
bool checked_claims(const struct checked_variant *checked, const struct job *job);

/* Counts the outcome. A failure withdraws the claims that would only fail again; returns true if
 * those were all of the primitive's. */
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
