/* What cuda:tuned promises beyond the contract that `harness check` tests. */
#include "device.h"

#include <math.h>

/* One for each row of the tuning tables, and one with more tiles than a card holds at once. */
static const uint64_t sizes[] = {701, 40009, 300007, 1000003, 2000003, 9000011};
enum { SIZE_COUNT = sizeof sizes / sizeof *sizes };

/* Whole numbers below 1,000, over `divisor`. */
static float *random_floats(uint64_t count, uint64_t seed, float divisor)
{
    float *floats = alloc_zeroed(count, sizeof *floats);
    for (uint64_t i = 0; i < count; i++)
        floats[i] = (float)(hash_at(seed, i) % 1000) / divisor;
    return floats;
}

static void sum_in_place(uint32_t *words, uint64_t count)
{
    for (uint64_t i = 1; i < count; i++)
        words[i] += words[i - 1];
}

static harness_task running_sum(harness_type type, uint64_t n, const void *in, void *out)
{
    harness_task task = {.primitive = HARNESS_SCAN, .type = type, .n = n, .in = in, .out = out};
    task.inclusive = 1;
    task.in_place = in == out;
    return task;
}

/* `offsets` go in the second half of the input array. */
static harness_task ragged_task(harness_primitive primitive, harness_type type, uint64_t n,
                                const int64_t *offsets, uint64_t segments)
{
    uint32_t *device_offsets = device_in + LONGEST / 2;
    upload(device_offsets, offsets, 2 * (segments + 1));
    harness_task task = running_sum(type, n, device_in, device_out + SLACK);
    task.primitive = primitive;
    task.features = HARNESS_FEATURE_RAGGED;
    task.out_type = type;
    task.outer = task.inner = 1;
    task.length = n;
    task.segments = segments;
    task.offsets = (const int64_t *)device_offsets;
    return task;
}

/* Each task also starts on scratch memory that holds the last one's results, under the same epoch.
 */
static void scans_arrays_that_are_aligned_differently(void **state)
{
    (void)state;
    for (unsigned i = 0; i < SIZE_COUNT; i++) {
        uint32_t *words = random_words(sizes[i], i), *in = device_in + 1 + i % 3;
        upload(in, words, sizes[i]);
        harness_task task = running_sum(HARNESS_U32, sizes[i], in, device_out + 4);
        prepare(&task);
        call(&task);
        sum_in_place(words, sizes[i]);
        assert_device_holds(task.out, words, sizes[i]);
        free(words);
    }
}

static void queued_saxpys_build_on_each_other_at_any_alignments(void **state)
{
    (void)state;
    enum { CALLS = 20 };
    for (unsigned i = 0; i < SIZE_COUNT; i++) {
        float *x = random_floats(sizes[i], 1, 1), *y = random_floats(sizes[i], 2, 1);
        harness_task task = {.primitive = HARNESS_SAXPY, .n = sizes[i], .alpha.f32 = 3};
        task.in = device_in + i % 2;
        task.out = device_out + 1;
        upload(device_in + i % 2, x, sizes[i]);
        upload(task.out, y, sizes[i]);
        prepare(&task);
        for (unsigned k = 0; k < CALLS; k++)
            call(&task);
        for (uint64_t k = 0; k < sizes[i]; k++)
            y[k] += CALLS * 3 * x[k];
        assert_device_holds(task.out, y, sizes[i]);
        free(x);
        free(y);
    }
}

static void queued_scans_build_on_each_other(void **state)
{
    (void)state;
    for (unsigned i = 0; i < SIZE_COUNT; i++) {
        uint32_t *words = random_words(sizes[i], i);
        upload(device_out, words, sizes[i]);
        harness_task task = running_sum(HARNESS_U32, sizes[i], device_out, device_out);
        prepare(&task);
        for (unsigned k = 0; k < 8; k++)
            call(&task);
        for (unsigned k = 0; k < 8; k++)
            sum_in_place(words, sizes[i]);
        assert_device_holds(device_out, words, sizes[i]);
        free(words);
    }
}

/* Every call has an input and an output of its own, so one stale slot shows. */
static void epochs_wrap_around(void **state)
{
    (void)state;
    enum { CALLS = (1 << 16) + 100, N = 20000 };
    uint32_t *words = random_words(CALLS + N, 1), *sums = alloc_zeroed(CALLS, sizeof *sums);
    upload(device_in, words, CALLS + N);
    sum_in_place(words, CALLS + N);
    harness_task task = {.primitive = HARNESS_REDUCE, .type = HARNESS_U32, .n = N};
    prepare(&task);
    for (unsigned k = 0; k < CALLS; k++) {
        task.in = device_in + k + 1;
        task.out = device_out + k;
        call(&task);
        sums[k] = words[k + N] - words[k];
    }
    assert_device_holds(device_out, sums, CALLS);
    free(words);
    free(sums);
}

