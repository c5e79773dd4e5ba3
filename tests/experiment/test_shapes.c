/* What the keys for shapes and segments expand to, and what they refuse. */
#include "planning.h"

#include "model/lines.h"

#define SCAN "[a]\nprimitive = scan\n"

static void write_file(const char *name, const char *text)
{
    scratch_write(name, text, strlen(text));
}

/* The description of each case, after the words that all of them start with. */
static void expect_cases(const char *text, const char *start, const char *expected)
{
    struct plan plan = load(text);
    char found[2048] = "", *to = found;
    for (size_t i = 0; i < plan.case_count; i++) {
        const struct job_text description = job_describe(&plan.cases[i].job);
        assert_memory_equal(description.text, start, strlen(start));
        to += sprintf(to, "%s%s", i ? " | " : "", description.text + strlen(start));
    }
    assert_string_equal(found, expected);
    plan_free(&plan);
}

static void shapes_and_axes_expand_once_each(void **state)
{
    (void)state;
    static const char start[] = "exclusive scan sum f32, ";
    expect_cases(SCAN "shape = 8x2^4 X 1k, (8, 16, 1000), 8\u00d716\u00d71000", start,
                 "shape 8x16x1000, axis 2, n = 128000");
    expect_cases(SCAN "shape = 4x5, 0x3\naxis = 1, -1, -2", start,
                 "shape 4x5, axis 1, n = 20 | shape 4x5, axis 0, n = 20 | "
                 "shape 0x3, axis 1, n = 0 | shape 0x3, axis 0, n = 0");
    expect_cases(
        SCAN "size = 10, 11\nsegment_length = 1..16 x4", start,
        "segment length 1, n = 10 in 10 segments | segment length 4, n = 8 in 2 segments | "
        "segment length 1, n = 11 in 11 segments");
    expect_cases(SCAN "size = 10\nsegment_length = Integers(3,3), 5,integers(100,200)", start,
                 "segment length integers(3, 3), n = 10 in 4 segments | "
                 "segment length 5, n = 10 in 2 segments | "
                 "segment length integers(100, 200), n = 10 in 1 segments");
    expect_cases("[defaults]\nsize = 9\nsegment_length = 3\n" SCAN "shape = 2x2", start,
                 "shape 2x2, axis 1, n = 4");
    expect_cases("[a]\nprimitive = saxpy\nshape = 4x5\naxis = 0, 1\nout_type = i32\n"
                 "direction = forward, reverse",
                 "saxpy f32, ", "shape 4x5, n = 20");
    expect_cases(SCAN "size = 1\noffset = 1\nout_offset = 1, 0\nb_offset = 1, 2", start,
                 "offset 1, n = 1 | offset 1, output offset 0, n = 1");
}

static void only_sums_widen_and_only_affine_splits(void **state)
{
    (void)state;
    expect_cases(
        "[a]\nprimitive = fold\nsize = 1\nop = sum, max, affine\ntype = u8, bf16, i32\n"
        "out_type = i32, f32\npairs = split",
        "fold ",
        "sum u8 to i32, n = 1 | sum bf16 to f32, n = 1 | sum i32, n = 1 | max i32, n = 1 | "
        "affine i32, split pairs, n = 1");
    struct plan plan = load(SCAN "size = 1\ntype = u8\nout_type = i32\ninit = -1000");
    assert_int_equal(plan.cases->job.init.i32, -1000);
    plan_free(&plan);
    expect_refusal(SECTION "type = f32\nout_type = f64", 1, "i32 for i8 and u8");
    expect_refusal(SECTION "type = i8\nout_type = i32\nop = min", 1, "only `sum`");
    expect_refusal(SCAN "size = 1\ntype = i8\nout_type = i32\nin_place = yes", 1, "in place");
}

