#include "report/sections.h"

#include "base/alloc.h"

#include <math.h>
#include <stdlib.h>

static void split_by_section(struct report *report)
{
    struct dictionary names = {0};
    for (size_t r = 0; r < report->joined.run_count; r++) {
        const struct saved_run *run = &report->joined.runs[r].whole;
        for (size_t i = 0; i < run->row_count; i++) {
            const struct row *row = &run->rows[i];
            const size_t number = dictionary_add(&names, row->experiment);
            if (number == report->section_count) {
                report->sections = alloc_grow(report->sections, number, sizeof *report->sections);
                report->sections[report->section_count++] =
                    (struct report_section){.name = *row->experiment ? row->experiment : "results",
                                            .naming = {.user_labels = &report->joined.user_labels}};
            }
            row_list_add(&report->sections[number].rows, row);
            row_list_add(&report->rows, row);
        }
    }
    dictionary_free(&names);
}

/* How many values the key has, or 0 if some case has no number for it. */
static size_t count_numbers(const char *name, const struct grid *cases)
{
    const struct row_key key = row_key_named(name);
    struct dictionary values = {0};
    bool all_have_one = key.kind != ROW_KEY_PARAM;
    for (size_t x = 0; x < cases->x_count && all_have_one; x++) {
        const double number = row_key_number(&key, cases->xs[x].example);
        all_have_one = !isnan(number);
        dictionary_take(&values, alloc_format("%.0f", number));
    }
    const size_t count = all_have_one ? values.count : 0;
    dictionary_free(&values);
    return count;
}

/* The key with the most values. The size goes last, since it follows the shape and the segments. */
static const char *choose_x(const struct grid *cases)
{
    static const char *const keys[] = {"segment_length", "length", "inner", "size", "offset"};
    const char *chosen = "size";
    for (size_t i = 0, most = 1; i < COUNT_OF(keys); i++) {
        const size_t count = count_numbers(keys[i], cases);
        if (count > most) {
            most = count;
            chosen = keys[i];
        }
    }
    return chosen;
}

static void split_by_group(struct report_section *section)
{
    struct dictionary names = {0};
    /* The rows that ran make the groups, and then every row joins its own. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < section->rows.count; i++) {
            const struct row rest = x_axis_remove(&section->x, section->rows.items[i]);
            char *name = case_describe(&rest, CASE_ALL);
            const size_t number = dictionary_find(&names, name);
            if (pass == 0 && row_was_run(&rest))
                dictionary_add(&names, name);
            else if (pass == 1 && number < names.count)
                row_list_add(&section->groups[number].rows, section->rows.items[i]);
            free(name);
        }
        if (pass == 0)
            section->groups = alloc_zeroed(names.count, sizeof *section->groups);
    }
    section->group_count = names.count;
    dictionary_free(&names);
}

static bool arrange_section(struct report_section *section, struct error *error)
{
    struct grid_request request = {x_axis_over(NULL, NULL), .full_labels = true,
                                   .naming = &section->naming};
    if (!grid_build(&section->cases, &section->rows, &request, error))
        return false;
    section->x = request.x = x_axis_over(choose_x(&section->cases), &section->rows);
    request.full_labels = false;
    split_by_group(section);
    struct row_list examples = {0};
    bool fine = true;
    for (size_t i = 0; fine && i < section->group_count; i++) {
        struct case_group *group = &section->groups[i];
        fine = grid_build(&group->grid, &group->rows, &request, error);
        row_list_add(&examples, &group->grid.curves->common);
    }
    section->varying = fine ? case_varying(examples.items, examples.count) : 0;
    for (size_t i = 0; fine && i < examples.count; i++)
        section->groups[i].label = case_describe(examples.items[i], section->varying);
    free(examples.items);
    return fine;
}

bool sections_load(struct report *report, const char *const *paths, size_t count,
                   struct error *error)
{
    *report = (struct report){0};
    if (!join_load(&report->joined, paths, count, error))
        return false;
    split_by_section(report);
    for (size_t i = 0; i < report->section_count; i++)
        if (!arrange_section(&report->sections[i], error))
            return false;
    return true;
}

void sections_free(struct report *report)
{
    for (size_t s = 0; s < report->section_count; s++) {
        struct report_section *section = &report->sections[s];
        for (size_t i = 0; i < section->group_count; i++) {
            grid_free(&section->groups[i].grid);
            free(section->groups[i].rows.items);
            free(section->groups[i].label);
        }
        free(section->groups);
        free(section->rows.items);
        grid_free(&section->cases);
        dictionary_free(&section->naming.styles);
    }
    free(report->sections);
    free(report->rows.items);
    join_free(&report->joined);
}
