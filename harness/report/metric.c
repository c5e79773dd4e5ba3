#include "report/metric.h"

#include "report/format/digits.h"
#include "report/speedup.h"

#include <math.h>

/* Half-widths of an interval, over its median. Past the second, even the first digit is in doubt.
 */
static const double NOISY = 0.05, VERY_NOISY = 0.25;

static const struct estimate none = {NAN, NAN, NAN};

const struct metric_info metrics[METRIC_COUNT] = {
    [METRIC_THROUGHPUT] = {"throughput", "Throughput (GB/s)"},
    [METRIC_TIME] = {"time", "Median time (µs)"},
    [METRIC_SPEEDUP] = {"speedup", "Speed-up (×)"},
    [METRIC_ERROR] = {"error", "Largest relative error"},
    [METRIC_CEILING] = {"ceiling", "Share of the ceiling (%)"},
    [METRIC_SCALING] = {"scaling", "Scaling (×)"},
};

static struct estimate saved_estimate(enum metric metric, const struct row *row)
{
    if (metric == METRIC_TIME)
        return (struct estimate){row->median_us, row->ci_low_us, row->ci_high_us};
    if (metric == METRIC_SPEEDUP)
        return (struct estimate){row->speedup, row->speedup_low, row->speedup_high};
    const double rate = metric == METRIC_CEILING ? row->percent_of_ceiling : row->gb_per_s;
    return (struct estimate){rate, rate * row->median_us / row->ci_high_us,
                             rate * row->median_us / row->ci_low_us};
}

static double if_showable(double value)
{
    return value > 1e-12 && value < 1e15 ? value : NAN;
}

struct estimate metric_of(enum metric metric, const struct row *row)
{
    if (!row || !row_is_timed(row))
        return none;
    if (metric == METRIC_ERROR)
        return (struct estimate){row->max_error < 1e-60 ? 0 : row->max_error, NAN, NAN};
    const struct estimate saved = saved_estimate(metric, row);
    return isnan(if_showable(saved.value))
               ? none
               : (struct estimate){saved.value, if_showable(saved.low), if_showable(saved.high)};
}

struct estimate estimate_divide(struct estimate a, struct estimate b)
{
    const double ratio = a.value / b.value;
    return (struct estimate){ratio, ratio / exp(hypot(log(a.value / a.low), log(b.high / b.value))),
                             ratio * exp(hypot(log(a.high / a.value), log(b.value / b.low)))};
}

struct estimate metric_at(const struct grid *grid, enum metric metric, size_t x, size_t curve)
{
    if (metric != METRIC_SCALING)
        return metric_of(metric, grid_row(grid, x, curve));
    const struct estimate first = metric_of(METRIC_TIME, grid_row(grid, 0, curve));
    if (grid->curves[curve].ignores_x || isnan(first.value))
        return none;
    return x ? estimate_divide(first, metric_of(METRIC_TIME, grid_row(grid, x, curve)))
             : (struct estimate){1, 1, 1};
}

bool metric_has_values(const struct grid *grid, enum metric metric)
{
    for (size_t x = 0; x < grid->x_count; x++) {
        for (size_t curve = 0; curve < grid->curve_count; curve++) {
            const struct row *row = grid_row(grid, x, curve);
            if (row && !isnan(metric_at(grid, metric, x, curve).value) &&
                (metric != METRIC_SPEEDUP || row->baseline_row != row->row))
                return true;
        }
    }
    return false;
}

bool metric_is_noisy(const struct row *row, double share)
{
    const double reach = fmax(row->ci_high_us - row->median_us, row->median_us - row->ci_low_us);
    return row_is_timed(row) && row_has_flag(row, "noisy") &&
           reach > fmax(share * row->median_us, row->resolution_us);
}

/* Noise is marked only where it leaves the first digit, or which row is the fastest, in doubt. */
static bool noise_matters(const struct grid *grid, size_t x, const struct row *row)
{
    const struct row *fastest = grid->xs[x].fastest;
    if (!metric_is_noisy(row, NOISY))
        return false;
    const bool very_noisy = metric_is_noisy(row, VERY_NOISY);
    if (very_noisy || grid->mixes_cases)
        return very_noisy;
    for (size_t curve = 0; row == fastest && curve < grid->curve_count; curve++) {
        const struct row *other = grid_timed(grid, x, curve);
        if (other && other != row && !speedup_clear_sign(row, other))
            return true;
    }
    return row != fastest && !speedup_clear_sign(row, fastest);
}

struct cell *metric_add_cell(struct table *table, const struct grid *grid, enum metric metric,
                             size_t x, size_t curve)
{
    const struct row *row = grid_row(grid, x, curve);
    const double value = metric_at(grid, metric, x, curve).value;
    const bool failed = row && !status_has_time(row->status);
    struct cell *cell =
        metric == METRIC_ERROR && value > 0
            ? table_add(table, "%.1e", value)
            : table_add(table, "%s", failed ? status_names[row->status] : digits_of(value).text);
    cell->is_missing = isnan(value);
    cell->number = value;
    if (!row || isnan(value))
        return cell;
    cell->marks = row->status == STATUS_INEXACT ? MARK_INEXACT : 0;
    if (metric == METRIC_ERROR)
        return cell;
    const bool is_exactly_1 = metric == METRIC_SPEEDUP && row->baseline_row == row->row;
    const bool above_ceiling = (metric == METRIC_THROUGHPUT || metric == METRIC_CEILING) &&
                               row->percent_of_ceiling > 100 && row_has_flag(row, "in_cache");
    cell->marks |= (!is_exactly_1 && noise_matters(grid, x, row) ? MARK_NOISY : 0) |
                   (row_has_flag(row, "throttled") ? MARK_THROTTLED : 0) |
                   (above_ceiling ? MARK_IN_CACHE : 0);
    cell->bold = grid->curve_count > 1 && !grid->mixes_cases && metric != METRIC_SCALING &&
                 row == grid->xs[x].fastest;
    return cell;
}
