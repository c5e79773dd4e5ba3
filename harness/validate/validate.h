/* One variant under test: requests to its worker, and the judging of its answers.
 *
 * Every function returns false once the client has no time to earn, with the reason in `outcome`.
 * An inexact answer sets `outcome` too, but returns true. */
#ifndef HARNESS_VALIDATE_VALIDATE_H
#define HARNESS_VALIDATE_VALIDATE_H

#include "validate/solved_input.h"

struct client {
    struct worker *worker;
    struct variant variant;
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
struct client client_make(struct pool *pool, const struct variant *variant);

/* Sends a request about the solved, of which SUPPORTS and RESERVE need only `job`. */
bool client_ask(struct client *client, const struct solved_input *solved, struct request *request,
                void *payload);

/* Calls it once, between guards, and judges every element. The plan is kept for as long as the job,
 * `has_nan` and the placement stay the same. `when` is "", or ends the message: " after timing". */
bool validate_call(struct client *client, struct solved_input *solved, const char *when,
                   struct finding *finding);

enum { VALIDATE_RUN_PLANTS = 8 }; /* what a run asks for */

/* The same on a probe. A min or max with one output is then called `plants` more times, each with
 * the extreme in another place: first, last, and then at the edges of tiles of many sizes. */
bool validate_probe(struct client *client, struct solved_input *probe, unsigned plants,
                    struct finding *finding);

/* Calls pool_fit, and puts the job's probe in AREA_PROBE. */
bool validate_make_probe(struct solved_input *probe, struct pool *pool, const struct job *job,
                         uint64_t seed, struct outcome *outcome);

#endif
