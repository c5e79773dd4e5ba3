/* One contender under test: requests to its worker, and the judging of its answers.
 *
 * Every function returns false once the subject has no time to earn, with the reason in `outcome`.
 * An inexact answer sets `outcome` too, but returns true. */
#ifndef HARNESS_VALIDATE_SUBJECT_H
#define HARNESS_VALIDATE_SUBJECT_H

#include "validate/problem.h"

struct subject {
    struct worker *worker;
    struct contender contender;
    enum timing timing; /* decides how it is called */
    harness_cache cache;
    uint64_t placement; /* a seed for where its arrays lie; a new one means a new plan */
    int cpu;            /* as in struct work */
    double timeout_s;   /* 0 for the default */
    struct outcome outcome;
};

/* What one judged call gave. */
struct finding {
    struct verified verified;
    struct verdict verdict; /* STATUS_OK too if the call failed before it could be judged */
};

/* With `timing = kernel` and `cache = warm`. Its backend must not be absent. */
struct subject subject_make(struct pool *pool, const struct contender *contender);

/* Sends a request about the problem, of which SUPPORTS and RESERVE need only `job`. */
bool subject_ask(struct subject *subject, const struct problem *problem, struct request *request,
                 void *payload);

/* Calls it once, between guards, and judges every element. The plan is kept for as long as the job,
 * `has_nan` and the placement stay the same. `when` is "", or ends the message: " after timing". */
bool subject_verify(struct subject *subject, struct problem *problem, const char *when,
                    struct finding *finding);

enum { SUBJECT_RUN_PLANTS = 8 }; /* what a run asks for */

/* The same on a probe. A min or max with one output is then called `plants` more times, each with
 * the extreme in another place: first, last, and then at the edges of tiles of many sizes. */
bool subject_probe(struct subject *subject, struct problem *probe, unsigned plants,
                   struct finding *finding);

/* Calls pool_fit, and puts the job's probe in AREA_PROBE. */
bool subject_pose_probe(struct problem *probe, struct pool *pool, const struct job *job,
                        uint64_t seed, struct outcome *outcome);

#endif
