#include "report/format/document.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "report/format/escape.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>
#include <sys/param.h>

enum { LONGEST_UNBROKEN = 9 };

/* In the order of enum mark's bits. */
static const struct {
    const char *sign, *meaning;
} marks_table[] = {
    {"†", "Inexact: outside the usual tolerance."},
    {"~", "Too noisy to rank."},
    {"‡", "The device was throttled."},
    {"°", "Above the ceiling, because the data fit in cache."},
};

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format,
                                                               va_list arguments)
{
    char *text;
    alloc_require(vasprintf(&text, format, arguments) >= 0);
    return text;
}

struct item *document_add(struct document *document, enum item_kind kind, const char *format, ...)
{
    struct item *item = alloc_zeroed(1, sizeof *item);
    va_list arguments;
    va_start(arguments, format);
    *item = (struct item){.kind = kind, .text = format_list(format, arguments)};
    va_end(arguments);
    document->items = alloc_grow(document->items, document->item_count, sizeof(struct item *));
    return document->items[document->item_count++] = item;
}

void document_name(struct document *document, struct item *item, const char *stem,
                   const char *ending)
{
    struct dictionary *names = &document->file_names;
    char *safe = escape_file_name(stem);
    const char *folder = item->kind == ITEM_FIGURE ? "plots" : "tables";
    size_t number =
        dictionary_take(names, alloc_format("%s/%s%s%s", folder, safe, *ending ? "-" : "", ending));
    /* escape_file_name never gives two dashes in a row, so no other item has this name. */
    if (names->uses[number] > 1)
        number = dictionary_take(
            names, alloc_format("%s--%zu", names->words[number], names->uses[number]));
    item->name = names->words[number];
    free(safe);
}

void document_insert_warning(struct document *document, const char *text)
{
    struct item *moved = document_add(document, ITEM_WARNING, "%s", text);
    size_t place = 0;
    while (document->items[place] != moved && document->items[place]->kind != ITEM_HEADING)
        place++;
    memmove(&document->items[place + 1], &document->items[place],
            (document->item_count - 1 - place) * sizeof(struct item *));
    document->items[place] = moved;
}

void document_cut(struct document *document, size_t count)
{
    while (document->item_count > count) {
        struct item *item = document->items[--document->item_count];
        for (size_t cell = 0; cell < item->table.cell_count; cell++)
            free(item->table.cells[cell].text);
        free(item->table.cells);
        free(item->table.alignments);
        free(item->text);
        free(item->script);
        free(item->svg);
        free(item);
    }
}

void document_free(struct document *document)
{
    document_cut(document, 0);
    free(document->items);
    free(document->title);
    dictionary_free(&document->file_names);
}

static struct cell *add_cell(struct table *table, char *text)
{
    table->cells = alloc_grow(table->cells, table->cell_count, sizeof *table->cells);
    table->cells[table->cell_count] = (struct cell){text, .number = NAN};
    return &table->cells[table->cell_count++];
}

struct cell *table_add_column(struct table *table, enum alignment alignment, const char *format,
                              ...)
{
    table->alignments = alloc_grow(table->alignments, table->column_count, sizeof alignment);
    table->alignments[table->column_count++] = alignment;
    va_list arguments;
    va_start(arguments, format);
    struct cell *cell = add_cell(table, format_list(format, arguments));
    va_end(arguments);
    return cell;
}

struct cell *table_add(struct table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct cell *cell = add_cell(table, format_list(format, arguments));
    va_end(arguments);
    return cell;
}

size_t table_line_count(const struct table *table)
{
    return table->cell_count / table->column_count;
}

const struct cell *table_cell(const struct table *table, size_t line, size_t column)
{
    return &table->cells[line * table->column_count + column];
}

size_t table_heading_break(const char *heading)
{
    const size_t length = strlen(heading), word = strcspn(heading, ": ");
    return length > LONGEST_UNBROKEN && word < length ? word + 1 : length;
}

void table_write_stacked(FILE *stream, enum language language, const char *heading,
                         const char *joint)
{
    while (*heading) {
        char *line = alloc_format("%.*s", (int)table_heading_break(heading), heading);
        escape_write(stream, language, line);
        heading += strlen(line);
        fputs(*heading ? joint : "", stream);
        free(line);
    }
}

size_t *table_widths(const struct table *table, bool stacked)
{
    size_t *widths = alloc_zeroed(table->column_count, sizeof *widths);
    for (size_t i = 0; i < table->cell_count; i++) {
        size_t *widest = &widths[i % table->column_count];
        const bool breaks = stacked && i < table->column_count;
        for (const char *rest = table->cells[i].text; *rest;) {
            char *line = alloc_format("%.*s", breaks ? (int)table_heading_break(rest) : -1, rest);
            const size_t width = escape_width(line);
            *widest = MAX(*widest, width);
            rest += strlen(line);
            free(line);
        }
    }
    return widths;
}

size_t table_strip_end(const struct table *table, const size_t *widths, size_t first, size_t width,
                       size_t gap)
{
    if (!table->label_count)
        return table->column_count;
    size_t used = 0, end = first;
    for (size_t column = 0; column < table->label_count; column++)
        used += widths[column] + (column ? gap : 0);
    for (; end < table->column_count; end++) {
        used += gap + widths[end];
        if (used > width && end > first)
            break;
    }
    return end;
}

char *table_footnote(const struct table *table)
{
    unsigned marks = 0;
    for (size_t i = 0; i < table->cell_count; i++)
        marks |= table->cells[i].marks;
    struct buffer note;
    FILE *stream = buffer_open(&note);
    fputs(table->note ? table->note : "", stream);
    for (size_t i = 0; i < COUNT_OF(marks_table); i++)
        if (marks >> i & 1)
            fprintf(stream, "%s%s %s", ftell(stream) ? " " : "", marks_table[i].sign,
                    marks_table[i].meaning);
    return buffer_close(&note);
}

struct label mark_signs(unsigned marks)
{
    struct label signs = {""};
    char *end = signs.text;
    for (size_t i = 0; i < COUNT_OF(marks_table); i++)
        if (marks >> i & 1)
            end = stpcpy(end, marks_table[i].sign);
    return signs;
}
