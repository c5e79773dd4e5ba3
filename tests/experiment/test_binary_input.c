/* .npy and raw files, and saved files read back. */
#include "filling.h"

#include "base/hash.h"
#include "input/save.h"

#include <math.h>
#include <unistd.h>

/* Returns the file's size. */
static size_t write_npy(int version, const char *descr, const char *order, const char *shape,
                        const void *data, size_t bytes)
{
    char file[512] = "\x93NUMPY";
    const size_t start = version == 1 ? 10 : 12;
    const int length = sprintf(file + start, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n",
                               descr, order, shape);
    file[6] = (char)version;
    file[8] = (char)length;
    memcpy(file + start + length, data, bytes);
    scratch_write("d.npy", file, start + length + bytes);
    return start + length + bytes;
}

static const int32_t six[] = {1, 2, 3, 4, 5, 6};

static void every_version_and_order_is_read(void **state)
{
    (void)state;
    static const int32_t swapped[] = {1 << 24, 2 << 24, 3 << 24, 4 << 24, 5 << 24, 6 << 24};
    for (int version = 1; version <= 3; version++) {
        write_npy(version, "'<i4'", "False", "(6,)", six, sizeof six);
        expect_values("d.npy", singles_of(HARNESS_I32), six, sizeof six);
        write_npy(version, "'>i4'", "False", "(3L, 2L)", swapped, sizeof six);
        expect_values("d.npy", pairs_of(HARNESS_I32), six, sizeof six);
        write_npy(version, "'<i4'", "True", "(3, 2)", (int32_t[]){1, 3, 5, 2, 4, 6}, sizeof six);
        expect_values("d.npy", pairs_of(HARNESS_I32), six, sizeof six);
    }
    write_npy(1, "'<i4'", "False", "()", six, 4);
    expect_values("d.npy", singles_of(HARNESS_I32), six, 4);
    scratch_write("d.bin", six, sizeof six);
    expect_values("d.bin", (struct job){.type = HARNESS_I32, .n = 5}, six, 20);
}

