/* The tests of `--full` that pass 2^31 and 2^32 elements. */
#include "check/suite_builder.h"

#include "base/alloc.h"

#include <stdlib.h>

#define PAST(bits) (((uint64_t)1 << (bits)) + 100003)
#define ALONG_AXIS_1(...) .axis = 1, .shape = {3, {__VA_ARGS__}}
#define LENGTHS_UP_TO(most) .lengths = {SEGMENTS_INTEGERS, 0, most, 0}

const struct huge_job suite_huge_jobs[] = {
    {{HARNESS_REDUCE, HARNESS_MAX, HARNESS_I8, .n = ((uint64_t)1 << 32) + 1},
     .zeros_then_one = true},
    {.job = {HARNESS_REDUCE, HARNESS_SUM, HARNESS_F32, .n = PAST(31)}},
    {.job = {HARNESS_FOLD, HARNESS_SUM, HARNESS_I8, .n = PAST(32)}},
    {.job = {HARNESS_FOLD, HARNESS_AFFINE, HARNESS_U32, .n = PAST(31)}},
    {.job = {HARNESS_SCAN, HARNESS_SUM, HARNESS_I8, .n = PAST(32)}},
    {.job = {HARNESS_SCAN, HARNESS_SUM, HARNESS_I32, .n = PAST(31), .in_place = true}},
    {.job = {HARNESS_SAXPY, HARNESS_SUM, HARNESS_F16, .n = PAST(31)}},
    {.job = {HARNESS_SAXPY, HARNESS_SUM, HARNESS_BF16, .n = PAST(32)}},
    {.job = {HARNESS_REDUCE, HARNESS_SUM, HARNESS_I8, ALONG_AXIS_1(4294969, 1000, 1)}},
    {.job = {HARNESS_SCAN, HARNESS_SUM, HARNESS_I8, ALONG_AXIS_1(3, 1431689099, 1)}},
    {.job = {HARNESS_REDUCE, HARNESS_SUM, HARNESS_I8, ALONG_AXIS_1(3, 1031, 1388611)}},
    {.job = {HARNESS_SCAN, HARNESS_SUM, HARNESS_I8, ALONG_AXIS_1(1401, 93001, 33)}},
    {.job = {HARNESS_REDUCE, HARNESS_SUM, HARNESS_I8, .n = PAST(32), LENGTHS_UP_TO(2000)}},
    {.job = {HARNESS_SCAN, HARNESS_SUM, HARNESS_I8, .n = PAST(32), LENGTHS_UP_TO(200000)}},
    {.job = {HARNESS_SCAN, HARNESS_SUM, HARNESS_I8, .n = PAST(32), .reverse = true}},
    {.job = {HARNESS_REDUCE, HARNESS_SUM, HARNESS_I8, .n = PAST(32), .widens = true}},
    {.job = {HARNESS_FOLD, HARNESS_AFFINE, HARNESS_BF16, .n = PAST(32), .split = true}},
};
const size_t suite_huge_job_count = COUNT_OF(suite_huge_jobs);

struct test suite_huge_test(const struct huge_job *huge, harness_op op, harness_type type)
{
    struct suite suite = {.operation = {huge->job.primitive, op, .type = type}};
    struct test test =
        huge->zeros_then_one ? *suite_add_input(&suite, 0, "constant(0)") : *suite_add(&suite, 0);
    free(suite.tests);
    struct job *job = &test.job;
    test_set_form(job, test_form_of(&huge->job));
    job->n = huge->job.n;
    job->shape = huge->job.shape;
    job->axis = huge->job.axis;
    job->lengths = huge->job.lengths;
    test_settle_size(&test);
    test.required = job_task(&huge->job).features % HARNESS_FEATURE_U8;
    if (huge->zeros_then_one)
        test_put_special(&test, job->n - 1, 1);
    return test;
}
