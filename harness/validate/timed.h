/* Judges the calls that are timed.
 *
 * Samples take turns on three inputs, so that no answer kept from an earlier call is right. They
 * differ in one element each, which costs a sample nothing and leaves its cache state as it is. */
#ifndef HARNESS_VALIDATE_TIMED_H
#define HARNESS_VALIDATE_TIMED_H

#include "validate/validate.h"

/* Fill in the first with solved_input_make. validate_round derives the others from it. */
struct sample_inputs {
    struct solved_input inputs[SAMPLE_INPUTS];
};

/* Times one round, and judges what its samples gave. `first` is the variant's untimed call on the
 * first input. The request's `changes` and `observed` are filled in here. */
bool validate_round(struct client *client, struct sample_inputs *inputs,
                    const struct judged_call *first, const struct round_request *request,
                    struct round_result *result);

#endif
