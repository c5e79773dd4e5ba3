#include "report/plot/legend.h"

#include "report/format/escape.h"

#include <math.h>

enum { SAMPLE_WIDTH = 25 };

static const char *name_at(const struct legend *legend, size_t place)
{
    return place < legend->count ? legend->curves[place]->label : "inexact";
}

/* Spreads out that many columns, and returns false if they are too wide. */
static bool fit_columns(struct legend *legend, size_t entries, size_t columns)
{
    double right = 0;
    for (size_t column = 0; column < columns; column++) {
        legend->lefts[column] = right;
        for (size_t place = column; place < entries; place += columns)
            right =
                fmax(right, legend->lefts[column] + SAMPLE_WIDTH +
                                SCRIPT_CHARACTER * (double)escape_width(name_at(legend, place)));
    }
    const double spare = fmax(0, legend->width - right) / (double)(columns + 1);
    for (size_t column = 0; column < columns; column++)
        legend->lefts[column] += 2 + spare * (double)(column + 1);
    legend->columns = columns;
    return right <= legend->width;
}

double legend_arrange(struct legend *legend)
{
    const size_t entries = legend->count + legend->has_inexact;
    size_t lines = 1;
    while (!fit_columns(legend, entries, (entries + lines - 1) / lines) && lines < entries)
        lines++;
    return (double)(SCRIPT_LINE * lines);
}

void legend_write(FILE *stream, const struct legend *legend)
{
    for (size_t place = 0; place < legend->count + legend->has_inexact; place++) {
        const size_t line = place / legend->columns;
        fprintf(stream, "\nx = %.1f / width; y = 1 - %.0f / height\nset label ",
                legend->lefts[place % legend->columns],
                legend->top + (double)(5 + SCRIPT_LINE * line));
        script_string(stream, name_at(legend, place),
                      (size_t)((legend->width - SAMPLE_WIDTH) / SCRIPT_CHARACTER));
        fputs(" at screen x + 19 / width, y noenhanced\n", stream);
        if (place == legend->count) {
            fputs("set object circle at screen x + 8.5 / width, y size screen 3.3 / width noclip\n",
                  stream);
            break;
        }
        script_style(stream, place + 1, legend->curves[place]);
        fprintf(stream, "set arrow from screen x, y to screen x + 17 / width, y nohead ls %zu\n",
                place + 1);
        if (!legend->curves[place]->ignores_x)
            fprintf(stream, "set label '' at screen x + 8.5 / width, y point ls %zu\n", place + 1);
    }
}
