/* A document as GitHub's Markdown. */
#include "report/format/document.h"
#include "report/format/escape.h"

#include <stdlib.h>

static void put_block(FILE *stream, const char *prefix, const char *text)
{
    if (!*text)
        return;
    fprintf(stream, "\n%s", prefix);
    escape_write(stream, LANGUAGE_MARKDOWN, text);
    fputc('\n', stream);
}

static void put_line(FILE *stream, const struct table *table, size_t line)
{
    for (size_t column = 0; column < table->column_count; column++) {
        const struct cell *cell = table_cell(table, line, column);
        fputs(cell->bold ? "| **" : "| ", stream);
        escape_write(stream, LANGUAGE_MARKDOWN, cell->text);
        fputs(cell->bold ? "**" : "", stream);
        escape_write(stream, LANGUAGE_MARKDOWN, mark_signs(cell->marks).text);
        fputc(' ', stream);
    }
    fputs("|\n", stream);
}

static void put_table(FILE *stream, const struct table *table)
{
    fputc('\n', stream);
    put_line(stream, table, 0);
    for (size_t column = 0; column < table->column_count; column++)
        fputs(table->alignments[column] == ALIGN_RIGHT ? "|--:" : "|---", stream);
    fputs("|\n", stream);
    for (size_t line = 1; line < table_line_count(table); line++)
        put_line(stream, table, line);
    char *footnote = table_footnote(table);
    put_block(stream, "", footnote);
    free(footnote);
}

void markdown_write(FILE *stream, const struct document *document)
{
    static const char *const prefixes[ITEM_FIGURE] = {
        [ITEM_HEADING] = "## ", [ITEM_SUBHEADING] = "### ", [ITEM_ANSWER] = "",
        [ITEM_PARAGRAPH] = "",  [ITEM_WARNING] = "> ",      [ITEM_TABLE] = ""};
    if (document->title) {
        fputs("# ", stream);
        escape_write(stream, LANGUAGE_MARKDOWN, document->title);
        fputc('\n', stream);
    }
    for (size_t i = 0; i < document->item_count; i++) {
        const struct item *item = document->items[i];
        if (item->kind != ITEM_FIGURE) {
            put_block(stream, prefixes[item->kind], item->text);
        } else if (item->svg) {
            fputs(document->items[i - 1]->kind == ITEM_FIGURE ? "![" : "\n![", stream);
            escape_write(stream, LANGUAGE_MARKDOWN, item->text);
            fprintf(stream, "](%s.svg)\n", item->name);
        }
        if (item->kind == ITEM_TABLE)
            put_table(stream, &item->table);
    }
}
