#include "report/data.h"

#include "base/alloc.h"
#include "base/buffer.h"

#include <string.h>

enum { MOST_CELLS = 4000000, MOST_BASELINES_NAMED = 4 };

/* Finds the sections, and returns true if runs meet in any of them. */
static bool preview(struct report *data, struct dictionary *names)
{
    bool shared = false;
    for (size_t r = 0; r < data->joined.run_count; r++) {
        const struct joined_run *run = &data->joined.runs[r];
        for (size_t i = 0; i < run->whole.row_count; i++) {
            const struct row *row = &run->whole.rows[i];
            labels_preview(&data->labels, row);
            const size_t number = dictionary_add(names, row->experiment);
            if (number == data->section_count) {
                data->sections = alloc_grow(data->sections, number, sizeof *data->sections);
                data->sections[data->section_count++] = (struct section){
                    .name = *row->experiment ? row->experiment : "results", .only_run = run};
            } else if (data->sections[number].only_run != run) {
                data->sections[number].only_run = NULL;
                shared = true;
            }
        }
    }
    return shared;
}

static void add_row(struct report *data, struct section *section, const struct row *row,
                    const struct joined_run *run, bool labelled)
{
    const size_t number = dictionary_take(&section->sweep_keys, facet_describe(row, FACETS_ALL));
    if (number == section->sweep_count) {
        section->sweeps = alloc_grow(section->sweeps, number, sizeof *section->sweeps);
        section->sweeps[section->sweep_count++] = (struct grid){.section = section, .example = row};
    }
    struct grid *sweep = &section->sweeps[number];
    char place[80];
    snprintf(place, sizeof place, "%td %zu %.0f", section - data->sections, number, row->n);
    sweep->points = alloc_grow(sweep->points, sweep->point_count, sizeof *sweep->points);
    sweep->points[sweep->point_count++] = (struct point){
        row, labels_add(&data->labels, row, run, labelled ? run->label : NULL, place)};
}

static void name_sweeps(struct report *data, struct section *section)
{
    struct dictionary spoken = {0};
    for (size_t i = 0; i < section->sweep_count; i++) {
        const struct row *example = section->sweeps[i].example;
        section->varying |= facet_differences(example, section->sweeps->example) & FACETS_SPOKEN;
        dictionary_take(&spoken, facet_describe(example, FACETS_SPOKEN));
    }
    /* `init` follows the operator and the type, so data are mentioned only if nothing else does. */
    if (spoken.count < section->sweep_count)
        section->varying |= 1 << FACET_DATA;
    dictionary_free(&spoken);
    for (size_t i = 0; i < section->sweep_count; i++) {
        struct grid *sweep = &section->sweeps[i];
        const unsigned facets = facet_notable(sweep->example) | section->varying;
        sweep->title = dictionary_adopt(&data->texts, facet_describe(sweep->example, facets));
        sweep->label =
            dictionary_adopt(&data->texts, facet_describe(sweep->example, section->varying));
    }
}

static char *describe_baselines(const struct dictionary *names, bool own_run)
{
    struct buffer text;
    FILE *stream = buffer_open(&text);
    fputs(names->count > 1 ? "each case's baseline (" : "", stream);
    for (size_t i = 0; i < names->count && i < MOST_BASELINES_NAMED; i++) {
        const char *name = names->words[i], *colon = strrchr(name, ':');
        const bool plain = colon && (!colon[1] || strcmp(colon, ":default") == 0);
        fprintf(stream, "%s%.*s", i ? " or " : "", plain ? (int)(colon - name) : -1, name);
    }
    fputs(names->count > MOST_BASELINES_NAMED ? " or others" : "", stream);
    fputs(names->count > 1 ? ")" : "", stream);
    fputs(own_run ? " of the same run" : "", stream);
    return buffer_close(&text);
}

static void name_baseline(struct report *data, struct section *section)
{
    struct dictionary names = {0};
    for (size_t s = 0; s < section->sweep_count; s++) {
        for (size_t i = 0; i < section->sweeps[s].point_count; i++) {
            const struct row *row = section->sweeps[s].points[i].row;
            if (row_is_timed(row) && row->speedup > 0 && row->baseline_row != row->row)
                dictionary_add(&names, *row->baseline ? row->baseline : "the baseline");
        }
    }
    if (names.count)
        section->baseline =
            dictionary_adopt(&data->texts, describe_baselines(&names, !section->only_run));
    dictionary_free(&names);
}

bool data_load(struct report *data, const char *const *paths, size_t count, struct error *error)
{
    *data = (struct report){0};
    if (!join_load(&data->joined, paths, count, error))
        return false;
    struct dictionary names = {0};
    const bool shared = preview(data, &names);
    for (size_t r = 0; data->sections && r < data->joined.run_count; r++) {
        const struct joined_run *run = &data->joined.runs[r];
        for (size_t i = 0; i < run->whole.row_count; i++) {
            const struct row *row = &run->whole.rows[i];
            add_row(data, &data->sections[dictionary_find(&names, row->experiment)], row, run,
                    shared);
        }
    }
    dictionary_free(&names);
    size_t cell_budget = MOST_CELLS;
    for (size_t s = 0; data->sections && s < data->section_count; s++) {
        struct section *section = &data->sections[s];
        for (size_t i = 0; i < section->sweep_count; i++)
            if (!grid_arrange(&section->sweeps[i], &cell_budget))
                return error_set(error, "a report holds at most %d pairs of a case and a backend",
                                 MOST_CELLS);
        name_sweeps(data, section);
        name_baseline(data, section);
    }
    return true;
}

void data_free(struct report *data)
{
    for (size_t s = 0; s < data->section_count; s++) {
        struct section *section = &data->sections[s];
        for (size_t i = 0; i < section->sweep_count; i++) {
            struct grid *sweep = &section->sweeps[i];
            free(sweep->points);
            free(sweep->sizes);
            free(sweep->variants);
            free(sweep->grid);
            free(sweep->fastest);
        }
        free(section->sweeps);
        dictionary_free(&section->sweep_keys);
    }
    free(data->sections);
    labels_free(&data->labels);
    dictionary_free(&data->texts);
    join_free(&data->joined);
}
