/* What a full report holds, in what order, and under which file names. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "report/plot/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* What stays legible in one column of a paper. More go into further figures. */
enum { LINES_PER_FIGURE = 8, BARS_PER_FIGURE = 24, MOST_ANSWER_LINES = 40 };

/* `grid` is NULL for what is about a whole section. A grid's name does not depend on what else was
 * run, so a paper's \input lines survive a wider experiment. */
static void name(struct document *document, struct item *item, const struct report_section *section,
                 const struct grid *grid, const char *ending)
{
    if (!item)
        return;
    const struct row *example = grid ? &grid->curves->common : NULL;
    char *what = grid ? grid_describe(grid, facet_notable(example)) : NULL;
    const bool repeats = grid && strcmp(section->name, example->primitive) == 0;
    char *stem = alloc_format("%.32s %s", repeats ? "" : section->name, what ? what : "");
    document_name(document, item, stem, ending);
    free(stem);
    free(what);
}

/* A figure for each metric in the mask, or several where the curves are many. */
static void add_figures(struct document *document, const struct report_section *section,
                        const struct grid *grid, unsigned metric_mask)
{
    const struct row_key *x = &grid->request.x.key;
    const size_t most = grid->is_numeric ? LINES_PER_FIGURE : BARS_PER_FIGURE;
    const size_t parts = (grid->curve_count + most - 1) / most;
    char *key = escape_file_name(x->name);
    for (size_t part = 0; part < parts; part++) {
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
            const struct figure figure = {grid, metric, grid->curve_count * part / parts,
                                          .end_curve = grid->curve_count * (part + 1) / parts};
            char *ending = alloc_format(x->kind == ROW_KEY_PARAM ? "%s-by-%s" : "%s",
                                        metrics[metric].name, key);
            if (metric_mask >> metric & 1)
                name(document, plot_add(document, &figure), section, grid, ending);
            free(ending);
        }
    }
    free(key);
}

/* The names of the parameters that have several numbers within one variant. */
static struct dictionary swept_params(const struct grid *grid)
{
    struct dictionary names = {0};
    for (size_t i = 0; i < grid->curve_count; i++) {
        char *params = alloc_format("%s", grid->curves[i].params), *rest;
        for (char *one = strtok_r(params, " ", &rest); one; one = strtok_r(NULL, " ", &rest)) {
            *strchrnul(one, '=') = '\0';
            const struct row_key key = {ROW_KEY_PARAM, one, NULL};
            if (strcmp(one, "device") != 0 && !isnan(row_key_number(&key, &grid->curves[i].common)))
                dictionary_add(&names, one);
        }
        free(params);
    }
    return names;
}

/* Figures against each swept parameter, at the group's last x. False if there are none. */
static bool add_param_figures(struct document *document, const struct report_section *section,
                              const struct case_group *group, unsigned metric_mask)
{
    const struct grid *whole = &group->grid;
    struct row_list rows = {0};
    for (size_t curve = 0; curve < whole->curve_count; curve++)
        if (grid_row(whole, whole->x_count - 1, curve))
            row_list_add(&rows, grid_row(whole, whole->x_count - 1, curve));
    struct dictionary names = swept_params(whole);
    const size_t before = document->item_count;
    for (size_t i = 0; i < names.count; i++) {
        const struct grid_request request = {{.key = {ROW_KEY_PARAM, names.words[i], NULL}},
                                             .naming = whole->request.naming};
        const unsigned scaling = strcmp(names.words[i], "threads") == 0 ? 1 << METRIC_SCALING : 0;
        struct grid grid;
        struct error too_large;
        if (grid_build(&grid, &rows, &request, &too_large) && grid.is_numeric && grid.x_count > 1)
            add_figures(document, section, &grid, metric_mask | scaling);
        grid_free(&grid);
    }
    dictionary_free(&names);
    free(rows.items);
    return document->item_count > before;
}

enum { USUAL_METRICS = 1 << METRIC_THROUGHPUT | 1 << METRIC_TIME | 1 << METRIC_SPEEDUP };

static void add_subheading(struct document *document, const struct report_section *section,
                           const struct grid *grid)
{
    char *title =
        grid_describe(grid, facet_notable(&grid->curves->common) | section->varying | CASE_SIZE);
    document_add(document, ITEM_SUBHEADING, "%s", title);
    free(title);
}

static void add_sweep(struct document *document, const struct report_section *section,
                      const struct case_group *group)
{
    const struct grid *grid = &group->grid;
    add_subheading(document, section, grid);
    add_figures(document, section, grid, USUAL_METRICS | 1 << METRIC_ERROR);
    add_param_figures(document, section, group, 1 << METRIC_THROUGHPUT);
    for (enum metric metric = 0; metric <= METRIC_SPEEDUP; metric++)
        name(document, content_grid(document, grid, metric), section, grid, metrics[metric].name);
}

