/* What the keys of an experiment expand to. */
#include "planning.h"

#include <inttypes.h>
#include <math.h>

static void defaults_are_as_documented(void **state)
{
    (void)state;
    struct plan plan = load("[a]\nprimitive = scan, saxpy\nsize = 8\n");
    const struct plan_section *section = plan.sections;
    const struct job scan = {.primitive = HARNESS_SCAN, .type = HARNESS_F32, .n = 8};
    assert_true(job_equal(&plan.cases[0].job, &scan));
    assert_true(plan.cases[1].job.alpha.f32 == 2.5);
    assert_true(plan.cases[0].timing == TIMING_KERNEL && plan.cases[0].cache == HARNESS_COLD);
    assert_true(section->precision == 0.01 && section->max_time_s == 1 && section->timeout_s == 0);
    assert_true(section->seed == 1 && section->samples == 0 && section->launches == 1);
    assert_true(!section->save_input && !section->save_output && section->save_format == SAVE_NPY);
    assert_string_equal(input_text(section->input), "random");
    assert_string_equal(section->baseline_text, "cpu_openmp");
    assert_true(plan.row_count == 4 && plan.cases[0].first_row == 1 &&
                plan.cases[1].first_row == 3);
    plan_free(&plan);
}

static void every_key_reaches_the_plan(void **state)
{
    (void)state;
    struct plan plan = load("[a]\nprimitive = scan\nsize = 9\nop = max\ntype = double\n"
                            "scan = inclusive\nin_place = true\ninit = -0.5\noffset = 3\n"
                            "input = integers(0, 1k)\nseed = 2^64-1\nsave = input, output\n"
                            "save_format = txt\ntiming = call\ncache = dirty\nprecision = 0.5 %\n"
                            "max_time = 250ms\nsamples = 7\nlaunches = 3\ntimeout = 2 min\n");
    const struct plan_section *section = plan.sections;
    const struct job job = {HARNESS_SCAN, HARNESS_MAX, HARNESS_F64, true,
                            true,         9,           3,           .init = {.f64 = -0.5}};
    assert_true(plan.case_count == 1 && job_equal(&plan.cases[0].job, &job));
    assert_true(plan.cases[0].timing == TIMING_CALL && plan.cases[0].cache == HARNESS_DIRTY);
    assert_true(section->precision == 0.005 && section->max_time_s == 0.25);
    assert_true(section->timeout_s == 120 && section->seed == UINT64_MAX);
    assert_true(section->samples == 7 && section->launches == 3);
    assert_true(section->save_input && section->save_output && section->save_format == SAVE_TXT);
    assert_string_equal(input_text(section->input), "integers(0, 1000)");
    plan_free(&plan);
}

static void sizes_expand_in_order(void **state)
{
    (void)state;
    static const char *const sizes[][2] = {
        {"0, 1_000, 1e6, 2^20+1, 2^10-1", "0 1000 1000000 1048577 1023 "},
        {"64k, 1.5M, 2G, 64Ki, 1Mi, 4Gi", "64000 1500000 2000000000 65536 1048576 4294967296 "},
        {"3..24", "3 6 12 24 "},
        {"1..100 x10, 5..5", "1 10 100 5 "},
        {"0..2500 step 1k", "0 1000 2000 "},
        {"8, 2..16, 2", "8 2 4 16 "},
        {"1,2,4,1024,2^10,100", "1 2 4 1024 100 "},
        {"2^47..2^48 x2^40", "140737488355328 "},
    };
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        char text[256], found[256], *to = found;
        snprintf(text, sizeof text, UNSIZED "size = %s", sizes[i][0]);
        struct plan plan = load(text);
        for (size_t k = 0; k < plan.case_count; k++)
            to += sprintf(to, "%" PRIu64 " ", plan.cases[k].job.n);
        assert_string_equal(found, sizes[i][1]);
        plan_free(&plan);
    }
}

