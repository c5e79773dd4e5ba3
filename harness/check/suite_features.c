/* The tests of lines, and of the features that change how a line is read or written. */
#include "check/suite_builder.h"

#include "base/alloc.h"

#include <math.h>
#include <sys/param.h>

enum { ELEMENTS = 24000 }; /* in most tests: a few of the largest tiles */

static const struct {
    uint32_t feature;
    unsigned form;
} modifiers[] = {
    {HARNESS_FEATURE_REVERSE, FORM_REVERSE},
    {HARNESS_FEATURE_SPLIT, FORM_SPLIT},
    {HARNESS_FEATURE_WIDEN, FORM_WIDENS},
};

/* Returns false, and leaves the job as it is, if it cannot take this bit of a form. */
static bool add_to_form(struct job *job, unsigned bit)
{
    struct job changed = *job;
    const unsigned form = test_form_of(job) | bit;
    if (!test_set_form(&changed, bit == FORM_WIDENS ? form & ~FORM_IN_PLACE : form))
        return false;
    *job = changed;
    return true;
}

/* Gives the last test the features that it requires, and each of the others half of the time. */
static void add_modifiers(const struct suite *suite, struct test *test)
{
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (test->required & modifiers[i].feature || suite_draw(suite, 10 + i) % 2)
            add_to_form(&test->job, modifiers[i].form);
    if (test->job.split)
        test->job.b_offset =
            suite_draw(suite, 9) % 3 ? test->job.offset : suite_draw(suite, 8) % 16;
}

/* A quarter of them are off their alignment. */
static struct test *add_probe(struct suite *suite, uint64_t n)
{
    return suite_draw(suite, 13) % 4 ? suite_add(suite, n) : suite_add_shifted(suite, n);
}

static void set_shape(struct suite *suite, struct test *test, uint64_t outer, uint64_t length,
                      uint64_t inner)
{
    test->job.shape = (struct shape){inner == 1 ? 2 : 3, {outer, length, inner == 1 ? 0 : inner}};
    test->job.axis = 1;
    test_settle_size(test);
    add_modifiers(suite, test);
}

static void set_lengths(struct suite *suite, struct test *test, struct segment_lengths lengths)
{
    test->job.lengths = lengths;
    test_settle_size(test);
    add_modifiers(suite, test);
}

static void add_shape(struct suite *suite, uint64_t outer, uint64_t length, uint64_t inner)
{
    set_shape(suite, add_probe(suite, 0), outer, length, inner);
}

static struct segment_lengths integers(uint64_t least, uint64_t most)
{
    return (struct segment_lengths){SEGMENTS_INTEGERS, least, most, 0};
}

static void add_pattern(struct suite *suite, uint64_t n, struct segment_pattern pattern)
{
    struct test *test = add_probe(suite, n);
    test->pattern = pattern;
    set_lengths(suite, test, (struct segment_lengths){.kind = SEGMENTS_GIVEN});
}

/* True if the operation takes item `i` of a long list. The commonest take every item. The others
 * take a share that differs between neighbouring operators and types. */
static bool takes_item(const struct suite *suite, enum depth depth, size_t i)
{
    const struct job *job = &suite->operation;
    const bool is_common = job->type == HARNESS_F32 && !job_is_min_or_max(job);
    if (depth == DEPTH_FULL || (depth == DEPTH_USUAL && is_common))
        return true;
    const size_t shift = job->type + job->op + job->primitive;
    return (i + i / 4 + shift) % (depth == DEPTH_QUICK ? 12 : 2) == 0;
}

static void add_rows(struct suite *suite, enum depth depth)
{
    static const uint64_t lengths[] = {
        1,    2,    3,    4,    5,    7,    8,    9,    15,   16,   17,    31,    32,   33,   63,
        64,   65,   100,  127,  128,  129,  255,  256,  257,  511,  512,   513,   1000, 1023, 1024,
        1025, 2047, 2048, 2049, 4095, 4096, 4097, 8191, 8192, 8193, 16385, 32769, 70001};
    add_shape(suite, 0, 5, 1);
    add_shape(suite, 3, 0, 1);
    add_shape(suite, 2, 3, 1);
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (takes_item(suite, depth, i))
            add_shape(suite, MIN(ELEMENTS / lengths[i], 3000) + suite_draw_between(suite, 2, 5),
                      lengths[i], 1);
}

