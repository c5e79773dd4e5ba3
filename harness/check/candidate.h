/* One variant under check: what it claims to support, and how it has fared. */
#ifndef HARNESS_CHECK_CANDIDATE_H
#define HARNESS_CHECK_CANDIDATE_H

#include "check/trial.h"

struct candidate {
    struct variant variant;
    const char *source; /* what an experiment file calls its backend: a name, or a whole path */

    struct client client;
    harness_device device;
    struct outcome unusable; /* why it takes no trial at all */
    /* A bit for each form of scan, or the lowest bit alone. Cleared by a failure. */
    unsigned char claims[PRIMITIVE_COUNT][OP_COUNT][ELEMENT_TYPE_COUNT];

    size_t tally[STATUS_COUNT];
    struct {
        struct job job;
        struct outcome outcome;
    } first[STATUS_COUNT]; /* an example of each status */
    unsigned failures[PRIMITIVE_COUNT];
};

/* Starts its worker, or fills in `unusable`. */
void candidate_open(struct candidate *candidate, struct pool *pool, double timeout_s);

/* Asks which forms of this primitive, operator and type it supports. */
void candidate_ask_claims(struct candidate *candidate, const struct job *family);
bool candidate_claims(const struct candidate *candidate, const struct job *job);

/* Counts the outcome. A failure withdraws the claims that would only fail again; returns true if
 * those were all of the primitive's. */
bool candidate_record(struct candidate *candidate, const struct job *job,
                      const struct outcome *outcome);

size_t candidate_passes(const struct candidate *candidate);
size_t candidate_failures(const struct candidate *candidate);

/* "cuda:tuned" */
struct candidate_name {
    char text[2 * NAME_BYTES];
};
struct candidate_name candidate_name(const struct candidate *candidate);

/* Its lines of the summary. */
void candidate_print(const struct candidate *candidate, int name_width);

#endif
