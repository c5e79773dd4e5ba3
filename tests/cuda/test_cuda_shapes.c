/* Each kernel for equal lines, and each way that it divides its work, against a serial loop.
 * Several of those need larger or odder shapes than `harness check` has. */
#include "device.h"

#include <inttypes.h>
#include <stdbool.h>

enum { TRIES = 12, INIT = 7 };

/* outer, length, inner */
static const uint64_t shapes[][3] = {
    {300001, 3, 1},  {5003, 32, 1},   {2001, 77, 1},   /* short rows */
    {1100, 1601, 1}, {3, 1000003, 1}, {2, 9000011, 1}, /* long rows, in up to the most parts */
    {9001, 5, 7},    {300, 60, 12},                    /* small matrices */
    {1, 3, 300001},  {2, 8, 65538},   {90, 7, 1000},   /* few rows */
    {1, 900001, 3},  {2, 400001, 4},  {1, 90001, 32},  /* a relay for each column */
    {1, 30011, 100}, {3, 2500, 256},                   /* a tree */
    {2, 700, 1001},  {40, 33, 130},   {2, 900, 1004},  /* rows that start within a sector */
    {5000, 70, 2},   {1, 17, 150001},                  /* more strips than the card holds */
};

/* Arrays of u8 or u32, in host words that start as their device arrays do. */
struct arrays {
    unsigned bytes;
    uint32_t *in, *in_b, *out;
    unsigned in_offset, b_offset, out_offset; /* in elements */
};

static uint32_t element(const uint32_t *words, unsigned bytes, uint64_t index)
{
    return bytes == 1 ? ((const uint8_t *)words)[index] : words[index];
}

static void set_element(uint32_t *words, unsigned bytes, uint64_t index, uint32_t value)
{
    if (bytes == 1)
        ((uint8_t *)words)[index] = (uint8_t)value;
    else
        words[index] = value;
}

static void run_serially(const harness_task *task, const struct arrays *arrays)
{
    const bool reverse = task->features & HARNESS_FEATURE_REVERSE;
    for (uint64_t line = 0; line < task->segments; line++) {
        const uint64_t first = line / task->inner * task->length * task->inner + line % task->inner;
        uint32_t state = INIT;
        for (uint64_t done = 0; done < task->length; done++) {
            const uint64_t i = first + (reverse ? task->length - 1 - done : done) * task->inner;
            const uint32_t x = element(arrays->in, arrays->bytes, arrays->in_offset + i);
            const uint32_t next = task->op == HARNESS_SUM
                                      ? state + x
                                      : x * state + arrays->in_b[arrays->b_offset + i];
            if (task->primitive == HARNESS_SCAN)
                set_element(arrays->out, arrays->bytes, arrays->out_offset + i,
                            task->inclusive ? next : state);
            state = next;
        }
        if (task->primitive == HARNESS_FOLD)
            set_element(arrays->out, arrays->bytes, arrays->out_offset + line, state);
    }
}

/* Tries take turns through scan and fold, and through a sum of u8, a sum of u32 and a recurrence.
 */
static harness_task task_of(const uint64_t *shape, unsigned try, uint64_t random)
{
    harness_task task = {.outer = shape[0], .length = shape[1], .inner = shape[2]};
    task.n = task.outer * task.length * task.inner;
    task.segments = task.outer * task.inner;
    task.primitive = try % 2 ? HARNESS_SCAN : HARNESS_FOLD;
    task.op = try % 3 == 2 ? HARNESS_AFFINE : HARNESS_SUM;
    task.type = task.out_type = try % 3 == 0 ? HARNESS_U8 : HARNESS_U32;
    task.init.u32 = INIT;
    task.inclusive = (random & 1) != 0;
    task.in_place = random & 2 && task.primitive == HARNESS_SCAN && task.op == HARNESS_SUM;
    task.features = (task.inner == 1 ? HARNESS_FEATURE_ROWS : HARNESS_FEATURE_COLUMNS) |
                    (random & 4 ? HARNESS_FEATURE_REVERSE : 0) |
                    (task.op == HARNESS_AFFINE ? HARNESS_FEATURE_SPLIT : 0) |
                    (task.type == HARNESS_U8 ? HARNESS_FEATURE_U8 : 0);
    return task;
}

/* The first half of the tries are aligned. The words around the output must stay as they were. */
static void try_shape(const uint64_t *shape, unsigned try)
{
    const uint64_t seed = hash_at(shape[1], try);
    harness_task task = task_of(shape, try, seed);
    const unsigned bytes = task.type == HARNESS_U8 ? 1 : 4, offsets = try < TRIES / 2 ? 1 : SLACK;
    const uint64_t words = task.n * bytes / 4 + 2 * (uint64_t)SLACK;
    struct arrays arrays = {bytes, random_words(words, seed),  random_words(words, seed + 1),
                            NULL,  hash_at(seed, 1) % offsets, hash_at(seed, 2) % offsets,
                            0};
    arrays.out_offset = task.in_place || seed & 8 ? arrays.in_offset : hash_at(seed, 3) % offsets;
    for (uint64_t i = 0; task.op == HARNESS_AFFINE && i < words; i++)
        arrays.in[i] |= 1; /* so that no factor erases the state */
    arrays.out = random_words(words, task.in_place ? seed : seed + 2);

    uint32_t *device_b = device_in + LONGEST / 2;
    upload(device_in, arrays.in, words);
    upload(device_b, arrays.in_b, words);
    upload(device_out, arrays.out, words);
    task.out = (char *)device_out + (size_t)arrays.out_offset * bytes;
    task.in = task.in_place ? task.out : (char *)device_in + (size_t)arrays.in_offset * bytes;
    task.in_b = task.op == HARNESS_AFFINE ? device_b + arrays.b_offset : NULL;
    prepare(&task);
    call(&task);
    run_serially(&task, &arrays);
    assert_device_holds(device_out, arrays.out, words);
    free(arrays.in);
    free(arrays.in_b);
    free(arrays.out);
}

static void shapes_agree_with_a_serial_loop(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        print_message("%" PRIu64 "x%" PRIu64 "x%" PRIu64 "\n", shapes[i][0], shapes[i][1],
                      shapes[i][2]);
        for (unsigned try = 0; try < TRIES; try++)
            try_shape(shapes[i], try);
    }
}

int main(void)
{
    const int status = open_device();
    if (status != EXIT_SUCCESS)
        return status;
    const struct CMUnitTest tests[] = {cmocka_unit_test(shapes_agree_with_a_serial_loop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
