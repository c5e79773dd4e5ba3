#include "report/plot/script.h"

#include "base/alloc.h"
#include "report/format/escape.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* A column, and both columns, of IEEEtran and acmart. */
enum { COLUMN_WIDTH = 240, PAGE_WIDTH = 504 };

/* Okabe and Ito's colours and some of Tol's, which stay apart for colour-blind readers. The three
 * lists have lengths with no common factor, so no two neighbours need colour to be told apart. */
static const char *const colours[] = {"#0072b2", "#e69f00", "#000000", "#009e73",
                                      "#d55e00", "#56b4e9", "#cc79a7", "#332288",
                                      "#999933", "#882255", "#888888"};
static const char *const dashes[] = {"solid", "(12,5)", "(3,4)", "(12,4,3,4)", "(6,6)"};
static const int markers[] = {7, 5, 9, 13, 11, 4, 2};

const char *script_colour(const struct curve *curve)
{
    return colours[curve->style % COUNT_OF(colours)];
}

void script_style(FILE *stream, size_t number, const struct curve *curve)
{
    fprintf(stream, "set style line %zu lc rgb '%s' lw 1.2 dt %s pt %d ps default\n", number,
            script_colour(curve), dashes[curve->style % COUNT_OF(dashes)],
            markers[curve->style % COUNT_OF(markers)]);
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

struct item *plot_add(struct document *document, const struct figure *figure)
{
    if (!metric_has_values(figure->grid, figure->metric))
        return NULL;
    return (plot_has_lines(figure->grid) ? lines_add : bars_add)(document, figure);
}

static char *default_title(const struct grid *grid)
{
    char *what = grid_describe(grid, facet_notable(&grid->curves->common) | CASE_SIZE);
    const struct grid_request *request = &grid->request;
    const char *variant = grid->shared_variant;
    char *title = alloc_format("%s%s%s%s%s", variant, *variant && *what ? ": " : "", what,
                               request->best_count ? ", best " : "",
                               request->best_count == 1 ? row_key_short_name(request->best)
                               : request->best_count    ? "parameters"
                                                        : "");
    free(what);
    return title;
}

static size_t characters_across(const struct script *script)
{
    return (size_t)(script->width / SCRIPT_CHARACTER);
}

double script_prepare(struct script *script, const struct figure *figure)
{
    *script = (struct script){figure, .width = figure->is_page_wide ? PAGE_WIDTH : COLUMN_WIDTH};
    char **next = script->headings;
    if (!figure->title || *figure->title)
        *next++ = figure->title ? alloc_format("%s", figure->title) : default_title(figure->grid);
    char *baseline = figure->metric == METRIC_SPEEDUP ? metric_baseline(figure->grid) : NULL;
    if (baseline) {
        char *basis = metric_basis(figure->grid);
        const bool one_line =
            strlen("Over , ") + strlen(baseline) + strlen(basis) <= characters_across(script);
        *next++ =
            alloc_format("Over %s,%s%s", baseline, one_line ? " " : "", one_line ? basis : "");
        if (!one_line)
            *next++ = alloc_format("%s", basis);
        free(basis);
        free(baseline);
    }
    script->heading_count = (size_t)(next - script->headings);
    return (double)(SCRIPT_LINE * script->heading_count + 3);
}

/* Gnuplot's markup raises the 20 of 2^20, but is safe only for the plainest text. */
static void put_heading(FILE *stream, const char *text, size_t limit)
{
    bool is_plain = strchr(text, '^') && strlen(text) <= limit;
    for (const char *at = text; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr(" ,.:=+-()_^", *at);
    if (!is_plain) {
        script_string(stream, text, limit);
        fputs(" noenhanced", stream);
        return;
    }
    fputc('\'', stream);
    for (const char *at = text; *at; at++) {
        const int digits = *at == '^' ? (int)strspn(at + 1, "0123456789") : 0;
        if (digits)
            fprintf(stream, "^{%.*s}", digits, at + 1);
        else
            fprintf(stream, strchr("_^", *at) ? "\\%c" : "%c", *at);
        at += digits;
    }
    fputc('\'', stream);
}

FILE *script_begin(struct script *script, double height, struct margins margins)
{
    FILE *stream = buffer_open(&script->text);
    fprintf(stream, "width = %.1f; height = %.1f  # in points\n", script->width, height);
    fprintf(stream,
            "set lmargin at screen %.1f / width; set rmargin at screen 1 - %.1f / width\n"
            "set bmargin at screen %.1f / height; set tmargin at screen 1 - %.1f / height\n",
            margins.left, margins.right, margins.bottom, margins.top);
    /* Without the last setting, gnuplot 6 blanks a disc around the point of each error bar. */
    fputs("set border 3 lw 0.6\nset tics out nomirror scale 0.5, 0.25\nunset key\n"
          "set pointintervalbox 0\n",
          stream);
    for (size_t i = 0; i < script->heading_count; i++) {
        fputs("set label ", stream);
        put_heading(stream, script->headings[i], characters_across(script) * 9 / 8);
        fprintf(stream, " at screen 0.5, 1 - %zu / height center\n", 7 + SCRIPT_LINE * i);
        free(script->headings[i]);
    }
    return stream;
}

struct item *script_end(struct script *script, struct document *document, const char *remark)
{
    const struct figure *figure = script->figure;
    char *caption = metric_caption(figure->grid, figure->metric);
    struct item *item = document_add(document, ITEM_FIGURE, "%s %s", caption, remark);
    item->script = buffer_close(&script->text);
    free(caption);
    return item;
}

const struct plot_format_info plot_formats[PLOT_FORMAT_COUNT] = {
    [PLOT_PDF] = {"pdf", "%%EOF",
                  "pdfcairo size width / 72, height / 72 font 'Helvetica,8' fontscale 0.75\n"
                  "marker = 0.42"},
    [PLOT_SVG] = {"svg", "</svg>",
                  "svg size 2 * width, 2 * height font 'Helvetica,16' lw 1.5 background 'white'\n"
                  "marker = 0.62"},
    [PLOT_PNG] = {"png", "IEND",
                  "pngcairo size 4 * width, 4 * height font 'Helvetica,8' fontscale 3 lw 4\n"
                  "marker = 1.7"},
};

void plot_write_script(FILE *stream, const struct item *item, const char *stem, unsigned formats)
{
    const int size_line = (int)strcspn(item->script, "\n");
    fprintf(stream,
            "# To draw this again, run `gnuplot %s.gp` in this folder.\n"
            "reset\nset encoding utf8\n%.*s\n",
            stem, size_line, item->script);
    const char *plot = item->script + size_line + 1;
    for (enum plot_format format = 0; format < PLOT_FORMAT_COUNT; format++) {
        if (!(formats >> format & 1))
            continue;
        fprintf(stream, "set terminal %s; set pointsize marker\nset output '%s.%s'\n%s\n",
                plot_formats[format].terminal, stem, plot_formats[format].ending, plot);
        plot = "replot";
    }
    fputs("unset output\n", stream);
}
