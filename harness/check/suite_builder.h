/* What the files that list tests have in common. */
#ifndef HARNESS_CHECK_SUITE_BUILDER_H
#define HARNESS_CHECK_SUITE_BUILDER_H

#include "check/suite.h"

#define KIB ((uint64_t)1 << 10)
#define MIB ((uint64_t)1 << 20)

/* The three ways of calling a task. */
enum { TIMINGS_CHECKED = 3 };
extern const enum timing suite_timings[TIMINGS_CHECKED];

/* Random numbers that differ from operation to operation, and from test to test. */
uint64_t suite_draw(const struct suite *suite, uint64_t purpose);
uint64_t suite_draw_between(const struct suite *suite, uint64_t least, uint64_t most);

/* Each appends a test of n elements, and gives a pointer that lasts until the next is appended. */
struct test *suite_add(struct suite *suite, uint64_t n);         /* on the probe */
struct test *suite_add_shifted(struct suite *suite, uint64_t n); /* the same, off its alignment */
struct test *suite_add_input(struct suite *suite, uint64_t n, const char *input);
struct test *suite_add_special(struct suite *suite, uint64_t n, uint64_t index, double value);
struct test *suite_add_repeats(struct suite *suite, uint64_t n, unsigned repeats,
                               enum timing timing);

void test_put_special(struct test *test, uint64_t index, double value);

/* An odd size that moves a little more than this. */
uint64_t suite_size_moving(const struct suite *suite, uint64_t bytes);

/* How much the operation's largest test should move. */
uint64_t suite_largest_bytes(const struct job *operation, enum depth depth,
                             const struct memory_kinds *memory);

#endif
