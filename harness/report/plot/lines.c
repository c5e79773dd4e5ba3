/* A metric against a numeric x, with a band for its interval. */
#include "report/plot/script.h"

#include "report/format/digits.h"
#include "report/plot/axes.h"
#include "report/plot/legend.h"

#include <math.h>
#include <string.h>

enum { AREA_HEIGHT = 112, WIDE_AREA_HEIGHT = 150, LEFT = 38, LEFT_OF_ERRORS = 46 };

struct line_chart {
    const struct grid *grid;
    enum metric metric;
    size_t lines[PLOT_MOST_LINES], line_count; /* the curves that have a point */
    double ceilings[PLOT_MOST_LINES];          /* by line; NaN but for the first of a device */
    double least_x, most_x, least, most, most_measured;
    bool x_is_log, has_inexact, has_several_devices;
};

/* A logarithmic axis has no place for an empty array, or for an error of 0. */
static struct estimate point_at(const struct line_chart *chart, size_t x, size_t curve)
{
    const struct estimate point = metric_at(chart->grid, chart->metric, x, curve);
    const bool shown = point.value > 0 && (!chart->x_is_log || chart->grid->xs[x].number > 0);
    return shown ? point : (struct estimate){NAN, NAN, NAN};
}

/* Widens the ranges, and returns the curve's last row with a point, or NULL. */
static const struct row *widen_ranges(struct line_chart *chart, size_t curve)
{
    const struct row *last = NULL;
    for (size_t x = 0; x < chart->grid->x_count; x++) {
        const struct estimate point = point_at(chart, x, curve);
        if (isnan(point.value))
            continue;
        last = grid_row(chart->grid, x, curve);
        chart->least_x = fmin(chart->least_x, chart->grid->xs[x].number);
        chart->most_x = fmax(chart->most_x, chart->grid->xs[x].number);
        /* One very wide interval must not flatten the lines. */
        chart->least = fmin(chart->least, fmin(point.value, fmax(point.low, point.value / 1.5)));
        chart->most = fmax(chart->most, fmax(point.value, fmin(point.high, point.value * 1.5)));
        chart->most_measured = fmax(chart->most_measured, point.value);
        chart->has_inexact |= last->status == STATUS_INEXACT;
    }
    return last;
}

static void choose_lines(struct line_chart *chart, size_t first, size_t end)
{
    const struct row *lasts[PLOT_MOST_LINES];
    size_t count = 0;
    for (size_t curve = first; curve < end; curve++) {
        const struct row *last = widen_ranges(chart, curve);
        if (!last)
            continue;
        bool new_device = true, new_ceiling = chart->metric == METRIC_THROUGHPUT;
        for (size_t line = 0; line < count; line++) {
            const bool same =
                lasts[line]->run == last->run && strcmp(lasts[line]->device, last->device) == 0;
            new_device &= !same;
            /* A device has one ceiling for reading and one for copying. */
            new_ceiling &=
                !same || fabs(log(script_ceiling(lasts[line]) / script_ceiling(last))) > 0.01;
        }
        chart->has_several_devices |= new_device && count;
        chart->ceilings[count] = new_ceiling ? script_ceiling(last) : NAN;
        chart->most = fmax(chart->most, chart->ceilings[count]);
        lasts[count] = last;
        chart->lines[count++] = curve;
    }
    chart->line_count = count;
}

static void put_data(FILE *stream, const struct line_chart *chart, size_t line)
{
    fprintf(stream, "\n# x, value, its 95%% interval, 1 if inexact\n$line%zu << END\n", line + 1);
    for (size_t x = 0; x < chart->grid->x_count; x++) {
        const struct row *row = grid_row(chart->grid, x, chart->lines[line]);
        const struct estimate point = point_at(chart, x, chart->lines[line]);
        if (!isnan(point.value))
            fprintf(stream, "%.15g %g %g %g %d\n", chart->grid->xs[x].number, point.value,
                    fmin(point.low, point.value), fmax(point.high, point.value),
                    row->status == STATUS_INEXACT);
        else if (row)
            fputc('\n', stream); /* breaks the line */
    }
    fputs("END\n", stream);
}

/* One device's throughput is best seen from zero, unless it is far below the ceiling. */
static bool y_is_log(const struct line_chart *chart)
{
    if (chart->metric == METRIC_ERROR || chart->metric == METRIC_CEILING)
        return chart->metric == METRIC_ERROR;
    if (chart->metric == METRIC_SCALING)
        return chart->x_is_log && chart->most > 4 * chart->least;
    return chart->most > 4 * chart->least &&
           (chart->metric != METRIC_THROUGHPUT || chart->has_several_devices ||
            chart->most > 4 * chart->most_measured);
}

static void put_axes(FILE *stream, const struct line_chart *chart)
{
    const double spread = chart->most / chart->least;
    if (y_is_log(chart))
        axes_log(stream, "y", chart->least / pow(spread, 0.05),
                 chart->most * pow(spread, chart->metric == METRIC_THROUGHPUT ? 0.11 : 0.05));
    else
        axes_linear(stream, "y", chart->most * 1.12, 7);
    axes_x(stream, chart->grid, chart->least_x, chart->most_x);
    char *title = metric_x_title(chart->grid);
    fputs("set grid ytics lt 1 lc rgb '#e6e6e6' lw 0.5\nset label ", stream);
    script_string(stream, title, 48);
    fprintf(stream,
            " at graph 0.5, screen 6 / height center noenhanced\n"
            "set label '%s' at screen 6 / width, graph 0.5 center rotate by 90\n",
            metrics[chart->metric].axis);
    free(title);
}