static void only_what_applies_multiplies(void **state)
{
    (void)state;
    struct plan plan = load("[a]\nprimitive = reduce, scan, saxpy\nop = min, affine\n"
                            "type = f32, i8\nscan = exclusive, inclusive\nin_place = no, yes\n"
                            "init = 5\nsize = 4\ntiming = kernel, batch\ncache = cold, dirty\n");
    /* reduce: min for each type. scan: min 2 * 2 * 2, and f32 affine out of place. saxpy: f32. */
    assert_int_equal(plan.case_count, (2 + 8 + 2 + 1) * 3);
    assert_true(plan.cases[0].job.init.f32 == INFINITY);
    assert_true(plan.cases[1].cache == HARNESS_DIRTY);
    assert_true(plan.cases[2].timing == TIMING_BATCH && plan.cases[2].cache == HARNESS_WARM);
    assert_true(plan.cases[6].job.init.f32 == 5 && plan.cases[9].job.in_place);
    const struct job saxpy = {
        .primitive = HARNESS_SAXPY, .n = 4, .alpha = element_from_real(HARNESS_F32, 2.5)};
    assert_true(job_equal(&plan.cases[plan.case_count - 1].job, &saxpy));
    plan_free(&plan);
}

/* Each variant as "label:variant[params]", and "*N" for its baseline group. */
static void expect_entries(const char *settings, struct plan_request request, const char *expected)
{
    char *text = alloc_format(SECTION "%s\n", settings), found[1024] = "", *to = found;
    struct plan plan = load_with(text, request);
    for (size_t i = 0; i < plan.sections->variant_count; i++) {
        const struct variant *variant = &plan.sections->variants[i];
        to += sprintf(to, "%s%s:%s[%s]", i ? " " : "", variant->label, variant->name,
                      variant->params_text);
        if (variant->baseline_group)
            to += sprintf(to, "*%u", variant->baseline_group);
    }
    assert_string_equal(found, expected);
    plan_free(&plan);
    free(text);
}

static void backends_baselines_and_parameters_make_entries(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "cpu_openmp:simd[isa=plain;threads=auto]*1 cuda:tuned[device=0]"},
        {"backends = cuda, cuda:kernel[01], cuda:tuned\ncuda.threads = 128,256",
         "cuda:tuned[device=0]*1 cuda:kernel0[device=0;threads=128] "
         "cuda:kernel0[device=0;threads=256] cuda:kernel1[device=0;threads=128] "
         "cuda:kernel1[device=0;threads=256]"},
        {"backends = cpu_openmp\ncpu_openmp.threads = auto, 2\ncpu_openmp.isa = AVX2",
         "cpu_openmp:simd[isa=avx2;threads=auto]*1 cpu_openmp:simd[isa=avx2;threads=2]*1"},
        {"backends = cuda\nbaseline = cpu_openmp:serial",
         "cuda:tuned[device=0] cpu_openmp:serial[]*1"},
        {"backends = cuda, old.so:*\nbaseline = Best(mine:b,\n  cpu_openmp:serial)",
         "cuda:tuned[device=0] mine:a[unroll=1] mine:b[unroll=1]*1 cpu_openmp:serial[]*2"},
        {"backends = v1=old.so:b, v2=new.so\nbaseline = V1\nv2.unroll = 8\nmine.unroll = 4",
         "v1:b[unroll=4]*1 v2:a[unroll=8]"},
        {"backends = v1=old.so, v2=new.so\nbaseline = ./new.so", "v1:a[unroll=1] v2:a[unroll=1]*1"},
        {"backends = copy=cuda\nbaseline = cuda", "copy:tuned[device=0] cuda:tuned[device=0]*1"},
        {"backends = missing, missing:k*\nmissing.z = 1..2\nmissing.mode = fast",
         "missing:default[mode=fast;z=1]*1 missing:default[mode=fast;z=2]*1 "
         "missing:k*[mode=fast;z=1] missing:k*[mode=fast;z=2]"},
        {"backends = cuda\ncuda.device = 2\n[defaults]\ncuda.device = 1\ncpu_openmp.threads = 3",
         "cuda:tuned[device=2]*1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_entries(cases[i][0], (struct plan_request){.path = NULL}, cases[i][1]);
    expect_entries("backends = v1=old.so\nv1.unroll = 2\n[defaults]\nv1.unroll = 3",
                   (struct plan_request){WITH_SET("mine.unroll=9")}, "v1:a[unroll=9]*1");
    expect_entries("backends = missing:a_name_that_is_long_enough_to_fill_a_line_of_the_text, "
                   "cpu_openmp:serial, size=cuda",
                   (struct plan_request){WITH_ONLY("a")},
                   "missing:a_name_that_is_long_enough_to_fill_a_line_of_the_text[]*1 "
                   "cpu_openmp:serial[] size:tuned[device=0]");
    expect_entries("backends = './a, b/old.so',", (struct plan_request){.path = NULL},
                   "mine:a[unroll=1]*1");
    expect_entries("cuda.device = 1", (struct plan_request){WITH_SET("backends=cpu_openmp:serial")},
                   "cpu_openmp:serial[]*1");
}

