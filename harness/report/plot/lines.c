/* A metric against size, with a band for its interval. */
#include "report/plot/script.h"

#include "report/format/digits.h"
#include "report/plot/legend.h"

#include <math.h>
#include <string.h>

enum { AREA_HEIGHT = 112, LEFT = 38 };

struct line_chart {
    const struct grid *sweep;
    enum metric metric;
    size_t lines[PLOT_MOST_LINES], line_count; /* the variants that have a point */
    double ceilings[PLOT_MOST_LINES];          /* by line; NaN but for the first of a device */
    double least_size, most_size, least, most, most_measured;
    bool has_inexact, has_non_baseline, has_several_devices;
};

static struct estimate point_at(const struct line_chart *chart, size_t size, size_t variant)
{
    /* A logarithmic axis has no place for an empty array. */
    const bool shown = chart->sweep->sizes[size] > 0;
    return metric_of(chart->metric, shown ? grid_row(chart->sweep, size, variant) : NULL);
}

/* Widens the ranges, and returns the variant's last row with a point, or NULL. */
static const struct row *survey(struct line_chart *chart, size_t variant)
{
    const struct row *last = NULL;
    for (size_t size = 0; size < chart->sweep->size_count; size++) {
        const struct estimate point = point_at(chart, size, variant);
        if (isnan(point.value))
            continue;
        last = grid_row(chart->sweep, size, variant);
        chart->least_size = fmin(chart->least_size, last->n);
        chart->most_size = fmax(chart->most_size, last->n);
        /* One wild interval must not flatten the lines. */
        chart->least = fmin(chart->least, fmin(point.value, fmax(point.low, point.value / 1.5)));
        chart->most = fmax(chart->most, fmax(point.value, fmin(point.high, point.value * 1.5)));
        chart->most_measured = fmax(chart->most_measured, point.value);
        chart->has_inexact |= last->status == STATUS_INEXACT;
        chart->has_non_baseline |= last->baseline_row != last->row;
    }
    return last;
}

static void choose_lines(struct line_chart *chart, size_t first, size_t end)
{
    const struct row *lasts[PLOT_MOST_LINES];
    size_t count = 0;
    for (size_t variant = first; variant < end; variant++) {
        const struct row *last = survey(chart, variant);
        if (!last)
            continue;
        bool new_device = true;
        for (size_t line = 0; line < count; line++)
            new_device &=
                lasts[line]->run != last->run || strcmp(lasts[line]->device, last->device) != 0;
        const double ceiling =
            new_device && chart->metric == METRIC_THROUGHPUT ? script_ceiling(last) : NAN;
        chart->has_several_devices |= new_device && count;
        chart->most = fmax(chart->most, ceiling);
        chart->ceilings[count] = ceiling;
        lasts[count] = last;
        chart->lines[count++] = variant;
    }
    chart->line_count = count;
}

static void put_data(FILE *stream, const struct line_chart *chart, size_t line)
{
    fprintf(stream, "\n# elements, value, its 95%% interval, 1 if inexact\n$line%zu << END\n",
            line + 1);
    for (size_t size = 0; size < chart->sweep->size_count; size++) {
        const struct row *row = grid_row(chart->sweep, size, chart->lines[line]);
        const struct estimate point = point_at(chart, size, chart->lines[line]);
        if (!isnan(point.value))
            fprintf(stream, "%.0f %g %g %g %d\n", row->n, point.value, fmin(point.low, point.value),
                    fmax(point.high, point.value), row->status == STATUS_INEXACT);
        else if (row)
            fputc('\n', stream); /* breaks the line */
    }
    fputs("END\n", stream);
}

