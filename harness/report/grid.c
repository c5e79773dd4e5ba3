#include "report/grid.h"

#include "base/alloc.h"
#include "report/format/digits.h"
#include "report/labels.h"
#include "report/speedup.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void row_list_add(struct row_list *list, const struct row *row)
{
    list->items = alloc_grow(list->items, list->count, sizeof(struct row *));
    list->items[list->count++] = row;
}

bool row_was_run(const struct row *row)
{
    return row->status != STATUS_SKIPPED && row->status != STATUS_UNSUPPORTED;
}

const struct row *grid_timed(const struct grid *grid, size_t x, size_t curve)
{
    const struct row *row = grid_row(grid, x, curve);
    return row && row_is_timed(row) ? row : NULL;
}

/* Numbers the x values and the curves in the order in which rows bring them. */
struct grid_index {
    struct grid *grid;
    struct dictionary xs, curves;
    struct dictionary sweeping; /* the variants that have several values of a parameter x */
    bool by_section;            /* sections repeat a row, so each needs its own curves */
};

static char *variant_identity(const struct row *row)
{
    return alloc_format("%s\n%s\n%s", row->run, row->backend, row->variant);
}

static void find_sweeping_variants(struct grid_index *index, const struct row_list *rows)
{
    struct dictionary values = {0}, variants = {0};
    for (size_t i = 0; i < rows->count; i++) {
        struct label storage;
        char *variant = variant_identity(rows->items[i]);
        const char *value = row_key_value(&index->grid->request.x.key, rows->items[i], &storage);
        const size_t known = values.count, known_variants = variants.count;
        if (dictionary_take(&values, alloc_format("%s\n%s", variant, value)) == known &&
            dictionary_add(&variants, variant) < known_variants)
            dictionary_add(&index->sweeping, variant);
        free(variant);
    }
    dictionary_free(&values);
    dictionary_free(&variants);
}

/* NULL for a row that does not depend on the parameter x. The caller frees it. */
static char *x_identity(const struct grid_index *index, const struct row *row)
{
    const struct row_key *key = &index->grid->request.x.key;
    struct label storage;
    const char *value = row_key_value(key, row, &storage);
    char *words = key->kind == ROW_KEY_CASE ? case_describe(row, CASE_ALL) : variant_identity(row);
    const struct dictionary *sweeping = &index->sweeping;
    const bool ignores_x =
        key->kind == ROW_KEY_PARAM &&
        (!*value || strcmp(value, "auto") == 0 ||
         (sweeping->count && dictionary_find(sweeping, words) == sweeping->count));
    char *identity = ignores_x                   ? NULL
                     : key->kind == ROW_KEY_CASE ? alloc_format("%s\n%s", row->experiment, words)
                                                 : alloc_format("%s", value);
    free(words);
    return identity;
}

/* The curve's number, which is the count of curves for a new one that was not added. */
static size_t find_curve(struct grid_index *index, const struct row *row, bool ignores_x, bool add)
{
    struct grid *grid = index->grid;
    const struct grid_request *request = &grid->request;
    struct row common = x_axis_remove(&request->x, row);
    if (!ignores_x)
        row_key_clear(&request->x.key, &common, &grid->texts);
    for (size_t i = 0; i < request->best_count; i++)
        row_key_clear(&request->best[i], &common, &grid->texts);
    common.experiment = index->by_section ? common.experiment : "";
    char *variant = variant_identity(&common);
    char *words = request->x.key.kind == ROW_KEY_CASE ? NULL : case_describe(&common, CASE_ALL);
    char *identity = alloc_format("%s\n%s\n%s\n%s\n%d", variant, common.requested_params,
                                  words ? words : "", common.experiment, ignores_x);
    const size_t number =
        add ? dictionary_add(&index->curves, identity) : dictionary_find(&index->curves, identity);
    if (add && number == grid->curve_count) {
        grid->curves = alloc_grow(grid->curves, number, sizeof *grid->curves);
        grid->curves[grid->curve_count++] = (struct curve){common, .ignores_x = ignores_x};
    }
    free(identity);
    free(words);
    free(variant);
    return number;
}

static void add_x_and_curve(struct grid_index *index, const struct row *row)
{
    struct grid *grid = index->grid;
    char *x = x_identity(index, row);
    find_curve(index, row, !x, true);
    if (x && dictionary_take(&index->xs, x) == grid->x_count) {
        grid->xs = alloc_grow(grid->xs, grid->x_count, sizeof *grid->xs);
        grid->xs[grid->x_count++] =
            (struct x_value){.number = row_key_number(&grid->request.x.key, row), .example = row};
    }
}

static int ascending(const void *a, const void *b)
{
    const struct x_value *left = a, *right = b;
    return (left->number > right->number) - (left->number < right->number);
}

static void sort_xs(struct grid_index *index)
{
    struct grid *grid = index->grid;
    grid->is_numeric = grid->x_count > 0;
    for (size_t x = 0; x < grid->x_count; x++)
        grid->is_numeric &= !isnan(grid->xs[x].number);
    if (!grid->is_numeric)
        return;
    qsort(grid->xs, grid->x_count, sizeof *grid->xs, ascending);
    dictionary_free(&index->xs);
    for (size_t x = 0; x < grid->x_count; x++)
        dictionary_take(&index->xs, x_identity(index, grid->xs[x].example));
}

