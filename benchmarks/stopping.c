/* Simulates rows under the stopping rule, for intervals.py. Prints CSV. */
#include "stats/stopping.h"
#include "base/hash.h"

#include <math.h>
#include <stdio.h>
#include <sys/param.h>

enum { ROWS = 4000, MOST_ROUNDS = 80 }; /* about what fits the default `max_time` */
static const double PRECISION = 0.01;

static double uniform(uint64_t seed, uint64_t index)
{
    return ((double)(hash_at(seed, index) >> 11) + 1) * 0x1p-53;
}

/* Rounds are log-normal, with a true median of 1. Returns how many the row takes. */
static unsigned run_row(uint64_t seed, double spread, double confidence, struct interval *interval)
{
    double rounds[MOST_ROUNDS];
    for (uint64_t i = 0; i < MOST_ROUNDS; i++)
        rounds[i] = exp(spread * sqrt(-2 * log(uniform(seed, 2 * i))) *
                        cos(2 * M_PI * uniform(seed, 2 * i + 1)));
    for (unsigned count = STOPPING_FIRST_LOOK;;
         count = MIN(stopping_next_look(count), MOST_ROUNDS)) {
        const struct series series = {stats_median(rounds, count), rounds, count, 0};
        if (count == MOST_ROUNDS || stopping_is_precise(&series, confidence, PRECISION, 0)) {
            *interval = stats_median_interval(&series, count < MOST_ROUNDS ? confidence : 0.95);
            return count;
        }
    }
}

int main(void)
{
    static const double spreads[] = {0.005, 0.01, 0.015, 0.02, 0.03, 0.04};
    static const double confidences[] = {0.95, STOPPING_CONFIDENCE};
    puts("confidence,spread,rows,rounds,misses,early,early_misses");
    for (size_t c = 0; c < sizeof confidences / sizeof *confidences; c++) {
        for (size_t s = 0; s < sizeof spreads / sizeof *spreads; s++) {
            unsigned rounds = 0, misses = 0, early = 0, early_misses = 0;
            for (uint64_t row = 0; row < ROWS; row++) {
                struct interval interval;
                const unsigned count = run_row(row, spreads[s], confidences[c], &interval);
                const bool missed = interval.low > 1 || interval.high < 1;
                rounds += count;
                misses += missed;
                early += count < MOST_ROUNDS;
                early_misses += missed && count < MOST_ROUNDS;
            }
            printf("%g,%g,%d,%u,%u,%u,%u\n", confidences[c], spreads[s], ROWS, rounds, misses,
                   early, early_misses);
        }
    }
    return 0;
}