static void assert_calls_repeat(harness_task *task, uint64_t outputs)
{
    prepare(task);
    call(task);
    float *first = downloaded(task->out, outputs);
    for (unsigned k = 0; k < 3; k++) {
        call(task);
        assert_device_holds(task->out, first, outputs);
    }
    free(first);
}

/* Each line crosses many tiles. */
static void floating_results_repeat_bit_for_bit(void **state)
{
    (void)state;
    enum { N = 40000008, LINES = 3 };
    const int64_t offsets[LINES + 1] = {0, 100003, 30000001, N};
    float *floats = random_floats(N, 1, 999);
    upload(device_in, floats, N);
    free(floats);
    harness_task task = running_sum(HARNESS_F32, N, device_in, device_out);
    assert_calls_repeat(&task, N);
    for (harness_primitive primitive = HARNESS_REDUCE; primitive <= HARNESS_SCAN; primitive++) {
        const uint64_t outputs = primitive == HARNESS_SCAN ? N : LINES;
        task = ragged_task(primitive, HARNESS_F32, N, offsets, LINES);
        assert_calls_repeat(&task, outputs);
        task.features = HARNESS_FEATURE_COLUMNS;
        task.inner = LINES;
        task.length = N / LINES;
        assert_calls_repeat(&task, outputs);
    }
}

/* A constant rounds the same way at every step, so long serial chains would show. */
static void sums_of_a_constant_stay_accurate(void **state)
{
    (void)state;
    const float constant = 0.1F;
    const double tolerance = (32 + 2 * sqrt(1 << 17)) * 0x1p-24 * constant * LONGEST;
    float *floats = alloc_zeroed(LONGEST, sizeof *floats);
    for (uint64_t i = 0; i < LONGEST; i++)
        floats[i] = constant;
    upload(device_in, floats, LONGEST);
    free(floats);
    for (harness_primitive primitive = HARNESS_REDUCE; primitive <= HARNESS_SCAN; primitive++) {
        harness_task task = running_sum(HARNESS_F32, LONGEST, device_in, device_out);
        task.primitive = primitive;
        prepare(&task);
        call(&task);
        const uint64_t outputs = primitive == HARNESS_SCAN ? LONGEST : 1;
        float *sums = downloaded(device_out, outputs);
        uint64_t beyond = 0;
        for (uint64_t i = 0; i < outputs; i++) {
            const double exact = (double)constant * (double)(LONGEST - outputs + i + 1);
            beyond += !(fabs(sums[i] - exact) <= tolerance);
        }
        assert_int_equal(beyond, 0);
        free(sums);
    }
}

/* The harness refuses such offsets, but the library cannot see them. */
static void bad_offsets_cause_no_write_outside_the_output(void **state)
{
    (void)state;
    for (unsigned seed = 0; seed < 4 * SIZE_COUNT; seed++) {
        const uint64_t n = sizes[seed / 4], segments = n / (1 + seed);
        int64_t *offsets = alloc_zeroed(segments + 1, sizeof *offsets);
        for (uint64_t i = 0; i <= segments; i++) {
            const uint64_t random = hash_at(seed, i),
                           choices[] = {i * (1 + seed), random % n, random};
            offsets[i] = (int64_t)choices[hash_at(i, seed) % 3];
        }
        harness_task task =
            ragged_task(seed % 2 ? HARNESS_SCAN : HARNESS_FOLD, HARNESS_U32, n, offsets, segments);
        task.features |= seed & 2 ? HARNESS_FEATURE_REVERSE : 0;
        uint32_t *guard = random_words(SLACK, seed);
        uint32_t *after = device_out + SLACK + (task.primitive == HARNESS_SCAN ? n : segments);
        upload(device_out, guard, SLACK);
        upload(after, guard, SLACK);
        prepare(&task);
        call(&task);
        assert_device_holds(device_out, guard, SLACK);
        assert_device_holds(after, guard, SLACK);
        free(guard);
        free(offsets);
    }
}

int main(void)
{
    const int status = open_device();
    if (status != EXIT_SUCCESS)
        return status;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scans_arrays_that_are_aligned_differently),
        cmocka_unit_test(queued_saxpys_build_on_each_other_at_any_alignments),
        cmocka_unit_test(queued_scans_build_on_each_other),
        cmocka_unit_test(epochs_wrap_around),
        cmocka_unit_test(floating_results_repeat_bit_for_bit),
        cmocka_unit_test(bad_offsets_cause_no_write_outside_the_output),
        cmocka_unit_test(sums_of_a_constant_stay_accurate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
