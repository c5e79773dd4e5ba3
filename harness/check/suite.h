/* The tests that one primitive, operator and type must pass. docs/check.md lists them. */
#ifndef HARNESS_CHECK_SUITE_H
#define HARNESS_CHECK_SUITE_H

#include "check/test.h"

enum depth { DEPTH_QUICK, DEPTH_USUAL, DEPTH_FULL };

struct suite {
    struct test *tests; /* the caller frees them */
    size_t count;
    struct job operation; /* only its primitive, operator and type are set */
    uint32_t required;    /* for the tests that are appended next */
};

/* Up to about a million elements, simplest first. */
struct suite suite_small(const struct job *operation, enum depth depth);

/* Where the variants under check keep their data. */
struct memory_kinds {
    uint64_t host_cache_bytes; /* 0 if none of them works in the host's memory */
    bool has_own_memory;       /* one of them does not */
};

/* The sizes at which kernels change their method. */
struct suite suite_large(const struct job *operation, enum depth depth,
                         const struct memory_kinds *memory);

/* The same two for those of `features` that apply to the operation. */
struct suite suite_features(const struct job *operation, enum depth depth, uint32_t features);
struct suite suite_large_features(const struct job *operation, enum depth depth, uint32_t features,
                                  const struct memory_kinds *memory);

/* A size past 2^31 or 2^32. Each variant takes it once: with the job's operator or else with sum,
 * and with its type or else the narrowest that the variant supports and has room for. */
struct huge_job {
    struct job job;
    bool zeros_then_one; /* in place of the probe */
};

extern const struct huge_job suite_huge_jobs[];
extern const size_t suite_huge_job_count;

struct test suite_huge_test(const struct huge_job *huge, harness_op op, harness_type type);

#endif
