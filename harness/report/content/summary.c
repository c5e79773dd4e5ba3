/* The summary for a terminal: the answer, the failures, and then as many times as there is room
 * for. */
#include "report/content/content.h"

#include "report/format/digits.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_TABLE_LINES = 36, MOST_ANSWER_LINES = 20, MOST_PROBLEMS = 8, TIME_COLUMN_WIDTH = 8 };

/* Of `shown` x values spread evenly over the grid's, number `column`. */
static size_t spread(const struct grid *grid, size_t column, size_t shown)
{
    return (2 * column * (grid->x_count - 1) + shown - 1) / (2 * (shown - 1));
}

/* A line for each curve, with as many x values across as there is room for. */
static void add_time_table(struct document *document, const struct grid *grid, size_t width)
{
    size_t taken = strlen("Backend");
    for (size_t i = 0; i < grid->curve_count; i++)
        taken = MAX(taken, escape_width(grid->curves[i].label));
    const size_t room = (width - MIN(taken + 1, width)) / TIME_COLUMN_WIDTH;
    const size_t shown = MIN(grid->x_count, MAX(room, 2));
    char *caption = metric_caption(grid, METRIC_TIME), *title = metric_x_title(grid), part[64] = "";
    if (shown < grid->x_count)
        snprintf(part, sizeof part, " %zu of %zu columns are shown.", shown, grid->x_count);
    struct table *table = &document_add(document, ITEM_TABLE, "%s%s", caption, part)->table;
    table->label_count = 1;
    table_add_column(table, ALIGN_LEFT, "%s:", title);
    for (size_t column = 0; column < shown; column++)
        table_add_column(table, ALIGN_RIGHT, "%s", grid->xs[spread(grid, column, shown)].text);
    for (size_t curve = 0; curve < grid->curve_count; curve++) {
        table_add(table, "%s", grid->curves[curve].label);
        for (size_t column = 0; column < shown; column++)
            metric_add_cell(table, grid, METRIC_TIME, spread(grid, column, shown), curve);
    }
    free(title);
    free(caption);
}

/* The finest table that has at most this many lines. */
static void add_section(struct document *document, const struct report_section *section,
                        size_t lines, size_t width)
{
    if (section->cases.x_count * section->cases.curve_count <= lines) {
        content_listing(document, &section->cases);
        return;
    }
    struct naming naming = {.user_labels = section->naming.user_labels};
    struct grid grid;
    struct error too_large;
    if (grid_build(&grid, &section->rows, &(struct grid_request){section->x, .naming = &naming},
                   &too_large) &&
        grid.curve_count <= lines && grid.x_count > 1)
        add_time_table(document, &grid, width);
    else
        content_overview(document, section, MIN(lines, MOST_ANSWER_LINES));
    grid_free(&grid);
    dictionary_free(&naming.styles);
}

static bool fits(const struct document *document, size_t width)
{
    return terminal_line_count(document, width) <= SUMMARY_MOST_LINES;
}

void content_summary(struct document *document, const struct report *report, size_t width)
{
    bool any_ran = false;
    for (size_t s = 0; s < report->section_count; s++)
        any_ran |= report->sections[s].group_count > 0;
    for (size_t limit = MOST_ANSWER_LINES; limit; limit /= 2) {
        document_cut(document, 0);
        content_answer(document, report, limit);
        content_problems(document, report, any_ran ? PROBLEMS_BUT_UNSUPPORTED : PROBLEMS_ALL,
                         MIN(limit, MOST_PROBLEMS));
        content_warnings(document, report, MIN(limit, MOST_PROBLEMS / 2));
        content_row_counts(document, report);
        if (fits(document, width))
            break;
    }
    while (!fits(document, width))
        document_cut(document, document->item_count - 1);
    /* The sections get a table each, or none does. */
    const size_t essential = document->item_count, count = report->section_count;
    for (size_t lines = MOST_TABLE_LINES; lines >= 4 && 4 * count < SUMMARY_MOST_LINES;
         lines /= 2) {
        for (size_t s = 0; s < count; s++) {
            const size_t before = document->item_count;
            document_add(document, ITEM_HEADING, "[%s]", report->sections[s].name);
            const size_t headed = document->item_count;
            add_section(document, &report->sections[s], lines, width);
            if (document->item_count == headed)
                document_cut(document, before);
        }
        if (fits(document, width))
            return;
        document_cut(document, essential);
    }
}
