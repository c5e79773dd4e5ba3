/* A metric at one size, as horizontal bars with their names beside them. */
#include "report/plot/script.h"

#include "report/format/digits.h"
#include "report/format/escape.h"

#include <math.h>
#include <sys/param.h>

enum { PITCH = 11, LONGEST_NAME = 32, VALUE_ROOM = 30 };

struct bar {
    const struct curve *variant;
    const struct row *row;
    const struct grid *heads; /* instead: the sweep whose bars follow */
};

struct bar_chart {
    enum metric metric;
    struct bar bars[PLOT_MOST_BARS];
    size_t count, longest_name;
    unsigned varying;
    double most, most_measured;
    bool has_non_baseline, has_inexact;
};

/* One far above every bar would leave nothing to see. */
static double ceiling_of(const struct bar_chart *chart, const struct row *row)
{
    const double ceiling = chart->metric == METRIC_THROUGHPUT ? script_ceiling(row) : NAN;
    return ceiling <= 5 * chart->most_measured ? ceiling : NAN;
}

static void add_bars(struct bar_chart *chart, const struct grid *sweep, size_t first)
{
    for (size_t i = first; i < sweep->variant_count && chart->count < PLOT_MOST_BARS; i++) {
        const struct row *row = grid_row(sweep, 0, i);
        const struct estimate estimate = metric_of(chart->metric, row);
        chart->bars[chart->count++] = (struct bar){sweep->variants[i], row, NULL};
        chart->longest_name = MAX(chart->longest_name, escape_width(sweep->variants[i]->name));
        if (isnan(estimate.value))
            continue;
        chart->most_measured = fmax(chart->most_measured,
                                    fmax(estimate.value, fmin(estimate.high, 2 * estimate.value)));
        chart->has_non_baseline |= row->baseline_row != row->row;
        chart->has_inexact |= row->status == STATUS_INEXACT;
    }
}

static void put_labels(FILE *stream, const struct bar_chart *chart, size_t place)
{
    const struct bar *bar = &chart->bars[place];
    fputs("set label ", stream);
    if (bar->heads) {
        char *heading = facet_describe(bar->heads->example, chart->varying);
        script_string(stream, heading, LONGEST_NAME);
        fprintf(stream, " at graph 0.02, first %zu.1 noenhanced tc rgb '#444444' front\n", place);
        free(heading);
        return;
    }
    script_string(stream, bar->variant->name, LONGEST_NAME);
    fprintf(stream, " at graph 0, first %zu right offset -0.5, 0 noenhanced\n", place);
    const struct estimate estimate = metric_of(chart->metric, bar->row);
    const double ceiling = ceiling_of(chart, bar->row);
    double end = fmin(fmax(fmax(estimate.value, estimate.high), 0), chart->most);
    if (ceiling > end && ceiling < end + 0.05 * chart->most)
        end = ceiling;
    const bool failed = bar->row && !status_has_time(bar->row->status);
    fprintf(stream, "set label '{/*0.88 %s%s}' at %g, %zu offset 0.4, 0 front\n",
            failed ? status_names[bar->row->status] : digits_of(estimate.value).text,
            bar->row && bar->row->status == STATUS_INEXACT ? " inexact" : "", end, place);
    if (!isnan(ceiling))
        fprintf(
            stream,
            "set arrow from %g, %zu - 0.5 to %g, %zu + 0.5 nohead lc rgb '#999999' lw 0.6 front\n",
            ceiling, place, ceiling, place);
}

static void put_plot(FILE *stream, const struct bar_chart *chart)
{
    fputs("\n# place, value, its 95% interval, colour\n$bars << END\n", stream);
    for (size_t place = 0; place < chart->count; place++) {
        const struct estimate estimate = metric_of(chart->metric, chart->bars[place].row);
        if (!isnan(estimate.value))
            fprintf(stream, "%zu %g %g %g 0x%s\n", place, estimate.value,
                    fmin(estimate.low, estimate.value), fmax(estimate.high, estimate.value),
                    script_colour(chart->bars[place].variant) + 1);
    }
    fputs("END\n\nset errorbars 0.4\n"
          "plot $bars using 2:1:(0):2:($1 - 0.36):($1 + 0.36):5 with boxxyerror lc rgb variable "
          "lw 0.6 fs solid 0.6 border, \\\n"
          "     $bars using 2:1:3:4 with xerrorbars lc 'black' lw 0.6 pt -1\n",
          stream);
}

struct item *plot_bars(struct document *document, const struct grid *sweeps, size_t count,
                       enum metric metric, size_t first)
{
    struct bar_chart chart = {.metric = metric, .varying = metric_varying(sweeps, count)};
    for (size_t i = 0; i < count && chart.count < PLOT_MOST_BARS; i++) {
        if (count > 1)
            chart.bars[chart.count++].heads = &sweeps[i];
        add_bars(&chart, &sweeps[i], first);
    }
    for (size_t place = 0; place < chart.count; place++)
        chart.most = fmax(chart.most, ceiling_of(&chart, chart.bars[place].row));
    const bool has_ceiling = chart.most > 0;
    chart.most = fmax(chart.most, chart.most_measured);
    if (chart.most == 0 || (metric == METRIC_SPEEDUP && !chart.has_non_baseline))
        return NULL;
    const double left = 8 + SCRIPT_CHARACTER * (double)MIN(chart.longest_name, LONGEST_NAME);
    const double top = 15, bottom = 27, right = VALUE_ROOM * (1 + chart.has_inexact) - 6;
    const double height = PITCH * ((double)chart.count + 0.4) + top + bottom;
    struct buffer script;
    FILE *stream = script_begin(&script, (struct frame){height, left, right, top, bottom}, metric,
                                sweeps, count);
    script_linear_axis(stream, "x", chart.most * 1.01,
                       fmax(2.5, (SCRIPT_WIDTH - left - right) / 26));
    fprintf(
        stream,
        "set yrange [%zu - 0.3:-0.7]\nunset ytics\nset xtics offset 0, 0.3\nset label '%s%s at ",
        chart.count, metric_words[metric].axis, has_ceiling ? " and its ceiling," : "");
    escape_write_powers(stream, LANGUAGE_GNUPLOT, digits_size(*sweeps->sizes).text);
    fputs(" elements' at screen 0.5, 6 / height center\n", stream);
    for (size_t place = 0; place < chart.count; place++)
        put_labels(stream, &chart, place);
    put_plot(stream, &chart);
    return script_end(&script, document, metric, sweeps, count, "Whiskers are 95% intervals.");
}
