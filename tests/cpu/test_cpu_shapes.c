/* cpu_openmp on seeded random shapes, with every array at an alignment of its own. */
#include "random_task.h"

#include <string.h>
#include <unistd.h>

enum { GUARD_BYTES = 128, GUARD = 0xa5 };

static bool has(const harness_task *task, harness_feature feature)
{
    return task->features & feature;
}

static size_t output_count(const harness_task *task)
{
    return task->primitive == HARNESS_SCAN ? task->n : task->segments;
}

/* A running fold, in whichever member suits the type. */
struct running {
    double real;
    uint64_t integer;
};

static struct running fold_one(const struct sample_task *sample, struct running state, size_t index)
{
    harness_type type = sample->task.type;
    harness_op op = sample->task.op;
    harness_value a = element_load(type, sample->a, index),
                  b = element_load(type, sample->b, index);
    if (element_is_float(type)) {
        double next = element_to_real(type, b);
        if (op == HARNESS_SUM || op == HARNESS_AFFINE)
            state.real = (op == HARNESS_SUM ? 1 : element_to_real(type, a)) * state.real + next;
        else if (isnan(next) || (op == HARNESS_MIN ? next < state.real : next > state.real))
            state.real = next;
        return state;
    }
    uint64_t next = (uint64_t)element_to_integer(type, b);
    bool is_less =
        type == HARNESS_U64 ? next < state.integer : (int64_t)next < (int64_t)state.integer;
    if (op == HARNESS_SUM || op == HARNESS_AFFINE)
        state.integer =
            (op == HARNESS_SUM ? 1 : (uint64_t)element_to_integer(type, a)) * state.integer + next;
    else if (is_less == (op == HARNESS_MIN))
        state.integer = next;
    return state;
}

static bool output_is(const harness_task *task, const void *output, size_t index,
                      struct running state)
{
    harness_type type = task->out_type;
    harness_value got = element_load(type, output, index);
    if (!element_is_float(type))
        return got.u64 == element_from_integer(type, (int64_t)state.integer).u64;
    double real = element_to_real(type, got);
    return isnan(state.real) ? isnan(real)
                             : real == element_to_real(type, element_from_real(type, state.real));
}

/* The index of an output that differs from a plain loop's, or SIZE_MAX. */
static size_t find_wrong_output(const struct sample_task *sample, const void *output)
{
    const harness_task *task = &sample->task;
    const int64_t *offsets = sample->offsets;
    bool scans = task->primitive == HARNESS_SCAN;
    for (size_t line = 0; line < task->segments; line++) {
        size_t first = offsets
                           ? (size_t)offsets[line]
                           : line / task->inner * task->length * task->inner + line % task->inner;
        size_t length = offsets ? (size_t)offsets[line + 1] - first : task->length;
        struct running state = {0};
        if (element_is_float(task->type))
            state.real = element_to_real(task->out_type, task->init);
        else
            state.integer = (uint64_t)element_to_integer(task->out_type, task->init);
        for (size_t step = 0; step < length; step++) {
            size_t index = first + (has(task, HARNESS_FEATURE_REVERSE) ? length - 1 - step : step) *
                                       task->inner;
            struct running before = state;
            state = fold_one(sample, state, index);
            if (scans && !output_is(task, output, index, task->inclusive ? state : before))
                return index;
        }
        if (!scans && !output_is(task, output, line, state))
            return line;
    }
    return SIZE_MAX;
}

/* An array that starts some elements into a cache line, and ends where its allocation does but for
 * `guard_bytes`, so that the sanitizers see any access past it. */
struct placed {
    char *block, *start;
    size_t bytes;
};

static struct placed place(uint64_t *stream, size_t count, size_t element_bytes, size_t guard_bytes)
{
    size_t lead = guard_bytes + (draw(stream, 2) ? draw(stream, 64) * element_bytes : 0);
    struct placed array = {.bytes = count * element_bytes};
    assert_int_equal(posix_memalign((void **)&array.block, 64, lead + array.bytes + guard_bytes),
                     0);
    memset(array.block, GUARD, lead + array.bytes + guard_bytes);
    array.start = array.block + lead;
    return array;
}