static void bad_backends_and_parameters_are_refused(void **state)
{
    (void)state;
    expect_refusal(SECTION "backends = cuda,\n  opencl\n", 5, "unknown backend `opencl`");
    expect_refusal(SECTION "backends = cuda cpu_openmp\n", 4, "needs commas");
    expect_refusal(SECTION "backends = cuda; cpu_openmp\n", 4, "ambiguous");
    expect_refusal(SECTION "backends = cuda:tunde\n", 4, "did you mean `tuned`?");
    expect_refusal(SECTION "backends = cuda:\n", 4, "is not NAME");
    expect_refusal(SECTION "backends = old.so, new.so\n", 4, "rename one");
    expect_refusal(SECTION "baseline = cuda, cpu_openmp\n", 4, "best(A, B)");
    expect_refusal(SECTION "baseline = best(cuda\n", 4, "must end");
    expect_refusal(SECTION "cuda.thread = 64\n", 4, "did you mean `threads`?");
    expect_refusal(SECTION "cdua.threads = 64\n", 4, "did you mean `cuda`?");
    expect_refusal(SECTION "cuda.threads = 16\n", 4, "from 32 to 1024");
    expect_refusal(SECTION "cuda.threads = auto\n", 4, "not a whole number");
    expect_refusal(SECTION "cuda.threads = 64;128\n", 4, "ambiguous");
    expect_refusal(SECTION "cpu_openmp.isa = avx\n", 4, "did you mean `avx2`?");
    expect_refusal(SECTION "backends = old.so\nmine.unroll = 1,500\n", 5, "ambiguous");
    expect_refusal(SECTION "backends = missing\nmissing.a = 1, missing.b = 2\n", 5, "missing.b");
    expect_refusal(SECTION "[defaults]\ncdua.device = 1\n", 5, "unknown backend");
}

static void the_command_line_selects_and_overrides(void **state)
{
    (void)state;
    static const char text[] = "[defaults]\ntype = i32\ninput_file = nowhere.txt\n" SECTION
                               "[b]\nprimitive = fold\nsize = 1..8\n";
    struct plan plan = load_with(
        text, (struct plan_request){WITH_ONLY("B"), WITH_SET("Size = 5", "input=constant(2)")});
    assert_true(plan.section_count == 1 && plan.case_count == 1);
    assert_string_equal(plan.text,
                        "[b]\ntype = i32\nprimitive = fold\nSize = 5\ninput = constant(2)\n");
    plan_free(&plan);
    const size_t size = strlen(text);
    expect_refusal_of(text, size, (struct plan_request){WITH_ONLY("bb")}, "--only", "mean `b`?");
    expect_refusal_of(text, size, (struct plan_request){WITH_SET("size")}, "--set", "KEY=VALUE");
    expect_refusal_of(text, size, (struct plan_request){WITH_SET("sise=1")}, "--set", "`size`?");
    expect_refusal_of(text, size, (struct plan_request){WITH_SET("op=min", "op=max")}, "--set op",
                      "repeated");
}

