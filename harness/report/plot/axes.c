#include "report/plot/axes.h"

#include "base/alloc.h"

#include <math.h>
#include <string.h>

enum { MOST_VALUES_AS_TICS = 9 };

void axes_linear(FILE *stream, const char *axis, double most, double most_steps)
{
    const double least_step = most / most_steps, unit = pow(10, floor(log10(least_step)));
    const double step = unit * (least_step <= 2 * unit ? 2 : least_step <= 5 * unit ? 5 : 10);
    fprintf(stream, "set %srange [0:%g]\nset %stics %g format '%%g'\n", axis, most, axis, step);
}

void axes_log(FILE *stream, const char *axis, double least, double most)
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
            else if (i == 0 && (least <= 1e-4 || (most >= 1e5 && decades > 2.5)))
                fprintf(stream, "%s'10^{%d}' %g", comma, power, value);
            else if (least <= 1e-4)
                fprintf(stream, "%s'%g×10^{%d}' %g", comma, multiples[i], power, value);
            else
                fprintf(stream, "%s'%g' %g", comma, value, value);
        }
    }
    fputs(")\n", stream);
}

static void powers_of_two(FILE *stream, double least, double most)
{
    const int first = (int)ceil(log2(least) - 0.01), last = (int)floor(log2(most) + 0.01);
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

static bool is_size(const struct grid *grid)
{
    const struct column *column = grid->request.x.key.column;
    return column && strcmp(column->name, "n") == 0;
}

bool axes_x_is_log(const struct grid *grid)
{
    const double least = grid->xs->number, most = grid->xs[grid->x_count - 1].number;
    const double middle =
        (grid->xs[(grid->x_count - 1) / 2].number + grid->xs[grid->x_count / 2].number) / 2;
    return is_size(grid) || (least > 0 && most >= 8 * least && middle < 0.4 * (least + most));
}

/* True if every x value has room for a label of its own. */
static bool values_fit(const struct grid *grid, bool is_log)
{
    const double least = grid->xs->number, most = grid->xs[grid->x_count - 1].number;
    bool fit = grid->x_count <= MOST_VALUES_AS_TICS && !is_size(grid);
    for (const struct x_value *x = grid->xs + 1; fit && x < grid->xs + grid->x_count; x++) {
        const double share = is_log ? log(x->number / x[-1].number) / log(most / least)
                                    : (x->number - x[-1].number) / (most - least);
        fit = share > 0.013 * (double)(strlen(x->text) + strlen(x[-1].text) + 1);
    }
    return fit;
}

void axes_x(FILE *stream, const struct grid *grid, double least, double most)
{
    const bool is_log = axes_x_is_log(grid);
    if (most == least) {
        least = is_log ? least / 2 : least - 1;
        most = is_log ? most * 2 : most + 1;
    }
    const double pad = is_log ? pow(most / least, 0.025) : (most - least) * 0.025;
    fprintf(stream, "%sset xrange [%.17g:%.17g]\nset xtics offset 0, 0.3 ",
            is_log ? "set logscale x 2\n" : "", is_log ? least / pad : least - pad,
            is_log ? most * pad : most + pad);
    if (values_fit(grid, is_log)) {
        for (size_t x = 0; x < grid->x_count; x++)
            fprintf(stream, "%s'%.15g' %.17g", x ? ", " : "(", grid->xs[x].number,
                    grid->xs[x].number);
        fputs(")\n", stream);
    } else if (!is_log) {
        fputs("autofreq\n", stream);
    } else if (floor(log2(most) + 0.01) <= ceil(log2(least) - 0.01)) { /* no two powers of two */
        fprintf(stream, "('%.0f' %.0f., '%.0f' %.0f.)\n", least, least, most, most);
    } else {
        fputc('(', stream);
        powers_of_two(stream, least, most);
    }
}