/* Runs the task, twice unless it is in place, and returns its output. */
static void *run(uint64_t *stream, const struct sample_task *sample)
{
    harness_task task = sample->task;
    size_t bytes = element_types[task.type].bytes;
    bool is_split = has(&task, HARNESS_FEATURE_SPLIT),
         has_pairs = task.op == HARNESS_AFFINE && !is_split;
    struct placed in = place(stream, has_pairs ? 2 * task.n : task.n, bytes, 0);
    struct placed in_b = place(stream, is_split ? task.n : 0, bytes, 0);
    struct placed out =
        place(stream, output_count(&task), element_types[task.out_type].bytes, GUARD_BYTES);
    char *input = task.in_place ? out.start : in.start;
    memcpy(input, is_split ? sample->a : sample->b, task.n * bytes);
    memcpy(in_b.start, sample->b, in_b.bytes);
    for (size_t i = 0; has_pairs && i < 2 * task.n; i++)
        memcpy(input + i * bytes, (i % 2 ? sample->b : sample->a) + i / 2 * bytes, bytes);
    task.in = input, task.in_b = is_split ? in_b.start : NULL, task.out = out.start;

    assert_int_equal(backend->prepare(&context, &task), HARNESS_OK);
    task.offsets = sample->offsets;
    for (int call = task.in_place; call < 2; call++)
        assert_int_equal(
            (task.primitive == HARNESS_SCAN ? backend->scan : backend->fold)(&context, &task),
            HARNESS_OK);
    backend->finish(&context, &task);
    for (size_t i = 0; i < GUARD_BYTES; i++)
        assert_true((uint8_t) * (out.start - 1 - i) == GUARD &&
                    (uint8_t)out.start[out.bytes + i] == GUARD);
    free(in.block);
    free(in_b.block);
    return memmove(out.block, out.start, out.bytes);
}

static void fail_on(const harness_task *task, int seed, size_t index)
{
    fail_msg("seed %d, output %zu: primitive %d, op %d, %s, features %#x, %zu x %zu x %zu, %zu "
             "lines, inclusive %d, in place %d, threads %d, isa %d",
             seed, index, task->primitive, task->op, element_types[task->type].name, task->features,
             (size_t)task->outer, (size_t)task->length, (size_t)task->inner, (size_t)task->segments,
             task->inclusive, task->in_place, (int)task->params[PARAM_THREADS],
             (int)task->params[PARAM_ISA]);
}

static void check_against_a_plain_loop(int first_seed, int seeds, uint64_t least, uint64_t spread)
{
    for (int seed = first_seed; seed < first_seed + seeds; seed++) {
        uint64_t stream = (uint64_t)seed << 32;
        struct sample_task sample = draw_task(&stream, least + draw_size(&stream, spread), true);
        void *output = run(&stream, &sample);
        size_t wrong = find_wrong_output(&sample, output);
        if (wrong != SIZE_MAX)
            fail_on(&sample.task, seed, wrong);
        free(output);
        free_task(&sample);
    }
}

static void small_shapes_match_a_plain_loop(void **state)
{
    (void)state;
    check_against_a_plain_loop(0, 2000, 0, 1 << 12);
    check_against_a_plain_loop(10000, 1500, 1 << 11, 1 << 17);
}

/* These have several tiles for each thread, and the wider types exceed the cache. */
static void large_shapes_match_a_plain_loop(void **state)
{
    (void)state;
    check_against_a_plain_loop(20000, 24, 3 << 20, 1 << 20);
}

static bool has_tiny_cache;

/* Replaces the function that tells the plugin the cache's size. Sanitizers call it before they have
 * started. */
long __sysconf(int name); // NOLINT: glibc's other name for its own
__attribute__((visibility("default"), no_sanitize("address", "thread"))) long sysconf(int name)
{
    return has_tiny_cache && name == _SC_LEVEL3_CACHE_SIZE ? 2 : __sysconf(name);
}