static void input_files_give_sizes_and_enter_the_fingerprint(void **state)
{
    (void)state;
    static const char text[] =
        "[defaults]\nsize = 2\ninput_file = run#1, final.txt ; ours\n"
        "[a]\nprimitive = reduce, saxpy\nsize = all\n[b]\nprimitive = scan\n";
    scratch_write("run#1, final.txt", "1 2 3 4 5 6", 11);
    struct plan plan = load(text);
    assert_true(plan.cases[0].job.n == 6 && plan.cases[1].job.n == 3 && plan.cases[2].job.n == 2);
    assert_ptr_equal(plan.sections[0].input, plan.sections[1].input);
    assert_non_null(strstr(plan.text, "input_file = \"/"));
    scratch_write("run#1, final.txt", "1 2 3 4 5 7", 11);
    assert_int_not_equal(fingerprint_of(text), plan.fingerprint);
    plan_free(&plan);
    expect_refusal(SECTION "input_file = 'run#1, final.txt'", 4, "holds 6 values");
}

static void every_change_moves_the_fingerprint(void **state)
{
    (void)state;
    static const char *const changes[] = {
        "",
        "op = min",
        "type = u32",
        "scan = inclusive",
        "in_place = yes",
        "init = 1",
        "alpha = 1",
        "offset = 1",
        "input=constant(1)",
        "seed = 2",
        "save=input",
        "save = output",
        "timing = call",
        "cache = warm",
        "precision = 2%",
        "max_time=2s",
        "samples = 5",
        "launches = 2",
        "timeout = 1s",
        "backends = cuda",
        "baseline=cuda",
        "cuda.device = 1",
        "save_format = txt",
    };
    uint64_t seen[COUNT_OF(changes)];
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        char text[128];
        snprintf(text, sizeof text, "[a]\nprimitive = scan, saxpy\nsize = 8\n%s", changes[i]);
        seen[i] = fingerprint_of(text);
        for (size_t k = 0; k < i; k++)
            assert_int_not_equal(seen[i], seen[k]);
    }
}

static void one_parameter_can_be_set(void **state)
{
    (void)state;
    struct error error;
    struct variant variant =
        variant_with_defaults(catalog_find(NULL, "cpu_openmp", ".", &error), 0);
    assert_true(plan_set_param(&variant, "cpu_openmp.threads = 3", &error));
    assert_true(plan_set_param(&variant, "CPU_openmp.isa=avx2", &error));
    static const char *const bad[] = {"",
                                      "threads=2",
                                      "cuda.threads=2",
                                      "cpu_openmp.threads",
                                      "cpu_openmp.threads=0",
                                      "cpu_openmp.threads=1..4"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(plan_set_param(&variant, bad[i], &error));
    assert_true(variant.params[0] == 3 && variant.params[1] == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_as_documented),
        cmocka_unit_test(every_key_reaches_the_plan),
        cmocka_unit_test(sizes_expand_in_order),
        cmocka_unit_test(only_what_applies_multiplies),
        cmocka_unit_test(backends_baselines_and_parameters_make_entries),
        cmocka_unit_test(bad_backends_and_parameters_are_refused),
        cmocka_unit_test(the_command_line_selects_and_overrides),
        cmocka_unit_test(input_files_give_sizes_and_enter_the_fingerprint),
        cmocka_unit_test(every_change_moves_the_fingerprint),
        cmocka_unit_test(one_parameter_can_be_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
