#include "stats/stats.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double *sorted_copy(const double *values, size_t count)
{
    double *copy = alloc_zeroed(count, sizeof *copy);
    memcpy(copy, values, count * sizeof *copy);
    qsort(copy, count, sizeof *copy, ascending);
    return copy;
}

double stats_median(const double *values, size_t count)
{
    double *sorted = sorted_copy(values, count);
    const double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    free(sorted);
    return median;
}

double stats_quantile(const double *values, size_t count, double share)
{
    double *sorted = sorted_copy(values, count);
    const double quantile = sorted[(size_t)(share * (double)(count - 1))];
    free(sorted);
    return quantile;
}

struct moments stats_moments(const double *values, size_t count)
{
    double min = INFINITY, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        min = fmin(min, values[i]);
        sum += values[i];
    }
    const double mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return (struct moments){min, mean, count > 1 ? sqrt(squares / (double)(count - 1)) : NAN};
}

/* The largest k for which fewer than k heads in `count` tosses has at most the chance `tail`. */
static size_t sign_test_rank(size_t count, double tail)
{
    double log_chance = (double)count * log(0.5), below = 0;
    size_t k = 0;
    while ((below += exp(log_chance)) <= tail) {
        log_chance += log((double)(count - k) / (double)(k + 1));
        k++;
    }
    return k;
}

struct interval stats_median_interval(const struct series *series, double confidence)
{
    const size_t count = series->round_count, rank = sign_test_rank(count, (1 - confidence) / 2);
    const size_t skipped = rank ? rank - 1 : 0;
    double *sorted = sorted_copy(series->round_medians, count);
    const double half_step = fmin(series->resolution, series->median) / 2;
    const struct interval interval = {fmin(sorted[skipped], series->median - half_step),
                                      fmax(sorted[count - 1 - skipped], series->median + half_step),
                                      rank > 0};
    free(sorted);
    return interval;
}

/* The largest k for which fewer than k of the m * n pairs being out of order has at most the
 * chance `tail`, when both series come from one distribution. */
static size_t rank_sum_rank(size_t m, size_t n, double tail)
{
    const size_t pairs = m * n;
    size_t k = 0;
    if (pairs > 2500) { /* The normal curve is close by now, and errs on the wide side. */
        const double deviation = sqrt((double)pairs * (double)(m + n + 1) / 12);
        for (size_t step = (size_t)1 << 40; step; step /= 2)
            if (erfc(((double)pairs / 2 - (double)(k + step) + 0.5) / deviation / M_SQRT2) / 2 <=
                tail)
                k += step;
        return k;
    }
    /* The chances are the coefficients of the product of (1 - q^(n+i)) / (1 - q^i), scaled. */
    double *chance = alloc_zeroed(pairs + 1, sizeof *chance);
    chance[0] = 1;
    for (size_t i = 1; i <= m; i++) {
        for (size_t u = pairs; u >= n + i; u--)
            chance[u] -= chance[u - n - i];
        for (size_t u = i; u <= pairs; u++)
            chance[u] += chance[u - i];
        for (size_t u = 0; u <= pairs; u++)
            chance[u] *= (double)i / (double)(n + i);
    }
    for (double below = 0; (below += chance[k]) <= tail;)
        k++;
    free(chance);
    return k;
}

/* The k-th smallest of all a[i] / b[j], from 1, found by bisection so that none is stored. */
static double kth_ratio(const double *a, size_t m, const double *b, size_t n, size_t k)
{
    double low = a[0] / b[n - 1], high = a[m - 1] / b[0];
    for (int step = 0; step < 60; step++) {
        const double middle = sqrt(low * high);
        size_t at_most = 0;
        for (size_t i = 0, j = 0; j < n; j++) {
            while (i < m && a[i] / b[j] <= middle)
                i++;
            at_most += i;
        }
        *(at_most >= k ? &high : &low) = middle;
    }
    return high;
}

struct interval stats_ratio_interval(const struct series *a, const struct series *b,
                                     double confidence)
{
    const size_t m = a->round_count, n = b->round_count;
    const size_t rank = rank_sum_rank(m, n, (1 - confidence) / 2), k = rank ? rank : 1;
    double *above = sorted_copy(a->round_medians, m), *below = sorted_copy(b->round_medians, n);
    const double ratio = a->median / b->median;
    const double step = 1 + (a->resolution / a->median + b->resolution / b->median) / 2;
    const struct interval interval = {
        fmin(kth_ratio(above, m, below, n, k), ratio / step),
        fmax(kth_ratio(above, m, below, n, m * n + 1 - k), ratio * step), rank > 0};
    free(above);
    free(below);
    return interval;
}