static void put_level(FILE *stream, double level, const char *colour)
{
    fprintf(stream,
            "set arrow from graph 0, first %g to graph 1, first %g nohead lc rgb '%s' lw 0.5\n",
            level, level, colour);
}

static void put_ceilings(FILE *stream, const struct line_chart *chart)
{
    for (size_t line = 0; line < chart->line_count; line++) {
        const double ceiling = chart->ceilings[line];
        if (isnan(ceiling))
            continue;
        const char *colour = chart->has_several_devices
                                 ? script_colour(&chart->grid->curves[chart->lines[line]])
                                 : "#666666";
        /* The labels of ceilings that are close together go side by side. */
        size_t near = 0;
        for (size_t other = 0; other < line; other++)
            near += fabs(log(ceiling / chart->ceilings[other])) <
                    0.08 * log(chart->most / chart->least);
        put_level(stream, ceiling, colour);
        fprintf(stream,
                "set label '{/*0.88 ceiling, %s GB/s}' at graph %g, first %g offset 0, 0.45 "
                "tc rgb '%s' front\n",
                digits_of(ceiling).text, 0.02 + 0.34 * (double)(near % 3), ceiling, colour);
    }
}

/* What perfect scaling would give at the last x, or NaN unless x counts threads. */
static double ideal_scaling(const struct line_chart *chart)
{
    const bool counts_threads =
        strcasecmp(row_key_short_name(&chart->grid->request.x.key), "threads") == 0;
    return chart->metric == METRIC_SCALING && counts_threads && chart->least_x > 0
               ? chart->most_x / chart->least_x
               : NAN;
}

static void put_plot(FILE *stream, const struct line_chart *chart)
{
    if (!isnan(ideal_scaling(chart)))
        fprintf(stream, "set label 'ideal' at %g, %g right offset -1.2, 0 tc rgb '#666666'\n",
                chart->most_x, ideal_scaling(chart));
    fprintf(stream,
            "\nplot for [i = 1:%zu] '$line'.i using 1:3:4 with filledcurves ls i "
            "fs transparent solid 0.22 noborder",
            chart->line_count);
    if (!isnan(ideal_scaling(chart)))
        fprintf(stream, ", \\\n     x / %g with lines lc rgb '#666666' lw 0.5", chart->least_x);
    /* A curve that does not depend on x is a level line, with no points. */
    for (size_t line = chart->line_count; line; line--)
        fprintf(stream, ", \\\n     $line%zu using 1:2 with %s ls %zu", line,
                chart->grid->curves[chart->lines[line - 1]].ignores_x ? "lines" : "linespoints",
                line);
    if (chart->has_inexact)
        fprintf(stream,
                ", \\\n     for [i = 1:%zu] '$line'.i using 1:($5 > 0 ? $2 : NaN) with points "
                "lc 'black' pt 6 ps 2 * marker",
                chart->line_count);
    fputc('\n', stream);
}

struct item *lines_add(struct document *document, const struct figure *figure)
{
    const enum metric metric = figure->metric;
    struct line_chart chart = {figure->grid,
                               metric,
                               .least_x = NAN,
                               .most_x = NAN,
                               .least = NAN,
                               .most = NAN,
                               .x_is_log = axes_x_is_log(figure->grid)};
    choose_lines(&chart, figure->first_curve, figure->end_curve);
    if (!chart.line_count)
        return NULL;
    const double level = metric == METRIC_SPEEDUP ? 1 : metric == METRIC_CEILING ? 100 : NAN;
    chart.least = fmin(chart.least, level);
    chart.most = fmax(chart.most, fmax(level, ideal_scaling(&chart)));
    if (metric == METRIC_ERROR)
        chart.most = fmax(chart.most, 10 * chart.least);
    struct script script;
    struct legend legend = {.count = chart.line_count, .has_inexact = chart.has_inexact};
    legend.top = script_prepare(&script, figure) + 2;
    legend.width = script.width;
    for (size_t line = 0; line < chart.line_count; line++)
        legend.curves[line] = &chart.grid->curves[chart.lines[line]];
    const struct margins margins = {metric == METRIC_ERROR ? LEFT_OF_ERRORS : LEFT, 10,
                                    legend.top + legend_arrange(&legend) + 4, 27};
    /* However long the legend, the plot keeps three fifths of the height. */
    const double area = fmax(figure->is_page_wide ? WIDE_AREA_HEIGHT : AREA_HEIGHT,
                             1.5 * (margins.top + margins.bottom));
    FILE *stream = script_begin(&script, area + margins.top + margins.bottom, margins);
    put_axes(stream, &chart);
    put_ceilings(stream, &chart);
    if (!isnan(level))
        put_level(stream, level, "#666666");
    legend_write(stream, &legend);
    for (size_t line = 0; line < chart.line_count; line++)
        put_data(stream, &chart, line);
    put_plot(stream, &chart);
    return script_end(&script, document,
                      metric == METRIC_ERROR ? "An error of 0 has no point."
                                             : "Bands are 95% intervals.");
}
