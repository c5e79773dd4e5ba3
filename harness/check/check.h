/* The conformance suite: puts variants through every trial that they claim to support. */
#ifndef HARNESS_CHECK_CHECK_H
#define HARNESS_CHECK_CHECK_H

#include "base/error.h"
#include "check/candidate.h"
#include "check/suite.h"

/* A bit for each primitive, operator and type that is wanted. None set means all. */
struct selection {
    unsigned primitives, ops, types;
};

struct check_request {
    struct candidate *candidates; /* zeroed, but for `variant` and `source` */
    size_t count;
    struct selection only;
    enum depth depth;
    double timeout_s;    /* 0 for the default */
    bool shows_progress; /* on stderr */
};

/* Prints each failure on stdout as it is found, and leaves the tallies in the candidates. Returns
 * false if it could not go on: after a signal, or a failure of the reference. */
bool check_run(const struct check_request *request, struct pool *pool, struct error *error);

#endif