/* How many groups from here on have a single case of one size, and can share a figure of bars. */
static size_t count_sharing(const struct case_group *groups, size_t left)
{
    size_t count = 0;
    for (size_t bars = 0; count < left; count++) {
        const struct grid *grid = &groups[count].grid;
        struct dictionary params = swept_params(grid);
        const bool has_params = params.count;
        dictionary_free(&params);
        bars += grid->curve_count + 1;
        if (grid->x_count > 1 || has_params || bars > BARS_PER_FIGURE ||
            case_differences(grid->xs->example, groups->grid.xs->example) &
                (1 << FACET_PRIMITIVE | CASE_SIZE))
            break;
    }
    return MAX(count, 1);
}

static void add_single_cases(struct document *document, const struct report_section *section,
                             const struct case_group *groups, size_t count)
{
    struct row_list rows = {0};
    for (const struct case_group *group = groups; group < groups + count; group++)
        for (size_t i = 0; i < group->rows.count; i++)
            row_list_add(&rows, group->rows.items[i]);
    const struct grid_request request = {x_axis_over(NULL, NULL),
                                         .naming = groups->grid.request.naming};
    struct grid grid;
    struct error too_large;
    if (grid_build(&grid, &rows, &request, &too_large)) {
        add_subheading(document, section, &grid);
        if (!add_param_figures(document, section, groups, USUAL_METRICS))
            add_figures(document, section, &grid, USUAL_METRICS);
        name(document, content_listing(document, &grid), section, &grid, "results");
    }
    grid_free(&grid);
    free(rows.items);
}

static void add_section(struct document *document, const struct report *report,
                        const struct report_section *section)
{
    const char *run = section->rows.items[0]->run;
    const bool name_run =
        report->joined.run_count > 1 && run == section->rows.items[section->rows.count - 1]->run;
    document_add(document, ITEM_HEADING, name_run ? "%s [%s]" : "%s", section->name, run)->is_open =
        report->section_count == 1;
    name(document, content_overview(document, section, SIZE_MAX), section, NULL, "overview");
    name(document, content_best_params(document, section, SIZE_MAX), section, NULL, "parameters");
    name(document, content_crossovers(document, section), section, NULL, "crossovers");
    for (size_t i = 0, count; i < section->group_count; i += count) {
        const struct case_group *group = &section->groups[i];
        count = count_sharing(group, section->group_count - i);
        if (group->grid.x_count > 1)
            add_sweep(document, section, group);
        else
            add_single_cases(document, section, group, count);
    }
    if (!section->group_count)
        document_add(document, ITEM_PARAGRAPH, "None of its rows could be run.");
}

static void add_setups(struct document *document, const struct joined *joined)
{
    document_add(document, ITEM_HEADING, "Set-up");
    for (size_t i = 0; i < joined->run_count; i++) {
        if (joined->run_count > 1)
            document_add(document, ITEM_SUBHEADING, "%s", joined->runs[i].label);
        document_name(document, content_setup(document, &joined->runs[i]), "setup", "");
    }
}

static void add_facts(struct document *document, const struct joined_run *run, bool labelled)
{
    if (!run->whole.fact_count)
        return;
    document_add(document, ITEM_HEADING, "Environment%s%s", labelled ? " of " : "",
                 labelled ? run->label : "");
    struct table *table =
        &document_add(document, ITEM_TABLE, "As saved in environment.csv.")->table;
    table_add_column(table, ALIGN_LEFT, "Key");
    table_add_column(table, ALIGN_PROSE, "Value");
    for (size_t i = 0; i < run->whole.fact_count; i++) {
        table_add(table, "%s", run->whole.facts[i].key);
        table_add(table, "%s", run->whole.facts[i].value);
    }
}

void content_page(struct document *document, const struct report *report)
{
    const struct joined *joined = &report->joined;
    const char *experiment = saved_fact(&joined->runs->whole, "experiment");
    for (size_t i = 1; i < joined->run_count; i++)
        if (strcmp(saved_fact(&joined->runs[i].whole, "experiment"), experiment) != 0)
            experiment = "";
    document->title = alloc_format("Results%s%s", *experiment ? " of " : "", experiment);
    content_answer(document, report, MOST_ANSWER_LINES);
    content_problems(document, report, PROBLEMS_BUT_UNSUPPORTED, MOST_ANSWER_LINES / 4);
    content_warnings(document, report, SIZE_MAX);
    content_row_counts(document, report);
    for (size_t i = 0; i < report->section_count; i++)
        add_section(document, report, &report->sections[i]);
    const size_t before = document->item_count;
    document_add(document, ITEM_HEADING, "All rows that are not ok");
    struct item *problems = content_problems(document, report, PROBLEMS_ALL, SIZE_MAX);
    if (problems)
        document_name(document, problems, "problems", "");
    else
        document_cut(document, before);
    add_setups(document, joined);
    for (size_t i = 0; i < joined->run_count; i++)
        add_facts(document, &joined->runs[i], joined->run_count > 1);
}
