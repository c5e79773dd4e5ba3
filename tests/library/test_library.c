/* The host library from C: defaults, refusals, threads and forks. The Python tests cover values. */
#include "unit.h"

#include <harness/primitives.h>
#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void zero_fields_have_the_right_defaults(void **state)
{
    (void)state;
    float x[] = {1, 2, 3, 4, 5, 6}, out[6];
    harness_job job = {.in = x, .out = out, .n = 6, .op = HARNESS_MIN};
    assert_int_equal(harness_reduce(&job), HARNESS_OK);
    assert_true(out[0] == 1);
    assert_int_equal(harness_exclusive_scan(&job), HARNESS_OK);
    assert_true(out[0] == INFINITY && out[5] == 1);

    job = (harness_job){.in = x, .out = out, .shape = (uint64_t[]){2, 3}, .dimensions = 2};
    job.init = &(float){0.5f};
    assert_int_equal(harness_fold(&job), HARNESS_OK);
    assert_memory_equal(out, ((float[]){5.5f, 7.5f, 9.5f}), 3 * sizeof(float));
    job.axis = -1;
    assert_int_equal(harness_fold(&job), HARNESS_OK);
    assert_memory_equal(out, ((float[]){6.5f, 15.5f}), 2 * sizeof(float));

    job = (harness_job){.shape = (uint64_t[]){0, 3}, .dimensions = 2, .axis = 1};
    assert_int_equal(harness_reduce(&job), HARNESS_OK);
}

static void a_bad_job_is_refused_with_a_message(void **state)
{
    (void)state;
    float x[4] = {0}, out[4] = {7};
    const uint64_t shape[] = {2, 2}, huge[] = {1ull << 32, 1ull << 32};
    const struct {
        const char *text;
        harness_job job;
    } refusals[] = {
        {"`in` is NULL", {.out = out, .n = 4}},
        {"`out` is NULL", {.in = x, .n = 4}},
        {"aligned", {.in = (char *)x + 1, .out = out, .n = 2}},
        {"overlaps", {.in = x, .out = x + 1, .n = 3}},
        {"type 99", {.in = x, .out = out, .type = 99}},
        {"operator 4", {.in = x, .out = out, .op = 4}},
        {"f32 has no wider", {.in = x, .out = out, .widen = 1}},
        {"affine only", {.in = x, .out = out, .in_b = x}},
        {"axis 2", {.in = x, .out = out, .shape = shape, .dimensions = 2, .axis = 2}},
        {"n is 3", {.in = x, .out = out, .n = 3, .shape = shape, .dimensions = 2}},
        {"2^56", {.in = x, .out = out, .shape = huge, .dimensions = 2}},
        {"need a `shape`", {.in = x, .out = out, .n = 4, .axis = 1}},
        {"needs `offsets`", {.in = x, .out = out, .n = 4, .segments = 2}},
        {"0 to 4", {.in = x, .out = out, .n = 4, .offsets = (int64_t[]){0, 5}, .segments = 1}},
        {"reserved", {.in = x, .out = out, .reserved = {[8] = 1}}},
    };
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        assert_int_not_equal(harness_inclusive_scan(&refusals[i].job), HARNESS_OK);
        if (!strstr(harness_error(), refusals[i].text))
            fail_msg("\"%s\" lacks \"%s\"", harness_error(), refusals[i].text);
        assert_true(out[0] == 7);
    }
    assert_int_equal(harness_reduce(NULL), HARNESS_ERROR);
}

static void every_one_of_many_offsets_is_checked(void **state)
{
    (void)state;
    enum { N = 1 << 16 };
    static float x[N], out[N];
    static int64_t offsets[N + 1];
    for (int i = 0; i <= N; i++)
        offsets[i] = i;
    const harness_job job = {.in = x, .out = out, .n = N, .offsets = offsets, .segments = N};
    assert_int_equal(harness_reduce(&job), HARNESS_OK);
    for (int i = N / 4 - 1; i < N; i += N / 4)
        for (int at = i; at <= i + 2 && at < N; at++) {
            offsets[at] = at % 2 ? at - 2 : INT64_MIN;
            assert_int_equal(harness_reduce(&job), HARNESS_ERROR);
            offsets[at] = at;
        }
}

static bool scans_ones(size_t n)
{
    int32_t *x = malloc(n * sizeof *x);
    for (size_t i = 0; x && i < n; i++)
        x[i] = 1;
    const harness_job job = {.in = x, .out = x, .n = n, .type = HARNESS_I32};
    bool right = x && harness_exclusive_scan(&job) == HARNESS_OK;
    for (size_t i = 0; right && i < n; i++)
        right = x[i] == (int32_t)i;
    free(x);
    return right;
}

/* These lengths take one thread, some, and all. */
static void *scan_many_lengths(void *right)
{
    for (size_t round = 0; round < 5; round++)
        for (size_t n = 100; n < 500000; n = n * 3 + round)
            *(bool *)right &= scans_ones(n);
    return NULL;
}

static void threads_call_at_once(void **state)
{
    (void)state;
    pthread_t threads[3];
    bool right[3] = {true, true, true};
    for (int i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, scan_many_lengths, &right[i]), 0);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    assert_true(right[0] && right[1] && right[2]);
}

static void both_sides_of_a_fork_go_on(void **state)
{
    (void)state;
    assert_true(scans_ones(1 << 20));
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(!scans_ones(1 << 20));
    }
    assert_true(child > 0 && scans_ones(1 << 20));
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zero_fields_have_the_right_defaults),
        cmocka_unit_test(a_bad_job_is_refused_with_a_message),
        cmocka_unit_test(every_one_of_many_offsets_is_checked),
        cmocka_unit_test(threads_call_at_once),
        cmocka_unit_test(both_sides_of_a_fork_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
