/* The conformance suite: gives variants every test that they support. */
#ifndef HARNESS_CHECK_CHECK_H
#define HARNESS_CHECK_CHECK_H

#include "base/error.h"
#include "check/checked.h"
#include "check/suite.h"

/* The features that `--only` can name are bits 0 to 5. The next bit stands for none of them. */
enum { FILTER_FLAT_BIT = 6 };

/* A bit for each primitive, operator, type and feature that is wanted. None set means all. */
struct check_filter {
    unsigned primitives, ops, types, features;
};

struct check_request {
    struct checked_variant *variants; /* zeroed, but for `variant` and `source` */
    size_t count;
    struct check_filter only;
    enum depth depth;
    double timeout_s;    /* 0 for the default */
    bool shows_progress; /* on stderr */
};

/* Prints each failure on stdout as it is found, and leaves the counts in the variants. Returns
 * false if it could not go on: after a signal, or a failure of the reference. */
bool check_run(const struct check_request *request, struct pool *pool, struct error *error);

#endif
