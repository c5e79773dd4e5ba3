#include "report/data.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>

const struct row *grid_timed(const struct grid *sweep, size_t size, size_t variant)
{
    const struct row *row = grid_row(sweep, size, variant);
    return row && row_is_timed(row) ? row : NULL;
}

bool grid_is_baseline_of(const struct row *baseline, const struct row *row)
{
    return row->baseline_row == baseline->row && row->run == baseline->run && row->speedup > 0;
}

double grid_lead(const struct row *a, const struct row *b)
{
    if (grid_is_baseline_of(b, a))
        return a->speedup;
    if (grid_is_baseline_of(a, b))
        return 1 / b->speedup;
    const bool by_calls = strcmp(a->clock, b->clock) != 0 && a->call_us > 0 && b->call_us > 0;
    return by_calls ? b->call_us / a->call_us : b->median_us / a->median_us;
}

/* The best on the device's clock meets the best on the host's. */
static const struct row *find_fastest(struct grid *sweep, size_t size)
{
    const struct row *best[2] = {NULL, NULL};
    for (size_t variant = 0; variant < sweep->variant_count; variant++) {
        const struct row *row = grid_timed(sweep, size, variant);
        if (!row)
            continue;
        const struct row **rival = &best[strcmp(row->clock, "device") == 0];
        if (!*rival || grid_lead(row, *rival) > 1)
            *rival = row;
    }
    if (!best[0] || !best[1])
        return best[0] ? best[0] : best[1];
    sweep->mixes_clocks = true;
    return best[grid_lead(best[1], best[0]) > 1];
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void find_axes(struct grid *sweep, struct dictionary *names)
{
    sweep->sizes = alloc_zeroed(sweep->point_count, sizeof *sweep->sizes);
    sweep->variants = alloc_zeroed(sweep->point_count, sizeof(struct curve *));
    size_t tried = 0;
    for (size_t i = 0; i < sweep->point_count; i++) {
        const struct point point = sweep->points[i];
        if (point.row->status == STATUS_SKIPPED || point.row->status == STATUS_UNSUPPORTED)
            continue;
        sweep->sizes[tried++] = point.row->n;
        sweep->variants[dictionary_add(names, point.variant->name)] = point.variant;
    }
    sweep->variant_count = names->count;
    qsort(sweep->sizes, tried, sizeof *sweep->sizes, ascending);
    for (size_t i = 0; i < tried; i++)
        if (i == 0 || sweep->sizes[i] != sweep->sizes[sweep->size_count - 1])
            sweep->sizes[sweep->size_count++] = sweep->sizes[i];
}

static void fill_grid(struct grid *sweep, const struct dictionary *names)
{
    sweep->grid = alloc_zeroed(sweep->size_count * sweep->variant_count, sizeof(struct row *));
    for (size_t i = 0; i < sweep->point_count; i++) {
        const struct point point = sweep->points[i];
        const size_t variant = dictionary_find(names, point.variant->name);
        const double *size =
            bsearch(&point.row->n, sweep->sizes, sweep->size_count, sizeof *size, ascending);
        if (size && variant < sweep->variant_count)
            sweep->grid[(size_t)(size - sweep->sizes) * sweep->variant_count + variant] = point.row;
    }
    sweep->fastest = alloc_zeroed(sweep->size_count, sizeof(struct row *));
    for (size_t size = 0; size < sweep->size_count; size++)
        sweep->fastest[size] = find_fastest(sweep, size);
}

bool grid_arrange(struct grid *sweep, size_t *cell_budget)
{
    struct dictionary names = {0};
    find_axes(sweep, &names);
    const size_t cells = sweep->size_count * sweep->variant_count;
    const bool fits = cells <= *cell_budget;
    if (fits) {
        *cell_budget -= cells;
        fill_grid(sweep, &names);
    }
    dictionary_free(&names);
    return fits;
}
