/* The words around a figure or a table. */
#include "report/metric.h"

#include "base/buffer.h"
#include "report/labels.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { MOST_BASELINES_NAMED = 4 };

static bool has_speedup(const struct row *row)
{
    return row && row_is_timed(row) && row->speedup > 0 && row->baseline_row != row->row;
}

char *metric_baseline(const struct grid *grid)
{
    struct dictionary names = {0};
    bool several_runs = false;
    for (size_t i = 0; i < grid->x_count * grid->curve_count; i++) {
        const struct row *row = grid->cells[i];
        if (has_speedup(row))
            dictionary_add(&names, *row->baseline ? row->baseline : "the baseline");
        several_runs |= row && row->run != grid->xs->example->run;
    }
    if (!names.count)
        return NULL;
    struct buffer text;
    FILE *stream = buffer_open(&text);
    for (size_t i = 0; i < names.count && i < MOST_BASELINES_NAMED; i++) {
        char *name = labels_name_variant(grid, names.words[i]);
        fprintf(stream, "%s%s", i ? " or " : "", name);
        free(name);
    }
    fputs(names.count > MOST_BASELINES_NAMED ? " or others" : "", stream);
    fputs(several_runs ? " of the same run" : "", stream);
    dictionary_free(&names);
    return buffer_close(&text);
}

/* True if some case has several rows that are each their own baseline. */
static bool baseline_is_swept(const struct grid *grid)
{
    struct dictionary cases = {0}, rows = {0};
    for (size_t i = 0; i < grid->x_count * grid->curve_count; i++) {
        const struct row *row = grid->cells[i];
        if (!row || !row_is_timed(row) || isnan(row->baseline_row))
            continue;
        char *words = case_describe(row, CASE_ALL);
        dictionary_take(&cases, alloc_format("%s\n%s\n%s", row->run, row->experiment, words));
        dictionary_take(&rows, alloc_format("%s\n%.0f", row->run, row->baseline_row));
        free(words);
    }
    const bool swept = rows.count > cases.count;
    dictionary_free(&cases);
    dictionary_free(&rows);
    return swept;
}

char *metric_basis(const struct grid *grid)
{
    const char *timing = NULL;
    bool by_calls = false, mixed = false;
    for (size_t i = 0; i < grid->x_count * grid->curve_count; i++) {
        const struct row *row = grid->cells[i];
        if (!has_speedup(row))
            continue;
        if (*row->speedup_basis && strcmp(row->speedup_basis, row->timing) != 0) {
            by_calls = true;
        } else {
            mixed |= timing && strcmp(timing, row->timing) != 0;
            timing = row->timing;
        }
    }
    return alloc_format("%sby %s time%s", baseline_is_swept(grid) ? "at equal parameters, " : "",
                        mixed     ? "each case's own"
                        : !timing ? "whole-call"
                                  : timing,
                        by_calls && timing ? ", or whole calls across clocks" : "");
}

char *metric_x_title(const struct grid *grid)
{
    const struct row_key *key = &grid->request.x.key;
    if (key->column && strcmp(key->column->name, "n") == 0)
        return alloc_format("Elements");
    char *title = alloc_format("%s", row_key_short_name(key));
    *title = (char)toupper((unsigned char)*title);
    for (char *at = title; (at = strchr(at, '_'));)
        *at = ' ';
    return title;
}

char *metric_caption(const struct grid *grid, enum metric metric)
{
    struct buffer text;
    FILE *stream = buffer_open(&text);
    char *baseline = metric == METRIC_SPEEDUP ? metric_baseline(grid) : NULL;
    char *basis = baseline ? metric_basis(grid) : NULL;
    if (baseline)
        fprintf(stream, "Speed-up over %s, %s", baseline, basis);
    else if (metric == METRIC_SCALING)
        fprintf(stream, "Speed-up over %s = %s", row_key_short_name(&grid->request.x.key),
                grid->xs->text);
    else
        fputs(metrics[metric].axis, stream);
    for (size_t i = 0; i < grid->request.best_count; i++)
        fprintf(stream, "%s%s", i ? " and " : " at the best ",
                row_key_short_name(&grid->request.best[i]));
    char *what = grid_describe(grid, FACETS_SPOKEN | CASE_SIZE);
    fprintf(stream, "%s%s%s%s.", *grid->shared_variant ? " of " : "", grid->shared_variant,
            *what ? ": " : "", what);
    if (grid->mixes_clocks && (metric == METRIC_TIME || metric == METRIC_THROUGHPUT))
        fputs(" A device's clock leaves out the launch, and the host's does not.", stream);
    free(what);
    free(basis);
    free(baseline);
    return buffer_close(&text);
}
