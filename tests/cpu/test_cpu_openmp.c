/* What cpu_openmp promises beyond the contract that `harness check` tests. */
#include "plugin.h"

#include "base/alloc.h"
#include "model/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LINE = 64, CASES = 600 };

static harness_task task_for(const struct job *job, int64_t threads, int64_t isa)
{
    harness_task task = job_task(job);
    task.params[PARAM_THREADS] = threads;
    task.params[PARAM_ISA] = isa;
    return task;
}

/* Runs the task on arrays that start `offset` elements into a cache line, and gives the output. */
static void *run_at(const struct job *job, harness_task task, const char *input, size_t offset)
{
    size_t in_bytes = job_input_bytes(job), out_bytes = job_output_bytes(job);
    size_t shift = offset * element_types[job->type].bytes, gap = (in_bytes / LINE + 1) * LINE;
    char *arena = aligned_alloc(LINE, 3 * gap + (shift / LINE + 1) * LINE);
    assert_non_null(arena);
    char *in = arena + shift, *out = job->in_place ? in : in + gap;
    memcpy(in, input, in_bytes);
    if (job->primitive == HARNESS_SAXPY)
        memcpy(out, input + out_bytes, out_bytes);
    task.in = in;
    task.out = out;

    harness_primitive_fn *slots[] = {backend->reduce, backend->scan, backend->fold, backend->saxpy};
    assert_int_equal(backend->prepare(&context, &task), HARNESS_OK);
    assert_int_equal(slots[job->primitive](&context, &task), HARNESS_OK);
    backend->finish(&context, &task);
    return memmove(arena, out, out_bytes);
}

static harness_value random_value(uint64_t *stream, harness_type type, bool is_factor)
{
    int64_t bits = (int64_t)hash_at(1, (*stream)++);
    if (!element_is_float(type))
        return element_from_integer(type, bits | is_factor);
    double real = (double)bits * 0x1p-63;
    return element_from_real(type, is_factor ? copysign(1, real) - real / 4096 : real);
}

static struct job random_job(uint64_t *stream)
{
    struct job job;
    do {
        job = (struct job){.primitive = (harness_primitive)draw(stream, PRIMITIVE_COUNT)};
        job.type = (harness_type)draw(stream, ELEMENT_TYPE_COUNT);
        job.n = draw(stream, 1 << draw(stream, 21));
        job.op = job_has(&job, FIELD_OP) ? (harness_op)draw(stream, OP_COUNT) : HARNESS_SUM;
        job.inclusive = job_has(&job, FIELD_SCAN) && draw(stream, 2);
        job.in_place = job_has(&job, FIELD_SCAN) && draw(stream, 2);
    } while (job_why_meaningless(&job));
    harness_value value = random_value(stream, job.type, false);
    if (job.primitive == HARNESS_SAXPY)
        job.alpha = value;
    else
        job.init = job.primitive == HARNESS_REDUCE ? element_identity(job.type, job.op) : value;
    return job;
}

static char *random_input(uint64_t *stream, const struct job *job)
{
    uint64_t count = job->n * job_values_per_element(job);
    char *input = alloc_zeroed(job_input_bytes(job) + 1, 1);
    for (uint64_t i = 0; i < count; i++)
        element_store(job->type, input, i,
                      random_value(stream, job->type, job->op == HARNESS_AFFINE && i % 2 == 0));
    if (count && element_is_float(job->type) && draw(stream, 4) == 0)
        element_store(job->type, input, draw(stream, count), element_from_real(job->type, NAN));
    return input;
}

static void bits_do_not_depend_on_addresses(void **state)
{
    (void)state;
    const struct reference *reference =
        ((const struct reference *(*)(void))dlsym(library, "harness_reference"))();
    for (uint64_t round = 0, stream = 0; round < CASES; round++) {
        struct job job = random_job(&stream);
        harness_task task =
            task_for(&job, 1 + (int64_t)draw(&stream, 3), (int64_t)(round % ISA_COUNT));
        if (backend->supports(&context, &task) != HARNESS_OK)
            continue;
        char *input = random_input(&stream, &job);
        void *aligned = run_at(&job, task, input, 0);
        void *shifted = run_at(&job, task, input, 1 + draw(&stream, LINE - 1));
        bool has_nan;
        struct solution *solution = reference->solve(&job, TOLERANCE_RANDOM, input, &has_nan);
        if (reference->judge(solution, input, shifted).status != STATUS_OK ||
            (!has_nan && memcmp(aligned, shifted, job_output_bytes(&job)) != 0))
            fail_msg("case %d: %s %s %s, n = %d", (int)round, primitives[job.primitive].name,
                     op_names[job.op], element_types[job.type].name, (int)job.n);
        free(solution);
        free(shifted);
        free(aligned);
        free(input);
    }
}

/* A plain loop is 4% off here. */
static void constant_sums_do_not_drift(void **state)
{
    (void)state;
    enum { N = 1 << 22 };
    float *input = alloc_zeroed(N, sizeof *input);
    for (size_t i = 0; i < N; i++)
        input[i] = 0.1F;
    for (int64_t threads = 1; threads <= 2; threads++) {
        for (harness_primitive kind = HARNESS_SCAN; kind <= HARNESS_FOLD; kind++) {
            struct job job = {kind, HARNESS_SUM, HARNESS_F32, kind == HARNESS_SCAN, .n = N};
            float *output = run_at(&job, task_for(&job, threads, HARNESS_AUTO), (char *)input, 0);
            assert_true(fabs(output[job_output_count(&job) - 1] / (N * (double)0.1F) - 1) < 4e-6);
            free(output);
        }
    }
    free(input);
}

static void threads_wake_after_a_long_pause(void **state)
{
    (void)state;
    static int32_t input[4096];
    int32_t sum = 0;
    struct job job = {HARNESS_REDUCE, HARNESS_SUM, HARNESS_I32, .n = COUNT_OF(input)};
    harness_task task = task_for(&job, 4, HARNESS_AUTO);
    task.in = input;
    task.out = &sum;
    assert_int_equal(backend->prepare(&context, &task), HARNESS_OK);
    for (int32_t call = 1; call <= 3; call++) {
        input[job.n - 1] = call;
        assert_int_equal(backend->reduce(&context, &task), HARNESS_OK);
        assert_int_equal(sum, call);
        usleep(50000);
    }
    backend->finish(&context, &task);
}

static void copy_moves_exactly_the_bytes_asked_for(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 1, 4097, (1 << 20) + 3, (40 << 20) + 77};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        char *from = alloc_zeroed(sizes[i] + 1, 1), *to = alloc_zeroed(sizes[i] + 2, 1);
        for (size_t at = 0; at <= sizes[i]; at++)
            from[at] = (char)(at % 251 + 1);
        assert_int_equal(backend->copy(&context, to + 1, from, sizes[i]), HARNESS_OK);
        assert_true(memcmp(to + 1, from, sizes[i]) == 0 && !to[0] && !to[sizes[i] + 1]);
        free(from);
        free(to);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bits_do_not_depend_on_addresses),
        cmocka_unit_test(constant_sums_do_not_drift),
        cmocka_unit_test(threads_wake_after_a_long_pause),
        cmocka_unit_test(copy_moves_exactly_the_bytes_asked_for),
    };
    return cmocka_run_group_tests(tests, load_plugin, NULL);
}
