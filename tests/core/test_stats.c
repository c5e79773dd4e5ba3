#include "unit.h"

#include "base/hash.h"
#include "stats/paired.h"
#include "stats/stopping.h"

#include <math.h>

#define assert_near(a, b) assert_true(fabs((a) - (b)) < 1e-9)

static struct series series_of(const double *medians, size_t count)
{
    return (struct series){stats_median(medians, count), medians, count, 0};
}

static void medians_and_moments_match_hand_work(void **state)
{
    (void)state;
    const double values[] = {9, 2, 4, 4, 7, 4, 5, 5};
    assert_near(stats_median(values, 8), 4.5);
    assert_near(stats_median(values, 3), 4);
    const struct moments moments = stats_moments(values, 8);
    assert_near(moments.min, 2);
    assert_near(moments.mean, 5);
    assert_near(moments.stddev, sqrt(32.0 / 7));
    assert_true(isnan(stats_moments(values, 1).stddev));
}

static void median_intervals_take_the_sign_tests_ranks(void **state)
{
    (void)state;
    static const struct {
        size_t count, low;
    } ranks[] = {{5, 1}, {6, 1}, {10, 2}, {20, 6}, {100, 40}};
    double values[100];
    for (int i = 0; i < 100; i++)
        values[i] = i + 1;
    for (size_t i = 0; i < sizeof ranks / sizeof *ranks; i++) {
        const struct series series = series_of(values, ranks[i].count);
        const struct interval interval = stats_median_interval(&series, 0.95);
        assert_near(interval.low, (double)ranks[i].low);
        assert_near(interval.high, (double)(ranks[i].count + 1 - ranks[i].low));
        assert_int_equal(interval.confident, ranks[i].count >= 6);
    }
}

/* Skewed, with a long tail, as times are. Its median is 1 + ln 2. */
static void draw(uint64_t seed, double scale, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = scale * (1 - log(((double)(hash_at(seed, i) >> 11) + 1) * 0x1p-53));
}

static void intervals_hold_the_truth_95_times_in_100(void **state)
{
    (void)state;
    enum { TRIALS = 2000 };
    static const size_t counts[][2] = {{10, 10}, {6, 24}, {60, 70}};
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        unsigned median_misses = 0, ratio_misses = 0;
        for (uint64_t trial = 0; trial < TRIALS; trial++) {
            double a[70], b[70];
            draw(2 * trial, 3, a, counts[k][0]);
            draw(2 * trial + 1, 1, b, counts[k][1]);
            const struct series slow = series_of(a, counts[k][0]),
                                fast = series_of(b, counts[k][1]);
            const struct interval median = stats_median_interval(&fast, 0.95);
            const struct interval ratio = stats_ratio_interval(&slow, &fast, 0.95);
            median_misses += median.low > 1 + M_LN2 || median.high < 1 + M_LN2;
            ratio_misses += ratio.low > 3 || ratio.high < 3;
        }
        assert_in_range(median_misses, TRIALS / 100, TRIALS * 6 / 100);
        assert_in_range(ratio_misses, TRIALS * 2 / 100, TRIALS * 6 / 100);
    }
}

static void no_interval_is_narrower_than_the_clock(void **state)
{
    (void)state;
    const double same[] = {4, 4, 4, 4, 4, 4};
    const struct series series = {4, same, 6, 1};
    assert_near(stats_median_interval(&series, 0.95).low, 3.5);
    assert_near(stats_ratio_interval(&series, &series, 0.95).high, 1.25);
}

/* Twelve rounds of two samples; each launch is 1 us slower than the last. */
static struct series launched(unsigned launches)
{
    struct reading readings[24];
    for (unsigned i = 0; i < 24; i++) {
        const unsigned launch = i * launches / 24;
        readings[i] = (struct reading){10.0 + launch, i / 2 + 1, launch + 1};
    }
    return series_build(readings, 24, 0.1);
}

