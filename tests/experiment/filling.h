/* Reads data files as a run does: checked first, then filled in. */
#ifndef HARNESS_TESTS_FILLING_H
#define HARNESS_TESTS_FILLING_H

#include "base/alloc.h"
#include "input/input.h"
#include "scratch.h"
#include "unit.h"

#include <stdlib.h>
#include <string.h>

/* `column` and `skip` for the functions below. */
static struct text_options text_options;

static inline struct job singles_of(harness_type type)
{
    return (struct job){.primitive = HARNESS_FOLD, .type = type, .n = INPUT_WHOLE_FILE};
}

static inline struct job pairs_of(harness_type type)
{
    struct job job = singles_of(type);
    job.op = HARNESS_AFFINE;
    return job;
}

/* `name` is in the scratch folder. */
static inline void expect_values(const char *name, struct job job, const void *expected,
                                 size_t bytes)
{
    struct input *input = input_from_file(name, scratch_folder(), &text_options);
    struct error error;
    if (!input_check(input, &job, &error))
        fail_msg("%s", error.message);
    assert_int_equal(job_input_bytes(&job), bytes);
    void *values = alloc_zeroed(bytes, 1);
    assert_true(input_fill(input, &job, values, &error));
    assert_memory_equal(values, expected, bytes);
    free(values);
    input_free(input);
}

static inline void expect_fault(const char *name, struct job job, const char *place,
                                const char *cause)
{
    struct input *input = input_from_file(name, scratch_folder(), &text_options);
    struct error error;
    const bool passed = input_check(input, &job, &error);
    input_free(input);
    if (passed || !strstr(error.message, place) || !strstr(error.message, cause))
        fail_msg("wanted `%s` and `%s`, got: %s", place, cause, passed ? "values" : error.message);
}

#endif
