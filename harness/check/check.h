/* The conformance suite: puts variants through every test that they claim to support. */
#ifndef HARNESS_CHECK_CHECK_H
#define HARNESS_CHECK_CHECK_H

#include "base/error.h"
#include "check/checked.h"
#include "check/suite.h"

/* A bit for each primitive, operator and type that is wanted. None set means all. */
struct check_filter {
    unsigned primitives, ops, types;
};

struct check_request {
    struct checked_variant *variants; /* zeroed, but for `variant` and `source` */
    size_t count;
    struct check_filter only;
    enum depth depth;
    double timeout_s;    /* 0 for the default */
    bool shows_progress; /* on stderr */
};

/* Prints each failure on stdout as it is found, and leaves the tallies in the variants. Returns
 * false if it could not go on: after a signal, or a failure of the reference. */
bool check_run(const struct check_request *request, struct pool *pool, struct error *error);

#endif
