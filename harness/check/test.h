/* One job on one input, and the calls that a variant must get right on it. Each test is a part
 * of what an ordinary run of some experiment does, so an experiment file can repeat it. */
#ifndef HARNESS_CHECK_TEST_H
#define HARNESS_CHECK_TEST_H

#include "validate/timed.h"

struct test {
    struct job job;
    uint64_t seed;
    enum timing timing;

    unsigned plants;  /* as for validate_probe */
    unsigned repeats; /* further calls on the same plan, each on the probe or on `input` */
    bool probes;      /* the job's probe comes first */

    const char *input; /* a distribution, which comes after the probe; or NULL */
    unsigned special_count;
    struct special {
        uint64_t index; /* of the element; the last, if this is past the end */
        harness_value value;
    } specials[2]; /* replace elements of `input` */
};

/* A scan's forms are the four values of (in_place, inclusive). Other jobs have only form 0. */
enum { FORM_COUNT = 4 };
unsigned test_form_of(const struct job *job);
struct job test_job_in_form(const struct job *job, unsigned form);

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
