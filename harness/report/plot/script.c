#include "report/plot/script.h"

#include "base/alloc.h"
#include "report/format/digits.h"
#include "report/format/escape.h"

#include <math.h>
#include <string.h>

/* Okabe and Ito's colours and some of Tol's, which stay apart for colour-blind readers. The three
 * lists have lengths with no common factor, so no two neighbours need colour to be told apart. */
static const char *const colours[] = {"#0072b2", "#e69f00", "#000000", "#009e73",
                                      "#d55e00", "#56b4e9", "#cc79a7", "#332288",
                                      "#999933", "#882255", "#888888"};
static const char *const dashes[] = {"solid", "(12,5)", "(3,4)", "(12,4,3,4)", "(6,6)"};
static const int markers[] = {7, 5, 9, 13, 11, 4, 2};

const char *script_colour(const struct curve *variant)
{
    return colours[variant->style % COUNT_OF(colours)];
}

void script_style(FILE *stream, size_t number, const struct curve *variant)
{
    fprintf(stream, "set style line %zu lc rgb '%s' lw 1.2 dt %s pt %d ps default\n", number,
            script_colour(variant), dashes[variant->style % COUNT_OF(dashes)],
            markers[variant->style % COUNT_OF(markers)]);
}

void script_string(FILE *stream, const char *text, size_t limit)
{
    char *shortened = escape_shorten(text, limit);
    fputc('"', stream);
    escape_write(stream, LANGUAGE_GNUPLOT, shortened);
    fputc('"', stream);
    free(shortened);
}

double script_ceiling(const struct row *row)
{
    const double ceiling =
        row ? 100 * metric_of(METRIC_THROUGHPUT, row).value / row->percent_of_ceiling : NAN;
    return ceiling > 1e-6 && ceiling < 1e9 ? ceiling : NAN;
}

char *plot_title(const struct grid *sweeps, size_t count)
{
    const unsigned facets = facet_notable(sweeps->example) | sweeps->section->varying;
    return facet_describe(sweeps->example, facets & ~metric_varying(sweeps, count));
}

FILE *script_begin(struct buffer *script, struct frame frame, enum metric metric,
                   const struct grid *sweeps, size_t count)
{
    FILE *stream = buffer_open(script);
    fprintf(stream, "width = %d.0; height = %.1f  # in points\n", SCRIPT_WIDTH, frame.height);
    fprintf(stream,
            "set lmargin at screen %.1f / width; set rmargin at screen 1 - %.1f / width\n"
            "set bmargin at screen %.1f / height; set tmargin at screen 1 - %.1f / height\n",
            frame.left, frame.right, frame.bottom, frame.top);
    fputs("set border 3 lw 0.6\nset tics out nomirror scale 0.5, 0.25\nunset key\nset label ",
          stream);
    const size_t limit = (size_t)(SCRIPT_WIDTH / SCRIPT_CHARACTER);
    const char *baseline = metric == METRIC_SPEEDUP ? sweeps->section->baseline : NULL;
    char *title = plot_title(sweeps, count),
         *longer = alloc_format("%s, against %s", title, baseline ? baseline : "");
    script_string(stream, baseline && strlen(longer) <= limit ? longer : title, limit);
    free(longer);
    free(title);
    fputs(" at screen 0.5, 1 - 7 / height center noenhanced\n", stream);
    return stream;
}

struct item *script_end(struct buffer *script, struct document *document, enum metric metric,
                        const struct grid *sweeps, size_t count, const char *remark)
{
    char *caption = metric_caption(metric, sweeps, count);
    struct item *item = document_add(document, ITEM_FIGURE, "%s %s", caption, remark);
    item->script = buffer_close(script);
    free(caption);
    return item;
}

void plot_write_script(FILE *stream, const struct item *item)
{
    const char *name = basename(item->name);
    const int size_line = (int)strcspn(item->script, "\n");
    fprintf(stream,
            "# To draw this again, run `gnuplot %s.gp` in this folder.\n"
            "reset\nset encoding utf8\n%.*s\n"
            "set terminal pdfcairo size width / 72, height / 72 font 'Helvetica,8' fontscale 0.75\n"
            "marker = 0.42; set pointsize marker\nset output '%s.pdf'\n%s\n"
            "set terminal svg size 2 * width, 2 * height font 'Helvetica,16' lw 1.5 background "
            "'white'\n"
            "marker = 0.62; set pointsize marker\nset output '%s.svg'\nreplot\nunset output\n",
            name, size_line, item->script, name, item->script + size_line + 1, name);
}

void script_linear_axis(FILE *stream, const char *axis, double most, double most_steps)
{
    const double least_step = most / most_steps, unit = pow(10, floor(log10(least_step)));
    const double step = unit * (least_step <= 2 * unit ? 2 : least_step <= 5 * unit ? 5 : 10);
    fprintf(stream, "set %srange [0:%g]\nset %stics %g format '%%g'\n", axis, most, axis, step);
}

void script_log_axis(FILE *stream, const char *axis, double least, double most)
{
    static const double multiples[] = {1, 2, 5, 3, 4, 6, 7, 8, 9};
    const double decades = log10(most / least);
    const size_t labelled = decades > 2.5 ? 1 : decades > 0.9 ? 3 : 6;
    const int stride = 1 + (int)(decades / 8);
    fprintf(stream, "set logscale %s\nset %srange [%g:%g]\nset %stics (", axis, axis, least, most,
            axis);
    const char *comma = "";
    for (int power = (int)floor(log10(least)); power <= (int)floor(log10(most)); power++) {
        for (size_t i = 0; i < (decades > 5 ? 1 : COUNT_OF(multiples)); i++, comma = ", ") {
            const double value = multiples[i] * pow(10, power);
            if (i >= labelled || power % stride)
                fprintf(stream, "%s'' %g 1", comma, value);
            else if (i == 0 && (most >= 1e5 || least <= 1e-4) && decades > 2.5)
                fprintf(stream, "%s'10^{%d}' %g", comma, power, value);
            else
                fprintf(stream, "%s'%g' %g", comma, value, value);
        }
    }
    fputs(")\n", stream);
}

void script_size_axis(FILE *stream, double least, double most)
{
    const int first = (int)ceil(log2(least) - 0.01), last = (int)floor(log2(most) + 0.01);
    const double pad = pow(most / least, 0.025);
    fprintf(stream, "set logscale x 2\nset xrange [%.17g:%.17g]\nset xtics offset 0, 0.3 (",
            least / pad, most * pad);
    if (last <= first) { /* Too narrow a range to be told by powers of two. */
        fprintf(stream, "'%.0f' %.0f., '%.0f' %.0f.)\n", least, least, most, most);
        return;
    }
    const int stride = last - first <= 9 ? 1 : last - first <= 18 ? 2 : last - first <= 36 ? 4 : 8;
    for (int power = first; power <= last; power++) {
        fputs(power > first ? ", " : "", stream);
        if ((power - first) % stride)
            fprintf(stream, "'' 2.**%d 1", power);
        else
            fprintf(stream, "'2^{%d}' 2.**%d", power, power);
    }
    fputs(")\n", stream);
}