static void tasks_name_their_features_and_bytes_count_every_array(void **state)
{
    (void)state;
    static const struct {
        const char *settings, *features;
        uint64_t outer, length, inner, bytes;
    } cases[] = {
        {"shape = 1x10", "", 1, 10, 1, 44},
        {"shape = 2x3x4x5\naxis = 1", "columns", 2, 3, 20, 480 + 160},
        {"shape = 6x4x1\naxis = 1\ndirection = reverse", "rows, reverse", 6, 4, 1, 96 + 24},
        {"size = 9\nsegment_length = 2\ntype = u8\nout_type = i32", "rows, widen, u8", 4, 2, 1,
         8 + 16},
        {"size = 5\nsegment_length = integers(2, 2)\nop = affine\ntype = f16\npairs = split",
         "ragged, split, half_affine", 1, 5, 1, 20 + 32 + 6},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = alloc_format("[a]\nprimitive = fold\n%s", cases[i].settings);
        struct plan plan = load(text);
        const harness_task task = job_task(&plan.cases->job);
        assert_string_equal(features_text(task.features).text, cases[i].features);
        assert_true(task.outer == cases[i].outer && task.length == cases[i].length &&
                    task.inner == cases[i].inner);
        assert_int_equal(job_moved_bytes(&plan.cases->job), cases[i].bytes);
        plan_free(&plan);
        free(text);
    }
}

static void drawn_lengths_follow_their_distribution(void **state)
{
    (void)state;
    struct plan plan =
        load(SCAN "size = 400000\ntype = i8\nsegment_length = integers(0, 16), pareto(2, 16)");
    for (size_t k = 0; k < plan.case_count; k++) {
        const struct job *job = &plan.cases[k].job;
        void *input = alloc_zeroed(job_input_bytes(job), 1);
        assert_true(plan_fill_input(plan.sections, job, input, &(struct error){""}));
        const int64_t *offsets = job_offsets(job, input);
        const uint64_t count = job->ragged.count;
        uint64_t longest = 0, in_tail = 0;
        for (uint64_t i = 0; i < count; i++) {
            const uint64_t length = (uint64_t)(offsets[i + 1] - offsets[i]);
            assert_in_range(length, i + 1 < count ? job->lengths.least : 1, k ? job->n : 16);
            longest = length > longest ? length : longest;
            in_tail += k ? length >= 32 : length >= 13;
        }
        assert_true(offsets[0] == 0 && offsets[count] == 400000 && longest == job->ragged.longest);
        assert_in_range(100 * in_tail, 22 * count, 27 * count); /* 4/17, and (16/32)^2 */
        free(input);
    }
    plan_free(&plan);
}

static void bad_shapes_and_lengths_are_refused(void **state)
{
    (void)state;
    expect_refusal(SCAN "shape = 4x5\naxis = 2", 4, "the shape 4x5 has no axis 2");
    expect_refusal(SCAN "shape = 4x5x6, 4x5\naxis = -3", 4, "no axis -3");
    expect_refusal(SCAN "size = 20\naxis = 0", 4, "needs a `shape`");
    expect_refusal(SCAN "shape = 2^32x2^32", 3, "limit of 2^48");
    expect_refusal(SCAN "shape = 0x2^40x2^40", 3, "limit of 2^48");
    expect_refusal(SCAN "shape = 1x1x1x1x1x1x1x1x1", 3, "8 dimensions");
    expect_refusal(SCAN "shape = 4x", 3, "with `x` between");
    expect_refusal(SCAN "shape = 4x-1", 3, "shape `4x-1`");
    expect_refusal(SCAN "shape = 4096, 1024", 3, "ambiguous");
    expect_refusal(SCAN "shape = 16x65,536x2", 3, "ambiguous");
    expect_refusal(SCAN "shape = 4x5\nsize = 20", 4, "`size` and `shape` are both set");
    expect_refusal(SCAN "shape = 4x5\nsegment_length = 2", 4, "both set");
    expect_refusal(SECTION "segment_length = 0", 4, "segment_length");
    expect_refusal(SECTION "segment_length = 9", 1, "longer than the array");
    expect_refusal(SECTION "segment_length = integers(0, 0)", 4, "at least 1");
    expect_refusal(SECTION "segment_length = pareto(0, 1)", 4, "ALPHA");
    expect_refusal(SECTION "segment_length = pareto(1, 0)", 4, "LEAST");
    expect_refusal(SECTION "segment_length = lengths.txt", 4, "`segments_file`");
    expect_refusal(SCAN "size = 2^48\nsegment_length = integers(0, 9)", 4, "the limit is 2^30");
}