/* Rows that meet in a cell leave the fastest there. False if they are from different sections. */
static bool fill_cells(struct grid_index *index, const struct row *row)
{
    struct grid *grid = index->grid;
    char *identity = x_identity(index, row);
    const size_t curve = find_curve(index, row, !identity, false);
    const size_t first = identity ? dictionary_find(&index->xs, identity) : 0;
    const size_t end = identity && first < grid->x_count ? first + 1 : grid->x_count;
    free(identity);
    for (size_t x = first; x < end && curve < grid->curve_count; x++) {
        const struct row **cell = &grid->cells[x * grid->curve_count + curve];
        if (*cell && !index->by_section && strcmp((*cell)->experiment, row->experiment) != 0)
            return false;
        if (!*cell || !row_was_run(*cell) ||
            (row_is_timed(row) && (!row_is_timed(*cell) || speedup_between(row, *cell) > 1)))
            *cell = row;
    }
    return true;
}

static bool arrange(struct grid *grid, const struct row_list *rows, bool by_section,
                    struct error *error)
{
    struct grid_index index = {grid, .by_section = by_section};
    if (grid->request.x.key.kind == ROW_KEY_PARAM)
        find_sweeping_variants(&index, rows);
    for (size_t i = 0; i < rows->count; i++)
        if (row_was_run(rows->items[i]))
            add_x_and_curve(&index, rows->items[i]);
    sort_xs(&index);
    const bool fits = grid->x_count * grid->curve_count <= GRID_MOST_CELLS;
    grid->cells = alloc_zeroed(fits ? grid->x_count * grid->curve_count : 0, sizeof(struct row *));
    bool filled = true;
    for (size_t i = 0; fits && filled && i < rows->count; i++)
        filled = fill_cells(&index, rows->items[i]);
    dictionary_free(&index.xs);
    dictionary_free(&index.curves);
    dictionary_free(&index.sweeping);
    if (filled)
        return fits || error_set(error, "a report holds at most %d pairs of a case and a backend",
                                 GRID_MOST_CELLS);
    const struct grid_request request = grid->request;
    grid_free(grid);
    grid->request = request;
    return arrange(grid, rows, true, error);
}

/* The fastest on each clock is found first, so that whole calls decide only between those two. */
static const struct row *find_fastest(struct grid *grid, size_t x)
{
    const struct row *best[2] = {NULL, NULL};
    for (size_t curve = 0; curve < grid->curve_count; curve++) {
        const struct row *row = grid_timed(grid, x, curve);
        if (!row)
            continue;
        grid->xs[x].timed++;
        const struct row **leader = &best[strcmp(row->clock, "device") == 0];
        if (!*leader || speedup_between(row, *leader) > 1)
            *leader = row;
    }
    if (!best[0] || !best[1])
        return best[0] ? best[0] : best[1];
    grid->mixes_clocks = true;
    return best[speedup_between(best[1], best[0]) > 1];
}

static char *x_text(const struct grid *grid, const struct x_value *x)
{
    const struct row_key *key = &grid->request.x.key;
    struct label storage;
    if (key->kind == ROW_KEY_CASE)
        return case_describe(x->example, grid->varying);
    if (key->kind != ROW_KEY_PARAM && x->number >= 0 && x->number == floor(x->number) &&
        x->number < 0x1p63)
        return alloc_format("%s", digits_size(x->number).text);
    return alloc_format("%s", row_key_value(key, x->example, &storage));
}

bool grid_build(struct grid *grid, const struct row_list *rows, const struct grid_request *request,
                struct error *error)
{
    *grid = (struct grid){.request = *request};
    if (!arrange(grid, rows, false, error))
        return false;
    const bool by_case = request->x.key.kind == ROW_KEY_CASE;
    struct row_list cases = {0};
    for (size_t i = 0; i < (by_case ? grid->x_count : grid->curve_count); i++)
        row_list_add(&cases, by_case ? grid->xs[i].example : &grid->curves[i].common);
    grid->varying = case_varying(cases.items, cases.count);
    grid->mixes_cases = grid->varying && !by_case;
    free(cases.items);
    for (size_t x = 0; x < grid->x_count; x++) {
        grid->xs[x].text = dictionary_adopt(&grid->texts, x_text(grid, &grid->xs[x]));
        grid->xs[x].fastest = find_fastest(grid, x);
    }
    labels_assign(grid);
    return true;
}

void grid_free(struct grid *grid)
{
    free(grid->xs);
    free(grid->curves);
    free(grid->cells);
    dictionary_free(&grid->texts);
    *grid = (struct grid){0};
}

char *grid_describe(const struct grid *grid, unsigned facets)
{
    char *words = case_describe(&grid->curves->common, facets & ~grid->varying);
    const bool x_is_size = grid->request.x.key.column == row_key_named("size").column;
    if (!(facets & CASE_SIZE) || x_is_size || !isnan(grid->curves->common.n))
        return words;
    /* The size changes along x, as when it is rounded down to whole segments. */
    double least = NAN, most = NAN;
    for (size_t i = 0; i < grid->x_count * grid->curve_count; i++) {
        least = fmin(least, grid->cells[i] ? grid->cells[i]->n : NAN);
        most = fmax(most, grid->cells[i] ? grid->cells[i]->n : NAN);
    }
    char *whole =
        alloc_format("%s%s%s elements", words, *words ? ", " : "", digits_sizes(least, most).text);
    free(words);
    return whole;
}