static void units_are_rounds_until_there_are_enough_launches(void **state)
{
    (void)state;
    struct series one = launched(1), three = launched(3), six = launched(6);
    assert_int_equal(one.round_count, 12);
    assert_near(one.resolution, 0.1);
    assert_int_equal(three.round_count, 12);
    assert_near(three.resolution, 2);
    assert_int_equal(six.round_count, 6);
    assert_near(six.median, 12.5);
    series_free(&one);
    series_free(&three);
    series_free(&six);
}

/* Half of each round is fast and half slow, bar one sample. The middle sample is a slow one. */
static void the_median_is_that_of_the_units(void **state)
{
    (void)state;
    struct reading readings[40];
    for (unsigned i = 0; i < 40; i++)
        readings[i] = (struct reading){i % 2 || i == 0 ? 8 : 6, i / 4 + 1, 1};
    struct series series = series_build(readings, 40, 0);
    assert_near(series.median, 7);
    assert_near(stats_median_interval(&series, 0.95).high, 7);
    series_free(&series);
}

/* The machine's speed doubles from round to round, and `b` misses the last one. */
static void paired_ratios_cancel_what_a_round_shares(void **state)
{
    (void)state;
    struct reading a[13], b[12];
    for (unsigned i = 0; i < 13; i++) {
        const unsigned launch = i / 2 + 1;
        a[i] = (struct reading){ldexp(1 + launch / 10.0, (int)i), i + 1, launch};
        if (i < 12)
            b[i] = (struct reading){ldexp(1, (int)i), i + 1, launch};
    }
    const struct paired_ratio paired = paired_ratio(a, 13, b, 12, 0.95);
    assert_near(paired.ratio, 1.35);
    assert_near(paired.interval.low, 1.1);
    assert_near(paired.interval.high, 1.6);
    assert_true(paired.interval.confident);
    assert_false(paired_ratio(a, 10, b, 10, 0.95).interval.confident);
    assert_true(isnan(paired_ratio(a, 13, b, 0, 0.95).ratio));
}

/* How many of 2,000 rows stop before 60 rounds with an interval that misses the true median. */
static unsigned early_misses(double confidence)
{
    unsigned misses = 0;
    for (uint64_t trial = 0; trial < 2000; trial++) {
        double rounds[60];
        draw(trial, 1, rounds, 60);
        for (unsigned count = STOPPING_FIRST_LOOK; count < 60; count = stopping_next_look(count)) {
            const struct series series = series_of(rounds, count);
            if (!stopping_is_precise(&series, confidence, 0.2, 0))
                continue;
            const struct interval interval = stats_median_interval(&series, confidence);
            misses += interval.low > 1 + M_LN2 || interval.high < 1 + M_LN2;
            break;
        }
    }
    return misses;
}

static void rows_seldom_stop_on_a_lucky_streak(void **state)
{
    (void)state;
    assert_true(early_misses(0.95) > 80);
    assert_true(early_misses(STOPPING_CONFIDENCE) < 40);
}

static void a_row_at_its_clocks_limit_is_precise(void **state)
{
    (void)state;
    const double same[] = {4, 4, 4, 4, 4, 4};
    const struct series series = {4, same, 6, 0.128};
    assert_true(stopping_is_precise(&series, 0.95, 0.01, 0.128));
    assert_false(stopping_is_precise(&series, 0.95, 0.01, 0.032));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(medians_and_moments_match_hand_work),
        cmocka_unit_test(median_intervals_take_the_sign_tests_ranks),
        cmocka_unit_test(intervals_hold_the_truth_95_times_in_100),
        cmocka_unit_test(no_interval_is_narrower_than_the_clock),
        cmocka_unit_test(units_are_rounds_until_there_are_enough_launches),
        cmocka_unit_test(paired_ratios_cancel_what_a_round_shares),
        cmocka_unit_test(rows_seldom_stop_on_a_lucky_streak),
        cmocka_unit_test(a_row_at_its_clocks_limit_is_precise),
        cmocka_unit_test(the_median_is_that_of_the_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
