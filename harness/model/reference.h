/* Judges every answer. cpu_openmp exports it beside its table; it is no part of the plugin
 * contract. docs/validation.md gives the bounds. */
#ifndef HARNESS_MODEL_REFERENCE_H
#define HARNESS_MODEL_REFERENCE_H

#include "model/job.h"
#include "model/status.h"

/* How much rounding error is allowed. Integers, min and max must be exact whatever this says. */
enum tolerance {
    TOLERANCE_EXACT,     /* none: every partial result is representable, in any order */
    TOLERANCE_RANDOM,    /* errors that mostly cancel */
    TOLERANCE_STRUCTURED /* errors that may all fall one way, as with constants */
};

struct verdict {
    enum status status; /* STATUS_OK, STATUS_INEXACT or STATUS_WRONG */
    uint64_t index;     /* the first output with that status */
    harness_value expected, got;
    double max_error; /* relative to the data's scale */
};

/* The state of the computation at the start of each block, from which `judge` works out that
 * block's answers as it compares them. So no array of answers is ever stored. */
struct solution;

struct reference {
    /* `input` is laid out as job.h says. The caller frees the solution with free(). */
    struct solution *(*solve)(const struct job *job, enum tolerance tolerance, const void *input,
                              bool *has_nan);
    /* The same for an input that differs from a solved one in element `index` alone. Far faster. */
    struct solution *(*solve_changed)(const struct solution *original, const void *input,
                                      uint64_t index);
    struct verdict (*judge)(const struct solution *solution, const void *input, const void *output);
    /* Judges the output with this index alone, in microseconds. `element` points to it. */
    struct verdict (*judge_one)(const struct solution *solution, const void *input, uint64_t index,
                                const void *element);
};

__attribute__((visibility("default"))) const struct reference *harness_reference(void);

#endif
