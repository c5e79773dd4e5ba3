/* Judges a variant's untimed calls.
 *
 * Each function returns false if the row can have no time, with the reason in the client's
 * `outcome`. An inexact answer sets `outcome` too, but returns true. */
#ifndef HARNESS_VALIDATE_VALIDATE_H
#define HARNESS_VALIDATE_VALIDATE_H

#include "pool/client.h"
#include "validate/solved_input.h"

/* What one judged call gave. */
struct judged_call {
    struct call_result result;
    struct verdict verdict; /* STATUS_OK too if the call failed before it could be judged */
};

/* Calls it once, between guards, and judges every element. `when` is "", or goes into the message:
 * " after timing". */
bool validate_call(struct client *client, struct solved_input *solved, const char *when,
                   struct judged_call *call);

enum { RUN_EXTREME_CALLS = 8 }; /* what a run asks for */

/* The same on a probe. A reduce or fold with min or max is then called `extreme_calls` more times,
 * each with the extreme in another place: first, last, and then at the edges of tiles of many
 * sizes. */
bool validate_probe(struct client *client, struct solved_input *probe, unsigned extreme_calls,
                    struct judged_call *call);

/* Straight after validate_probe has given `call`: repeats the probe for at most `seconds` to find
 * races, and then shows that the task's work lies inside its clock. */
bool validate_repeats_and_clock(struct client *client, struct solved_input *probe,
                                const struct judged_call *call, double seconds);

/* Shows that a host backend reads nothing past the end of its arrays, if those are small. It ends
 * the prepared task. */
bool validate_bounds(struct client *client, const struct solved_input *solved);

/* Judges the whole output that the last call left, which has this digest. NULL on failure. */
const struct verdict *validate_output(struct client *client, struct solved_input *solved,
                                      uint64_t digest);

/* Sets the client's outcome from a verdict, if that is worse. `cause` is "", or ends the message.
 */
bool validate_accept(struct client *client, const struct job *job, const struct verdict *verdict,
                     const char *when, const char *cause);

/* Puts the job's probe in AREA_PROBE. Call pool_fit, and put any offsets in AREA_INPUT, first. */
bool validate_make_probe(struct solved_input *probe, struct pool *pool, const struct job *job,
                         uint64_t seed, struct outcome *outcome);

#endif
