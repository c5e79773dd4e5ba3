/* A document as one page that needs no other file, and runs no script. */
#include "report/format/document.h"
#include "report/format/escape.h"

#include <stdlib.h>
#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body { font: 15px/1.5 system-ui, sans-serif; color: #1c1e21; background: #fff;\n"
    "       max-width: 1320px; margin: 2em auto; padding: 0 1.5em; overflow-wrap: anywhere }\n"
    "summary { cursor: pointer; padding: .4em 0; border-top: 1px solid #ccc }\n"
    "h2 { display: inline; font-size: 1.2em }\n"
    ".answer { font-size: 1.25em; font-weight: 600 }\n"
    "h3 { margin: 2em 0 .5em }\n"
    "p { max-width: 56em }\n"
    "a { color: #0b5c99; text-decoration: none }\n"
    ".warning { background: #fff6e0; border-left: 4px solid #e69f00; padding: .5em 1em }\n"
    ".row { display: flex; flex-wrap: wrap; gap: 1.5em 30px; margin: 1em 0 1.5em }\n"
    "figure { margin: 0; max-width: 100%; overflow-x: auto; break-inside: avoid }\n"
    "figure.plot { flex: 0 1 420px }\n"
    "figure.plot img { width: 100% }\n"
    "figcaption, caption, tfoot { font-size: 13px; color: #555; text-align: left }\n"
    "caption { padding-bottom: .4em }\n"
    "table { border-collapse: collapse; font-size: 13px; width: 420px;\n"
    "        font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .15em 1.5em .15em .3em; text-align: left; vertical-align: top }\n"
    "th { font-weight: 600; vertical-align: bottom; white-space: nowrap }\n"
    "table:has(.prose) { width: auto }\n"
    "td { white-space: nowrap }\n"
    "thead, tbody { border-top: 1px solid #444; border-bottom: 1px solid #444 }\n"
    "tbody tr:hover { background: #f1f4f8 }\n"
    "tfoot td { white-space: normal; max-width: 0; font-size: 12px }\n"
    "sup { line-height: 0 }\n"
    ".group { border-top: 1px solid #ccc }\n"
    ".number { text-align: right }\n"
    ".prose { white-space: normal; max-width: 48em; min-width: 12em }\n"
    ".mark { display: inline-block; width: 0; color: #a35200 }\n"
    "</style>\n";

static void put_between(FILE *stream, const char *open, const char *text, const char *close)
{
    fputs(open, stream);
    escape_write(stream, LANGUAGE_HTML, text);
    fputs(close, stream);
}

static void put_line(FILE *stream, const struct table *table, size_t line)
{
    static const char *const classes[] = {
        [ALIGN_LEFT] = "", [ALIGN_RIGHT] = " class=\"number\"", [ALIGN_PROSE] = " class=\"prose\""};
    const char *tag = line ? "td" : "th";
    fputs(line > 1 && table_cell(table, line, 0)->starts_group ? "<tr class=\"group\">" : "<tr>",
          stream);
    for (size_t column = 0; column < table->column_count; column++) {
        const struct cell *cell = table_cell(table, line, column);
        fprintf(stream, "<%s%s>%s", tag, classes[table->alignments[column]],
                cell->bold ? "<b>" : "");
        if (line == 0)
            table_write_stacked(stream, LANGUAGE_HTML, cell->text, "<br>");
        else
            (cell->has_powers ? escape_write_powers : escape_write)(stream, LANGUAGE_HTML,
                                                                    cell->text);
        fputs(cell->bold ? "</b>" : "", stream);
        if (cell->marks)
            put_between(stream, "<span class=\"mark\">", mark_signs(cell->marks).text, "</span>");
        fprintf(stream, "</%s>", tag);
    }
    fputs("</tr>\n", stream);
}

static void put_table(FILE *stream, const struct item *item)
{
    const struct table *table = &item->table;
    put_between(stream, "<figure><table>\n<caption>", item->text, "");
    if (item->name)
        fprintf(stream, " <a href=\"%s.tex\">LaTeX</a>", item->name);
    fputs("</caption>\n<thead>", stream);
    put_line(stream, table, 0);
    fputs("</thead>\n<tbody>\n", stream);
    for (size_t line = 1; line < table_line_count(table); line++)
        put_line(stream, table, line);
    fputs("</tbody>\n", stream);
    char *footnote = table_footnote(table);
    if (*footnote) {
        fprintf(stream, "<tfoot><tr><td colspan=\"%zu\">", table->column_count);
        put_between(stream, "", footnote, "</td></tr></tfoot>\n");
    }
    free(footnote);
    fputs("</table></figure>\n", stream);
}

/* As an image, a drawing can neither run a script nor clash with another's identifiers. */
static void put_figure(FILE *stream, const struct item *item)
{
    put_between(stream, "<figure class=\"plot\"><img loading=\"lazy\" alt=\"", item->text,
                "\" src=\"data:image/svg+xml,");
    for (const unsigned char *byte = (const unsigned char *)item->svg; *byte; byte++) {
        if (*byte < ' ' || *byte > '~' || strchr("\"#%&<>", *byte))
            fprintf(stream, "%%%02X", *byte);
        else
            fputc(*byte, stream);
    }
    put_between(stream, "\">\n<figcaption>", item->text, "");
    fprintf(stream,
            " <a href=\"%s.pdf\">PDF</a>, <a href=\"%s.gp\">script</a></figcaption></figure>\n",
            item->name, item->name);
}

static void put_item(FILE *stream, const struct item *item)
{
    if (item->kind == ITEM_HEADING) {
        fputs(item->is_open ? "<details open>" : "<details>", stream);
        put_between(stream, "<summary><h2>", item->text, "</h2></summary>\n");
    } else if (item->kind == ITEM_ANSWER) {
        put_between(stream, "<p class=\"answer\">", item->text, "</p>\n");
    } else if (item->kind == ITEM_SUBHEADING) {
        put_between(stream, "<h3>", item->text, "</h3>\n");
    } else if (item->kind == ITEM_TABLE) {
        put_table(stream, item);
    } else if (item->kind != ITEM_FIGURE) {
        put_between(stream, item->kind == ITEM_WARNING ? "<p class=\"warning\">" : "<p>",
                    item->text, "</p>\n");
    } else if (item->svg) {
        put_figure(stream, item);
    }
}

void html_write(FILE *stream, const struct document *document)
{
    struct item *const *items = document->items;
    fputs(head, stream);
    put_between(stream, "<title>", document->title, "</title>\n</head>\n<body>\n");
    put_between(stream, "<h1>", document->title, "</h1>\n");
    bool folded = false; /* each heading starts a part that can be folded away */
    /* Neighbouring figures stand side by side, and so do tables. */
    for (size_t i = 0; i < document->item_count; i++) {
        const enum item_kind kind = items[i]->kind;
        fputs(kind == ITEM_HEADING && folded ? "</details>\n" : "", stream);
        folded |= kind == ITEM_HEADING;
        if (kind >= ITEM_TABLE && (i == 0 || items[i - 1]->kind != kind))
            fputs("<div class=\"row\">\n", stream);
        put_item(stream, items[i]);
        if (kind >= ITEM_TABLE && (i + 1 == document->item_count || items[i + 1]->kind != kind))
            fputs("</div>\n", stream);
    }
    fprintf(stream, "%s</body>\n</html>\n", folded ? "</details>\n" : "");
}