static void put_axes(FILE *stream, const struct line_chart *chart)
{
    const double spread = chart->most / chart->least;
    /* One device's throughput is best seen from zero, unless it is lost under the ceiling. */
    const bool is_log =
        spread > 4 && (chart->metric != METRIC_THROUGHPUT || chart->has_several_devices ||
                       chart->most > 4 * chart->most_measured);
    if (is_log)
        script_log_axis(stream, "y", chart->least / pow(spread, 0.05),
                        chart->most *
                            pow(spread, chart->metric == METRIC_THROUGHPUT ? 0.11 : 0.05));
    else
        script_linear_axis(stream, "y", chart->most * 1.12, 7);
    const double pad = chart->most_size > chart->least_size ? 1 : 2;
    script_size_axis(stream, chart->least_size / pad, chart->most_size * pad);
    fprintf(stream,
            "set grid ytics lt 1 lc rgb '#e6e6e6' lw 0.5\n"
            "set label 'Size (elements)' at graph 0.5, screen 6 / height center\n"
            "set label '%s' at screen 6 / width, graph 0.5 center rotate by 90\n",
            metric_words[chart->metric].axis);
}

static void put_ceilings(FILE *stream, const struct line_chart *chart)
{
    for (size_t line = 0; line < chart->line_count; line++) {
        const double ceiling = chart->ceilings[line];
        if (isnan(ceiling))
            continue;
        const char *colour = chart->has_several_devices
                                 ? script_colour(chart->sweep->variants[chart->lines[line]])
                                 : "#666666";
        /* Labels of like devices stand beside each other. */
        size_t near = 0;
        for (size_t other = 0; other < line; other++)
            near += fabs(log(ceiling / chart->ceilings[other])) <
                    0.08 * log(chart->most / chart->least);
        fprintf(stream,
                "set arrow from graph 0, first %g to graph 1, first %g nohead lc rgb '%s' lw 0.5\n"
                "set label '{/*0.88 ceiling, %s GB/s}' at graph %g, first %g offset 0, 0.45 "
                "tc rgb '%s' front\n",
                ceiling, ceiling, colour, digits_of(ceiling).text, 0.02 + 0.34 * (double)(near % 3),
                ceiling, colour);
    }
}

static void put_plot(FILE *stream, const struct line_chart *chart)
{
    fprintf(stream,
            "\nplot for [i = 1:%zu] '$line'.i using 1:3:4 with filledcurves ls i "
            "fs transparent solid 0.22 noborder, \\\n"
            "     for [i = %zu:1:-1] '$line'.i using 1:2 with linespoints ls i",
            chart->line_count, chart->line_count);
    if (chart->has_inexact)
        fprintf(stream,
                ", \\\n     for [i = 1:%zu] '$line'.i using 1:($5 > 0 ? $2 : NaN) with points "
                "lc 'black' pt 6 ps 2 * marker",
                chart->line_count);
    fputc('\n', stream);
}

struct item *plot_lines(struct document *document, const struct grid *sweep, enum metric metric,
                        size_t first, size_t end)
{
    struct line_chart chart = {.sweep = sweep,
                               .metric = metric,
                               .least_size = NAN,
                               .most_size = NAN,
                               .least = NAN,
                               .most = NAN};
    choose_lines(&chart, first, end);
    if (!chart.line_count || (metric == METRIC_SPEEDUP && !chart.has_non_baseline))
        return NULL;
    if (metric == METRIC_SPEEDUP) {
        chart.least = fmin(chart.least, 1);
        chart.most = fmax(chart.most, 1);
    }
    struct legend legend = {.count = chart.line_count, .has_inexact = chart.has_inexact};
    for (size_t line = 0; line < chart.line_count; line++)
        legend.variants[line] = sweep->variants[chart.lines[line]];
    const double top = 19 + legend_arrange(&legend), bottom = 27;
    struct buffer script;
    FILE *stream =
        script_begin(&script, (struct frame){AREA_HEIGHT + top + bottom, LEFT, 8, top, bottom},
                     metric, sweep, 1);
    put_axes(stream, &chart);
    put_ceilings(stream, &chart);
    if (metric == METRIC_SPEEDUP)
        fputs(
            "set arrow from graph 0, first 1 to graph 1, first 1 nohead lc rgb '#666666' lw 0.5\n",
            stream);
    legend_write(stream, &legend);
    for (size_t line = 0; line < chart.line_count; line++)
        put_data(stream, &chart, line);
    put_plot(stream, &chart);
    return script_end(&script, document, metric, sweep, 1, "Bands are 95% intervals.");
}
