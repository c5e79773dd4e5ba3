/* A metric as horizontal bars with their labels beside them, in a group for each x. */
#include "report/plot/script.h"

#include "report/format/digits.h"
#include "report/plot/axes.h"

#include <math.h>
#include <sys/param.h>

enum { PITCH = 11, LONGEST_NAME = 32, VALUE_ROOM = 30 };

/* A bar or, where `curve` is NULL, the heading of a group. */
struct bar {
    const char *label;
    const struct curve *curve;
    const struct row *row;
    struct estimate estimate;
};

struct bar_chart {
    enum metric metric;
    struct bar *bars;
    size_t count, longest_name;
    double most, most_measured;
    bool has_inexact;
};

/* A ceiling far above every bar would leave nothing to see. */
static double ceiling_of(const struct bar_chart *chart, const struct row *row)
{
    const double ceiling = chart->metric == METRIC_THROUGHPUT ? script_ceiling(row) : NAN;
    return ceiling <= 5 * chart->most_measured ? ceiling : NAN;
}

static void add_bar(struct bar_chart *chart, struct bar bar)
{
    chart->bars = alloc_grow(chart->bars, chart->count, sizeof *chart->bars);
    chart->bars[chart->count++] = bar;
    if (bar.curve)
        chart->longest_name = MAX(chart->longest_name, escape_width(bar.label));
    const struct estimate estimate = bar.estimate;
    chart->most_measured =
        fmax(chart->most_measured, fmax(estimate.value, fmin(estimate.high, 2 * estimate.value)));
    chart->has_inexact |= bar.row && bar.row->status == STATUS_INEXACT;
}

/* With one curve, each bar is labelled by its x, and there are no groups. */
static void add_bars(struct bar_chart *chart, const struct figure *figure)
{
    const struct grid *grid = figure->grid;
    const bool by_x = grid->curve_count == 1 && grid->x_count > 1;
    for (size_t x = 0; x < grid->x_count; x++) {
        if (!by_x && (grid->x_count > 1 || grid->request.x.key.kind != ROW_KEY_CASE))
            add_bar(chart, (struct bar){grid->xs[x].text, .estimate = {NAN, NAN, NAN}});
        for (size_t i = figure->first_curve; i < figure->end_curve; i++)
            if (grid_row(grid, x, i))
                add_bar(chart, (struct bar){by_x ? grid->xs[x].text : grid->curves[i].label,
                                            &grid->curves[i], grid_row(grid, x, i),
                                            metric_at(grid, chart->metric, x, i)});
    }
}

static void put_labels(FILE *stream, const struct bar_chart *chart, size_t place)
{
    const struct bar *bar = &chart->bars[place];
    fputs("set label ", stream);
    script_string(stream, bar->label, LONGEST_NAME);
    if (!bar->curve) {
        fprintf(stream, " at graph 0.02, first %zu.1 noenhanced tc rgb '#444444' front\n", place);
        return;
    }
    fprintf(stream, " at graph 0, first %zu right offset -0.5, 0 noenhanced\n", place);
    const double ceiling = ceiling_of(chart, bar->row);
    double end = fmin(fmax(fmax(bar->estimate.value, bar->estimate.high), 0), chart->most);
    if (ceiling > end && ceiling < end + 0.05 * chart->most)
        end = ceiling;
    const enum status status = bar->row->status;
    fprintf(stream, "set label '{/*0.88 %s%s}' at %g, %zu offset 0.4, 0 front\n",
            status_has_time(status) ? digits_of(bar->estimate.value).text : status_names[status],
            status == STATUS_INEXACT ? " inexact" : "", end, place);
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
        const struct estimate estimate = chart->bars[place].estimate;
        if (!isnan(estimate.value))
            fprintf(stream, "%zu %g %g %g 0x%s\n", place, estimate.value,
                    fmin(estimate.low, estimate.value), fmax(estimate.high, estimate.value),
                    script_colour(chart->bars[place].curve) + 1);
    }
    fputs("END\n\nset errorbars 0.4\n"
          "plot $bars using 2:1:(0):2:($1 - 0.36):($1 + 0.36):5 with boxxyerror lc rgb variable "
          "lw 0.6 fs solid 0.6 border, \\\n"
          "     $bars using 2:1:3:4 with xerrorbars lc 'black' lw 0.6 pt -1\n",
          stream);
}

static struct item *draw(struct document *document, const struct figure *figure,
                         struct bar_chart *chart)
{
    for (size_t place = 0; place < chart->count; place++)
        chart->most = fmax(chart->most, ceiling_of(chart, chart->bars[place].row));
    const bool has_ceiling = chart->most > 0;
    chart->most = fmax(chart->most, chart->most_measured);
    struct script script;
    const struct margins margins = {
        8 + SCRIPT_CHARACTER * (double)MIN(chart->longest_name, LONGEST_NAME),
        VALUE_ROOM * (1 + chart->has_inexact) + (chart->metric == METRIC_ERROR ? 10 : -6),
        script_prepare(&script, figure) + 2, 27};
    FILE *stream = script_begin(
        &script, PITCH * ((double)chart->count + 0.4) + margins.top + margins.bottom, margins);
    axes_linear(stream, "x", chart->most * 1.01,
                fmax(2.5, (script.width - margins.left - margins.right) / 30));
    fprintf(stream,
            "set yrange [%zu - 0.3:-0.7]\nunset ytics\nset xtics offset 0, 0.3\n"
            "set label '%s%s' at screen 0.5, 6 / height center\n",
            chart->count, metrics[chart->metric].axis, has_ceiling ? ", and its ceiling" : "");
    for (size_t place = 0; place < chart->count; place++)
        put_labels(stream, chart, place);
    put_plot(stream, chart);
    return script_end(&script, document, "Whiskers are 95% intervals.");
}

struct item *bars_add(struct document *document, const struct figure *figure)
{
    struct bar_chart chart = {.metric = figure->metric};
    add_bars(&chart, figure);
    struct item *item = chart.most_measured > 0 ? draw(document, figure, &chart) : NULL;
    free(chart.bars);
    return item;
}
