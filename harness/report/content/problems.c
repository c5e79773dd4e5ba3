/* An account of the rows that are not `ok`. */
#include "report/content/content.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "report/format/digits.h"

#include <math.h>
#include <string.h>

enum { MOST_ROWS_NAMED = 3 };

/* Rows of one variant in one section, with one status and one reason. */
struct cause {
    const struct section *section;
    const struct curve *variant;
    const struct row *first;
    bool several_variants;
    unsigned varying;
    double least_size, most_size;
    double rows[MOST_ROWS_NAMED];
    size_t count;
};

struct causes {
    struct cause *items;
    struct dictionary keys;
};

static void add_point(struct causes *groups, const struct section *section, struct point point)
{
    const struct row *row = point.row;
    const size_t known = groups->keys.count;
    const size_t number =
        dictionary_take(&groups->keys, alloc_format("%p %p %d %s\n%s", (const void *)section,
                                                    (const void *)point.variant->run, row->status,
                                                    point.variant->family, row->detail));
    if (number == known) {
        groups->items = alloc_grow(groups->items, known, sizeof *groups->items);
        groups->items[known] = (struct cause){
            .section = section, .variant = point.variant, .first = row, .least_size = row->n};
    }
    struct cause *group = &groups->items[number];
    group->several_variants |= point.variant != group->variant;
    group->varying |= facet_differences(row, group->first);
    group->least_size = fmin(group->least_size, row->n);
    group->most_size = fmax(group->most_size, row->n);
    if (group->count < MOST_ROWS_NAMED)
        group->rows[group->count] = row->row;
    group->count++;
}

static void add_line(struct table *table, const struct cause *group, bool name_section)
{
    const struct row *row = group->first;
    table_add(table, "%s", status_names[row->status])->bold = status_is_failure(row->status);
    table_add(table, "%s", group->several_variants ? group->variant->family : group->variant->name);
    struct buffer text;
    FILE *stream = buffer_open(&text);
    if (group->count > MOST_ROWS_NAMED)
        fprintf(stream, "%zu rows", group->count);
    else
        for (size_t i = 0; i < group->count; i++)
            fprintf(stream, "%s%.0f",
                    i                  ? ", "
                    : group->count > 1 ? "Rows "
                                       : "Row ",
                    group->rows[i]);
    if (name_section)
        fprintf(stream, " of %s", group->section->name);
    char *what =
        facet_describe(row, (facet_notable(row) | group->section->varying) & ~group->varying);
    fprintf(stream, " (%s%s%s elements)%s%s", what, *what ? ", " : "",
            digits_sizes(group->least_size, group->most_size).text, *row->detail ? ": " : "",
            row->detail);
    table_add(table, "%s", buffer_close(&text));
    free(what);
    free(text.text);
}

static struct causes gather(const struct report *data)
{
    struct causes groups = {0};
    for (size_t s = 0; s < data->section_count; s++) {
        const struct section *section = &data->sections[s];
        for (const struct grid *sweep = section->sweeps;
             sweep < section->sweeps + section->sweep_count; sweep++)
            for (size_t i = 0; i < sweep->point_count; i++)
                if (sweep->points[i].row->status != STATUS_OK)
                    add_point(&groups, section, sweep->points[i]);
    }
    return groups;
}

struct item *content_problems(struct document *document, const struct report *data, size_t limit)
{
    static const enum status worst_first[] = {STATUS_WRONG,      STATUS_CRASHED, STATUS_TIMEOUT,
                                              STATUS_ERROR,      STATUS_INEXACT, STATUS_SKIPPED,
                                              STATUS_UNSUPPORTED};
    struct causes groups = gather(data);
    struct item *item = NULL;
    if (groups.items) {
        item = groups.keys.count > limit
                   ? document_add(document, ITEM_TABLE,
                                  "Rows that are not ok: the worst %zu of %zu causes. summary.md "
                                  "has them all.",
                                  limit, groups.keys.count)
                   : document_add(document, ITEM_TABLE, "Rows that are not ok, and why.");
        table_add_column(&item->table, ALIGN_LEFT, "Status");
        table_add_column(&item->table, ALIGN_LEFT, "Backend");
        table_add_column(&item->table, ALIGN_PROSE, "Detail");
        for (size_t rank = 0; rank < COUNT_OF(worst_first); rank++)
            for (size_t i = 0; i < groups.keys.count && table_line_count(&item->table) <= limit;
                 i++)
                if (groups.items[i].first->status == worst_first[rank])
                    add_line(&item->table, &groups.items[i], data->section_count > 1);
    }
    free(groups.items);
    dictionary_free(&groups.keys);
    return item;
}

struct item *content_row_counts(struct document *document, const struct report *data)
{
    static const struct {
        const char *flag, *meaning;
    } flags[] = {
        {"noisy", "did not reach the precision asked for"},
        {"few_rounds", "had too few rounds for a 95% interval"},
        {"older_ptx", "ran code that was compiled for an older GPU"},
        {"throttled", "met a throttled device"},
        {"sequential", "could not take turns, for want of memory"},
    };
    size_t total = 0, by_status[STATUS_COUNT] = {0}, by_flag[COUNT_OF(flags)] = {0};
    for (size_t r = 0; r < data->joined.run_count; r++) {
        const struct saved_run *run = &data->joined.runs[r].whole;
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
