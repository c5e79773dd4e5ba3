/* One job on one input, and the calls that a variant must get right on it. Each test is a part
 * of what an ordinary run of some experiment does, so an experiment file can repeat it. */
#ifndef HARNESS_CHECK_TEST_H
#define HARNESS_CHECK_TEST_H

#include "check/segments.h"
#include "validate/timed.h"

struct test {
    struct job job;
    struct segment_pattern pattern; /* if its lengths are SEGMENTS_GIVEN */
    uint64_t seed;
    enum timing timing;
    uint32_t required; /* features that it is there to test, which no other form of it may drop */

    unsigned extreme_calls; /* as for validate_probe */
    unsigned repeats; /* further calls of the same prepared task, each on the probe or on `input` */
    unsigned special_count;
    bool probes; /* the job's probe comes first */

    const char *input; /* a distribution, which comes after the probe; or NULL */
    struct special {
        uint64_t index; /* of the element; the last, if this is past the end */
        harness_value value;
    } specials[2]; /* replace elements of `input` */
};

/* A form is a set of these. A variant that lacks a test's form gets the test in another. */
enum {
    FORM_INCLUSIVE = 1,
    FORM_IN_PLACE = 2,
    FORM_REVERSE = 4,
    FORM_SPLIT = 8,
    FORM_WIDENS = 16,
    SCAN_FORM_COUNT = 4,
    FORM_COUNT = 32
};
unsigned test_form_of(const struct job *job);

/* Returns false if the job cannot have this form. */
bool test_set_form(struct job *job, unsigned form);

/* Sets `n` from a shape, and counts ragged segments. Call it after changing a test's size. */
void test_settle_size(struct test *test);

/* A test's inputs, in the pool's areas. They serve any number of clients. */
struct test_inputs {
    const struct test *test;
    struct solved_input probe;
    struct sample_inputs own;
};

bool test_make_inputs(struct test_inputs *inputs, struct pool *pool, const struct test *test,
                      struct outcome *outcome);

/* Replaces the client's `outcome`. Returns true if the probe, at least, was passed. */
bool test_run(struct test_inputs *inputs, struct client *client);

/* The calls that a run makes when its experiment has this test's job, seed and input. */
struct test test_as_run(const struct test *test);

#endif