static void mismatches_are_named(void **state)
{
    (void)state;
    static const char *const faults[][3] = {
        {"'<f4'", "(6,)", "set `type = f32`"}, {"'<i2'", "(12,)", "astype"},
        {"[('a', '<i4')]", "(6,)", "records"}, {"'<i4'", "(7,)", "cut short"},
        {"'<i4'", "(4,)", "8 bytes after"},    {"'<i4'", "(2, 3)", "pairs need (n, 2)"},
        {"'<i4'", "(-6,)", "damaged"},         {"'<i4'", "(4294967296, 4294967296)", "damaged"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        write_npy(1, faults[i][0], "False", faults[i][1], six, sizeof six);
        expect_fault("d.npy", pairs_of(HARNESS_I32), "d.npy: ", faults[i][2]);
    }
    write_npy(4, "'<i4'", "False", "(6,)", six, sizeof six);
    expect_fault("d.npy", singles_of(HARNESS_I32), "d.npy: ", "version 4");
    write_npy(1, "'<f4'", "False", "(2,)", (float[]){1, 0.1F}, 8);
    expect_fault("d.npy", singles_of(HARNESS_BF16), "d.npy: ", "value 2");
    scratch_write("d.bin", six, 23);
    expect_fault("d.bin", singles_of(HARNESS_I32), "d.bin: ", "23 bytes");
    scratch_write("d.bin", "1.5\n2.5\n", 8);
    expect_fault("d.bin", singles_of(HARNESS_F32), "d.bin: ", "holds text");
    scratch_write("d.i32", six, sizeof six);
    expect_values("d.i32", singles_of(HARNESS_I32), six, sizeof six);
    expect_fault("d.i32", singles_of(HARNESS_F32), "d.i32: ", "set `type = i32`");
    text_options.columns[0] = "2";
    expect_fault("d.i32", singles_of(HARNESS_I32), "d.i32: ", "for text files");
    text_options.columns[0] = NULL;
    scratch_write("d.dat", (float[]){1.5F, 2.25F}, 8);
    expect_fault("d.dat", singles_of(HARNESS_F32), "binary data", ".bin");
    scratch_write("d.dat", (float[]){0.123F, 0.26F, 0.01F}, 12); /* with no zero byte */
    expect_fault("d.dat", singles_of(HARNESS_F32), "binary data", ".bin");
    expect_fault(".", singles_of(HARNESS_F32), "cannot read", "directory");
}

static void no_prefix_of_a_file_passes(void **state)
{
    (void)state;
    for (size_t size = write_npy(2, "'<i4'", "False", "(6,)", six, sizeof six); size-- > 0;) {
        assert_int_equal(truncate(scratch_path("d.npy"), (off_t)size), 0);
        expect_fault("d.npy", singles_of(HARNESS_I32), "d.npy", size < 6 ? "it is" : "cut short");
    }
}

static void a_file_that_changes_during_the_run_is_noticed(void **state)
{
    (void)state;
    scratch_write("d.bin", six, sizeof six);
    struct input *input = input_from_file("d.bin", scratch_folder(), &text_options);
    struct job job = singles_of(HARNESS_I32);
    struct error error;
    assert_true(input_check(input, &job, &error));
    scratch_write("d.bin", six, 8);
    assert_false(input_fill(input, &job, (int32_t[6]){0}, &error));
    assert_non_null(strstr(error.message, "changed"));
    input_free(input);
}

static void expect_round_trip(struct job job, const void *values)
{
    const size_t bytes = job_input_bytes(&job);
    for (int format = 0; format < SAVE_FORMAT_COUNT; format++) {
        const char *name = format == SAVE_NPY ? "saved.npy" : "saved.txt";
        struct error error;
        assert_true(save_input(scratch_path(name), (enum save_format)format, &job, values, &error));
        struct job whole = job;
        whole.n = INPUT_WHOLE_FILE;
        expect_values(name, whole, values, bytes);
    }
}

static void any_bits_read_back_exactly(void **state)
{
    (void)state;
    enum { COUNT = 5002 }; /* past one block of the readers */
    static uint64_t values[COUNT];
    for (harness_type type = 0; (int)type < ELEMENT_TYPE_COUNT; type++) {
        for (uint64_t i = 0; i < COUNT; i++)
            values[i] = hash_at(type, i);
        /* Text has only the one NaN. */
        for (uint64_t i = 0; element_is_float(type) && i < COUNT; i++)
            if (isnan(element_to_real(type, element_load(type, values, i))))
                element_store(type, values, i, element_from_real(type, NAN));
        expect_round_trip((struct job){.type = type, .n = COUNT}, values);
        struct job pairs =
            element_is_float(type) ? (struct job){HARNESS_SAXPY, .type = type} : pairs_of(type);
        pairs.n = COUNT / 2;
        expect_round_trip(pairs, values);
    }
}

static void saved_values_are_never_taken_for_a_count_or_an_index(void **state)
{
    (void)state;
    expect_round_trip((struct job){.n = 4}, (float[]){3, 0.5F, 1.5F, 2.5F});
    expect_round_trip((struct job){.type = HARNESS_I32, .n = 4}, (int32_t[]){3, 1, 2, 3});
    expect_round_trip((struct job){.n = 3}, (float[]){0, 0.5F, 1.5F});
    expect_round_trip((struct job){HARNESS_SAXPY, .n = 3}, (float[]){2, 7, 9, 2, 5, 6});
    expect_round_trip((struct job){HARNESS_SAXPY, .n = 3}, (float[]){0, 0.5F, 1.5F, 1, 5, 6});
    expect_round_trip((struct job){HARNESS_SAXPY, .n = 3}, (float[]){1, 2, 3, 100, 200, 300});
}

static void output_is_saved_and_failure_is_reported(void **state)
{
    (void)state;
    struct job job = pairs_of(HARNESS_I32);
    job.primitive = HARNESS_SCAN;
    job.n = 6;
    struct error error;
    assert_true(save_output(scratch_path("out.txt"), SAVE_TXT, &job, six, &error));
    expect_values("out.txt", singles_of(HARNESS_I32), six, sizeof six);
    assert_false(save_output(scratch_path("no/out.npy"), SAVE_NPY, &job, six, &error));
    assert_non_null(strstr(error.message, "cannot write"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_version_and_order_is_read),
        cmocka_unit_test(mismatches_are_named),
        cmocka_unit_test(no_prefix_of_a_file_passes),
        cmocka_unit_test(a_file_that_changes_during_the_run_is_noticed),
        cmocka_unit_test(any_bits_read_back_exactly),
        cmocka_unit_test(saved_values_are_never_taken_for_a_count_or_an_index),
        cmocka_unit_test(output_is_saved_and_failure_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