/* Prefetches, non-temporal stores and their buffers, on arrays small enough to try many. */
static void shapes_past_the_cache_match_a_plain_loop(void **state)
{
    (void)state;
    has_tiny_cache = true;
    check_against_a_plain_loop(40000, 1500, 1 << 9, 1 << 18);
    has_tiny_cache = false;
}

static void bits_do_not_depend_on_addresses(void **state)
{
    (void)state;
    for (int seed = 30000; seed < 31500; seed++) {
        has_tiny_cache = seed % 3 == 1;
        uint64_t stream = (uint64_t)seed << 32;
        struct sample_task sample = draw_task(&stream, 1000 + draw_size(&stream, 1 << 17), false);
        void *first = run(&stream, &sample), *second = run(&stream, &sample);
        size_t bytes = output_count(&sample.task) * element_types[sample.task.out_type].bytes;
        if (memcmp(first, second, bytes) != 0)
            fail_on(&sample.task, seed, 0);
        free(first);
        free(second);
        free_task(&sample);
    }
    has_tiny_cache = false;
}

/* Past the cache, a scan in place has no non-temporal stores. That must not change its kernels. */
static void a_scan_in_place_gives_the_same_bits(void **state)
{
    (void)state;
    enum { ROWS = 40, LONGEST = 3000 };
    float *input = alloc_zeroed((size_t)ROWS * LONGEST, sizeof *input);
    uint64_t stream = 0;
    for (size_t i = 0; i < (size_t)ROWS * LONGEST; i++)
        input[i] = 1 / (float)(1 + draw(&stream, 1000));
    has_tiny_cache = true;
    for (uint64_t length = 3; length <= LONGEST; length += length / 2) {
        struct sample_task sample = {{.size = sizeof(harness_task),
                                      .primitive = HARNESS_SCAN,
                                      .n = ROWS * length,
                                      .params = {[PARAM_THREADS] = 2, [PARAM_ISA] = HARNESS_AUTO},
                                      .features = HARNESS_FEATURE_ROWS,
                                      .outer = ROWS,
                                      .length = length,
                                      .inner = 1,
                                      .segments = ROWS},
                                     .b = (char *)input};
        void *separate = run(&stream, &sample);
        sample.task.in_place = true;
        void *in_place = run(&stream, &sample);
        assert_memory_equal(separate, in_place, sample.task.n * sizeof *input);
        free(separate);
        free(in_place);
    }
    has_tiny_cache = false;
    free(input);
}

/* A plain loop is 1% off here. */
static void constant_columns_do_not_drift(void **state)
{
    (void)state;
    enum { LENGTH = 1 << 20, WIDEST = 17 };
    float *input = alloc_zeroed((size_t)LENGTH * WIDEST, sizeof *input);
    for (size_t i = 0; i < (size_t)LENGTH * WIDEST; i++)
        input[i] = 0.1F;
    for (uint64_t which = 0, stream = 0; which < 4; which++) {
        uint64_t inner = which % 2 ? WIDEST : 3;
        harness_task task = {
            .size = sizeof task,
            .primitive = HARNESS_FOLD,
            .n = LENGTH * inner,
            .params = {[PARAM_THREADS] = 1 + (int64_t)which / 2, [PARAM_ISA] = HARNESS_AUTO},
            .features = HARNESS_FEATURE_COLUMNS,
            .outer = 1,
            .length = LENGTH,
            .inner = inner,
            .segments = inner};
        float *sums = run(&stream, &(struct sample_task){task, .b = (char *)input});
        for (size_t column = 0; column < inner; column++)
            assert_true(fabs(sums[column] / (LENGTH * (double)0.1F) - 1) < 4e-6);
        free(sums);
    }
    free(input);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_shapes_match_a_plain_loop),
        cmocka_unit_test(large_shapes_match_a_plain_loop),
        cmocka_unit_test(shapes_past_the_cache_match_a_plain_loop),
        cmocka_unit_test(bits_do_not_depend_on_addresses),
        cmocka_unit_test(a_scan_in_place_gives_the_same_bits),
        cmocka_unit_test(constant_columns_do_not_drift),
    };
    return cmocka_run_group_tests(tests, load_plugin, NULL);
}
