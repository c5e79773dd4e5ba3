/* The rows that are not `ok`, and the counts of statuses and flags. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "report/format/digits.h"

#include <math.h>
#include <string.h>

enum { MOST_ROWS_NAMED = 3 };

/* Rows of one variant in one section, with one status and one reason. */
struct cause {
    const struct report_section *section;
    const struct row *first;
    bool several_params;
    unsigned varying;
    double least_size, most_size;
    double rows[MOST_ROWS_NAMED];
    size_t count;
};

struct causes {
    struct cause *items;
    struct dictionary keys;
};

static void add_row(struct causes *causes, const struct report_section *section,
                    const struct row *row)
{
    const size_t known = causes->keys.count;
    const size_t number = dictionary_take(
        &causes->keys, alloc_format("%s\n%s\n%d\n%s\n%s\n%s", section->name, row->run, row->status,
                                    row->backend, row->variant, row->detail));
    if (number == known) {
        causes->items = alloc_grow(causes->items, known, sizeof *causes->items);
        causes->items[known] = (struct cause){section, row, .least_size = row->n};
    }
    struct cause *cause = &causes->items[number];
    cause->several_params |= strcmp(row->requested_params, cause->first->requested_params) != 0;
    cause->varying |= facet_differences(row, cause->first);
    cause->least_size = fmin(cause->least_size, row->n);
    cause->most_size = fmax(cause->most_size, row->n);
    if (cause->count < MOST_ROWS_NAMED)
        cause->rows[cause->count] = row->row;
    cause->count++;
}

/* The label of the rows' curve, if they have just one. The caller frees it. */
static char *label_of(const struct cause *cause, bool name_run)
{
    const struct row *row = cause->first;
    const struct grid *grid = &cause->section->cases;
    for (size_t i = 0; i < grid->curve_count && !cause->several_params; i++) {
        const struct row *other = &grid->curves[i].common;
        if (other->run == row->run && !strcmp(other->backend, row->backend) &&
            !strcmp(other->variant, row->variant) &&
            !strcmp(other->requested_params, row->requested_params))
            return alloc_format("%s", grid->curves[i].label);
    }
    char *variant = facet_backend(row);
    char *label = alloc_format(name_run ? "%s [%s]" : "%s", variant, row->run);
    free(variant);
    return label;
}

static void add_line(struct table *table, const struct cause *cause, const struct report *report)
{
    const struct row *row = cause->first;
    char *label = label_of(cause, report->joined.run_count > 1);
    table_add(table, "%s", status_names[row->status])->bold = status_is_failure(row->status);
    table_add(table, "%s", label);
    free(label);
    struct buffer text;
    FILE *stream = buffer_open(&text);
    if (cause->count > MOST_ROWS_NAMED)
        fprintf(stream, "%zu rows", cause->count);
    else
        for (size_t i = 0; i < cause->count; i++)
            fprintf(stream, "%s%.0f",
                    i                  ? ", "
                    : cause->count > 1 ? "Rows "
                                       : "Row ",
                    cause->rows[i]);
    if (report->section_count > 1)
        fprintf(stream, " of %s", cause->section->name);
    char *what =
        facet_describe(row, (facet_notable(row) | cause->section->varying) & ~cause->varying);
    fprintf(stream, " (%s%s%s elements)%s%s", what, *what ? ", " : "",
            digits_sizes(cause->least_size, cause->most_size).text, *row->detail ? ": " : "",
            row->detail);
    table_add(table, "%s", buffer_close(&text));
    free(what);
    free(text.text);
}

static struct causes gather(const struct report *report, unsigned statuses)
{
    struct causes causes = {0};
    for (size_t s = 0; s < report->section_count; s++) {
        const struct report_section *section = &report->sections[s];
        for (size_t i = 0; i < section->rows.count; i++)
            if (statuses >> section->rows.items[i]->status & 1)
                add_row(&causes, section, section->rows.items[i]);
    }
    return causes;
}

struct item *content_problems(struct document *document, const struct report *report,
                              unsigned statuses, size_t limit)
{
    static const enum status worst_first[] = {STATUS_WRONG,      STATUS_CRASHED, STATUS_TIMEOUT,
                                              STATUS_ERROR,      STATUS_INEXACT, STATUS_SKIPPED,
                                              STATUS_UNSUPPORTED};
    struct causes causes = gather(report, statuses);
    struct item *item = NULL;
    if (causes.items) {
        item = causes.keys.count > limit
                   ? document_add(document, ITEM_TABLE,
                                  "Rows that are not ok: the worst %zu of %zu causes. The end of "
                                  "report.html has them all.",
                                  limit, causes.keys.count)
                   : document_add(document, ITEM_TABLE, "Rows that are not ok, and why.");
        table_add_column(&item->table, ALIGN_LEFT, "Status");
        table_add_column(&item->table, ALIGN_LEFT, "Backend");
        table_add_column(&item->table, ALIGN_PROSE, "Detail");
        for (size_t rank = 0; rank < COUNT_OF(worst_first); rank++)
            for (size_t i = 0; i < causes.keys.count && table_line_count(&item->table) <= limit;
                 i++)
                if (causes.items[i].first->status == worst_first[rank])
                    add_line(&item->table, &causes.items[i], report);
    }
    free(causes.items);
    dictionary_free(&causes.keys);
    return item;
}

struct item *content_row_counts(struct document *document, const struct report *report)
{
    static const struct {
        const char *flag, *meaning;
    } flags[] = {
        {"few_rounds", "had too few rounds for a 95% interval"},
        {"older_ptx", "ran code that was compiled for an older GPU"},
        {"throttled", "ran on a throttled device"},
        {"sequential", "were timed one after another, for lack of memory"},
    };
    size_t total = 0, by_status[STATUS_COUNT] = {0}, by_flag[COUNT_OF(flags)] = {0};
    for (size_t r = 0; r < report->joined.run_count; r++) {
        const struct saved_run *run = &report->joined.runs[r].whole;
        total += run->row_count;
        for (size_t i = 0; i < run->row_count; i++) {
            by_status[run->rows[i].status]++;
            for (size_t flag = 0; flag < COUNT_OF(flags); flag++)
                by_flag[flag] += row_has_flag(&run->rows[i], flags[flag].flag);
        }
    }
    struct buffer text;
    FILE *stream = buffer_open(&text);
    fprintf(stream, "%zu row%s", total, digits_plural(total));
    for (size_t status = 0, said = 0; status < STATUS_COUNT; status++)
        if (by_status[status])
            fprintf(stream, "%s %zu %s", said++ ? "," : ":", by_status[status],
                    status_names[status]);
    for (size_t flag = 0; flag < COUNT_OF(flags); flag++)
        if (by_flag[flag])
            fprintf(stream, ". %zu %s", by_flag[flag], flags[flag].meaning);
    struct item *item = document_add(document, ITEM_PARAGRAPH, "%s.", buffer_close(&text));
    free(text.text);
    return item;
}