static void bad_offsets_are_refused_with_their_place(void **state)
{
    (void)state;
#define MATRIX "%%MatrixMarket matrix coordinate real general\n"
    static const char *const cases[][2] = {
        {"1 4 8", "s.txt: its first offset is 1, not 0"},
        {"0 5 4 8", "fall from 5 to 4 at value 3"},
        {"0 4 9", "end at 9, but `size` is 8"},
        {"0 4 7", "end at 7, but `size` is 8"},
        {"0\n4.5\n8", "s.txt:2"},
        {"0 4 9000000000000000", "limit of 2^48"},
        {MATRIX "2 2 8\n1 1 5\n", "should hold 8 entries, and it holds 1"},
        {MATRIX "% note\n2 2 1\n3 1 5\n", "s.txt:4: entry (3, 1) is outside"},
        {MATRIX "2 2 1\n0 1 5\n", "count from 1"},
        {MATRIX "2 2\n", "s.txt:2: this line should give"},
        {MATRIX "2000000000 2 0\n", "the limit is 2^30"},
        {MATRIX, "ends before"},
        {"%%MatrixMarket matrix array real general\n2 2\n", "use `shape`"},
    };
    static const char text[] = SECTION "segments_file = s.txt";
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("s.txt", cases[i][0]);
        expect_refusal_of(text, strlen(text), (struct plan_request){.path = NULL},
                          "x.ini:", cases[i][1]);
    }
    write_file("s.txt", "0 2 4");
    write_file("v.txt", "1.5 2 3");
    expect_refusal(UNSIZED "segments_file = s.txt\ninput_file = v.txt", 3, "v.txt holds 3 values");
    expect_refusal(UNSIZED "shape = 1x2\ninput_file = v.txt", 3, "v.txt holds 3 values");
    expect_refusal(UNSIZED "axis = 0\ninput_file = v.txt", 3, "not a .npy file");
}

static void overflow_is_sought_within_each_line(void **state)
{
    (void)state;
#define GROWING "[a]\nprimitive = fold\nop = affine\ntype = bf16\ninput = constant(2)\n"
    fingerprint_of(GROWING "shape = 500x100");
    fingerprint_of(GROWING "size = 5000\nsegment_length = integers(0, 100)\npairs = split");
    expect_refusal(GROWING "shape = 500x100\naxis = 0", 5, "from pair 1 to pair 12701");
    expect_refusal(GROWING "size = 5000", 5, "overflows f32");
}

static void offsets_enter_the_fingerprint(void **state)
{
    (void)state;
    static const char text[] = "[defaults]\nsize = 5\n" UNSIZED "segments_file = s#1.txt";
    write_file("s#1.txt", "0 1 4 8");
    const uint64_t first = fingerprint_of(text);
    write_file("s#1.txt", "0 3 4 8");
    assert_int_not_equal(fingerprint_of(text), first);
    assert_int_not_equal(fingerprint_of(SCAN "shape = 4x4"),
                         fingerprint_of(SCAN "shape = 4x4\naxis = 0"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_and_axes_expand_once_each),
        cmocka_unit_test(only_sums_widen_and_only_affine_splits),
        cmocka_unit_test(tasks_name_their_features_and_bytes_count_every_array),
        cmocka_unit_test(drawn_lengths_follow_their_distribution),
        cmocka_unit_test(bad_shapes_and_lengths_are_refused),
        cmocka_unit_test(bad_offsets_are_refused_with_their_place),
        cmocka_unit_test(overflow_is_sought_within_each_line),
        cmocka_unit_test(offsets_enter_the_fingerprint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