static void add_columns(struct suite *suite, enum depth depth)
{
    static const uint64_t inners[] = {2,  3,  4,  5,  7,   8,   9,   15,  16,  17,  31,   32,
                                      33, 63, 64, 65, 127, 128, 129, 255, 256, 257, 1025, 4099};
    static const uint64_t others[][3] = {{1500, 1, 2},  {700, 2, 5},   {300, 3, 16},
                                         {40, 7, 33},   {1, 70001, 2}, {2, 12289, 4},
                                         {1, 4099, 33}, {1, 2049, 64}};
    add_shape(suite, 3, 0, 2);
    add_shape(suite, 2, 3, 0);
    add_shape(suite, 2, 3, 2);
    for (size_t i = 0; i < COUNT_OF(inners); i++) {
        const uint64_t outer = suite_draw_between(suite, 1, 3);
        if (takes_item(suite, depth, i))
            add_shape(suite, outer, ELEMENTS / outer / inners[i] + suite_draw(suite, 14) % 8,
                      inners[i]);
    }
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (takes_item(suite, depth, i))
            add_shape(suite, others[i][0], others[i][1], others[i][2]);
}

static void add_ragged(struct suite *suite, enum depth depth)
{
    static const struct segment_lengths lengths[] = {
        {SEGMENTS_INTEGERS, 0, 1, 0},   {SEGMENTS_INTEGERS, 0, 5, 0},
        {SEGMENTS_INTEGERS, 1, 1, 0},   {SEGMENTS_INTEGERS, 0, 70, 0},
        {SEGMENTS_INTEGERS, 0, 512, 0}, {SEGMENTS_INTEGERS, 0, 9000, 0},
        {SEGMENTS_PARETO, 2, 0, 1.1},   {SEGMENTS_PARETO, 16, 0, 2},
    };
    /* Each size is a multiple of its tile, so the edges stay when the probe mirrors them. */
    static const uint64_t tiles[] = {16, 32, 64, 128, 256, 512, 1024, 2048, 3072, 4096, 7168, 8192};
    set_lengths(suite, suite_add(suite, 0), integers(0, 1));
    add_pattern(suite, 0, (struct segment_pattern){PATTERN_SINGLE, 2});
    set_lengths(suite, add_probe(suite, 40), integers(0, 5));
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        if (takes_item(suite, depth, i))
            set_lengths(suite, add_probe(suite, i < 3 ? ELEMENTS / 2 + 1 : 2 * ELEMENTS + 1),
                        lengths[i]);
    for (size_t i = 0; i < COUNT_OF(tiles); i++)
        if (takes_item(suite, depth, i))
            add_pattern(suite, MAX(12, 16 * KIB / tiles[i]) * tiles[i],
                        (struct segment_pattern){PATTERN_TILE_EDGES, tiles[i]});
    add_pattern(
        suite, ELEMENTS,
        (struct segment_pattern){PATTERN_EMPTY_RUNS, takes_item(suite, depth, 0) ? 10000 : 300});
    add_pattern(suite, 4 * (uint64_t)ELEMENTS, (struct segment_pattern){PATTERN_ONE_HUGE, 30});
    if (depth != DEPTH_QUICK)
        add_pattern(suite, ELEMENTS + 1,
                    (struct segment_pattern){PATTERN_SINGLE, suite_draw(suite, 14) % 2});
}

/* Cuts the last test's n elements, or nearly, into lines of the kind that the suite requires. */
static void set_lines(struct suite *suite, struct test *test, uint64_t length)
{
    const uint64_t n = test->job.n,
                   inner = suite_draw(suite, 15) % 2 ? 3 + suite_draw(suite, 16) % 70 : 256;
    if (suite->required == HARNESS_FEATURE_ROWS)
        set_shape(suite, test, n / length + 2, length, 1);
    else if (suite->required == HARNESS_FEATURE_COLUMNS)
        set_shape(suite, test, n / inner / MIN(length, n / inner + 1) + 1,
                  MIN(length, n / inner + 1), inner);
    else if (suite->required == HARNESS_FEATURE_RAGGED)
        set_lengths(suite, test, integers(0, 2 * length));
    else
        add_modifiers(suite, test);
}

