/* Searches a float affine input for a product of consecutive `a` that its type cannot hold. */
#ifndef HARNESS_INPUT_OVERFLOW_H
#define HARNESS_INPUT_OVERFLOW_H

#include "base/error.h"
#include "model/job.h"

/* Starts zeroed. */
struct overflow_search {
    double product; /* the largest in magnitude of those that end at the last pair seen */
    uint64_t start; /* the pair where that one begins */
    uint64_t seen;  /* pairs; stops at the one that overflows */
    bool overflowed;
};

/* True for the jobs that need the search. */
bool overflow_is_possible(const struct job *job);

/* Takes the next `count` interleaved pairs. */
void overflow_add(struct overflow_search *search, harness_type type, const void *pairs,
                  size_t count);

/* Fails if the job has one line, and the overflow lies within it. */
bool overflow_check(const struct overflow_search *search, const struct job *job,
                    struct error *error);

/* Searches each line of a whole input on its own. */
bool overflow_check_lines(const struct job *job, const void *input, struct error *error);

#endif