/* What the probe cannot show: rounding, a NaN that must stay in its line, a start that is not the
 * identity, and state or offsets that are kept from one call to the next. */
static void add_other_inputs(struct suite *suite, enum depth depth)
{
    const struct job *operation = &suite->operation;
    const enum timing timing = suite_timings[suite_draw(suite, 17) % TIMINGS_CHECKED];
    set_lines(suite, suite_add_repeats(suite, 9000, 2, timing), suite_draw_between(suite, 5, 300));
    if (depth == DEPTH_QUICK)
        return;
    if (element_is_float(operation->type))
        set_lines(suite,
                  suite_add_special(suite, 9000, suite_draw_between(suite, 0, 8000),
                                    suite_draw(suite, 14) % 3 ? NAN : INFINITY),
                  suite_draw_between(suite, 5, 3000));
    if (job_is_min_or_max(operation) && job_has(operation, FIELD_INIT)) {
        struct test *test = suite_add_input(suite, 3000, "integers(2, 100)");
        test->job.init = element_from_integer(operation->type, 51);
        set_lines(suite, test, 3);
    }
}

static void add_flat(struct suite *suite, enum depth depth)
{
    for (uint64_t n = 0; n <= 3; n++)
        add_modifiers(suite, add_probe(suite, n));
    size_t item = 0;
    for (uint64_t power = 8; power <= 64 * KIB; power *= 2)
        for (uint64_t n = power - 1; n <= power + 1; n++)
            if (takes_item(suite, depth, item++))
                add_modifiers(suite, add_probe(suite, n));
    add_modifiers(suite, suite_add_shifted(suite, suite_draw_between(suite, 20000, 140000)));
}

static bool applies(const struct job *operation, uint32_t feature)
{
    struct job job = *operation;
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (feature == modifiers[i].feature)
            return add_to_form(&job, modifiers[i].form);
    return feature && job_has(operation, FIELD_SEGMENTS);
}

struct suite suite_features(const struct job *operation, enum depth depth, uint32_t features)
{
    struct suite suite = {.operation = *operation};
    for (suite.required = HARNESS_FEATURE_WIDEN; suite.required; suite.required /= 2) {
        if (!applies(operation, suite.required & features))
            continue;
        (suite.required == HARNESS_FEATURE_ROWS      ? add_rows
         : suite.required == HARNESS_FEATURE_COLUMNS ? add_columns
         : suite.required == HARNESS_FEATURE_RAGGED  ? add_ragged
                                                     : add_flat)(&suite, depth);
        add_other_inputs(&suite, depth);
    }
    return suite;
}

/* Enough for many threads to share a line; and, for some, the sizes at which kernels stream. */
struct suite suite_large_features(const struct job *operation, enum depth depth, uint32_t features,
                                  const struct memory_kinds *memory)
{
    struct suite suite = {.operation = *operation};
    const bool is_common = operation->type == HARNESS_F32 && !job_is_min_or_max(operation) &&
                           operation->primitive == HARNESS_SCAN;
    for (unsigned bit = 0; (suite.required = 1U << bit) <= HARNESS_FEATURE_WIDEN; bit++) {
        if (!applies(operation, suite.required & features) || !takes_item(&suite, depth, bit))
            continue;
        const uint64_t n = suite_size_moving(&suite, 4 * MIB);
        set_lines(&suite, add_probe(&suite, n),
                  suite_draw(&suite, 14) % 2 ? n / 3 : suite_draw_between(&suite, 20, 3000));
        if (is_common && depth != DEPTH_QUICK)
            set_lines(&suite,
                      add_probe(&suite, suite_size_moving(
                                            &suite, suite_largest_bytes(operation, depth, memory))),
                      operation->op == HARNESS_SUM ? 1001 : 300001);
    }
    return suite;
}
