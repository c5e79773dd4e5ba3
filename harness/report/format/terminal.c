/* A document as aligned text, with bold and colour only on a terminal. */
#include "base/buffer.h"
#include "report/format/document.h"
#include "report/format/escape.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

enum { GAP = 2, WIDTH_OF_FILES = 120, LEAST_WIDTH = 60, LEAST_PROSE = 24, WIDEST_PROSE = 100 };
enum look { LOOK_PLAIN = 0, LOOK_BOLD = 1, LOOK_FAINT = 2, LOOK_WARNING = 33 }; /* SGR codes */

struct screen {
    FILE *stream;
    size_t width;
    bool styled;
    size_t line_count;
    size_t pending_spaces; /* written only if text follows them */
};

size_t terminal_width(FILE *stream)
{
    struct winsize size;
    if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0 || !size.ws_col)
        return WIDTH_OF_FILES;
    return MAX(size.ws_col, LEAST_WIDTH);
}

static void put(struct screen *screen, enum look look, const char *text)
{
    if (!*text)
        return;
    fprintf(screen->stream, "%*s", (int)screen->pending_spaces, "");
    screen->pending_spaces = 0;
    if (look && screen->styled)
        fprintf(screen->stream, "\033[%dm", look);
    escape_write(screen->stream, LANGUAGE_TERMINAL, text);
    if (look && screen->styled)
        fputs("\033[0m", screen->stream);
}

static void end_line(struct screen *screen)
{
    screen->pending_spaces = 0;
    screen->line_count++;
    fputc('\n', screen->stream);
}

/* Starts at the column `indent`, and comes back to it on each new line. */
static void put_wrapped(struct screen *screen, enum look look, const char *text, size_t indent)
{
    if (indent + LEAST_PROSE > screen->width) {
        end_line(screen);
        screen->pending_spaces = indent = 4;
    }
    const size_t room = MIN(screen->width - indent, WIDEST_PROSE);
    char *words = alloc_format("%s", text), *rest;
    size_t used = 0;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        const size_t width = escape_width(word);
        if (used && used + width > room) {
            end_line(screen);
            screen->pending_spaces = indent;
            used = 0;
        }
        put(screen, look, word);
        screen->pending_spaces = 1;
        used += width + 1;
    }
    free(words);
}

static void put_paragraph(struct screen *screen, enum look look, const char *text)
{
    if (!*text)
        return;
    put_wrapped(screen, look, text, 0);
    end_line(screen);
}

struct column_layout {
    size_t width, gap; /* marks are printed in the gap */
};

static struct column_layout column_layout(const struct table *table, size_t column, size_t width)
{
    struct column_layout layout = {width, GAP};
    for (size_t line = 0; line < table_line_count(table); line++) {
        const size_t signs = (size_t)__builtin_popcount(table_cell(table, line, column)->marks);
        layout.gap = MAX(layout.gap, signs + 1);
    }
    return layout;
}

static void put_line(struct screen *screen, const struct table *table, size_t line,
                     const struct column_layout *layouts, size_t first, size_t end)
{
    for (size_t column = 0, indent = 0; column < end; column++) {
        if (column == table->label_count)
            column = first;
        const struct cell *cell = table_cell(table, line, column);
        const enum look look = line == 0 ? LOOK_FAINT : cell->bold ? LOOK_BOLD : LOOK_PLAIN;
        const size_t spare = layouts[column].width - escape_width(cell->text);
        const size_t before = table->alignments[column] == ALIGN_RIGHT ? spare : 0;
        screen->pending_spaces += before;
        if (line && column + 1 == end && table->alignments[column] == ALIGN_PROSE) {
            put_wrapped(screen, look, cell->text, indent);
            break;
        }
        put(screen, look, cell->text);
        put(screen, LOOK_WARNING, mark_signs(cell->marks).text);
        screen->pending_spaces +=
            spare - before + layouts[column].gap - (size_t)__builtin_popcount(cell->marks);
        indent += layouts[column].width + layouts[column].gap;
    }
    end_line(screen);
}

static void put_table(struct screen *screen, const struct table *table)
{
    size_t *widths = table_widths(table, false);
    struct column_layout *layouts = alloc_zeroed(table->column_count, sizeof *layouts);
    for (size_t column = 0; column < table->column_count; column++)
        layouts[column] = column_layout(table, column, widths[column]);
    for (size_t first = table->label_count, end; first < table->column_count; first = end) {
        end = table_strip_end(table, widths, first, screen->width - 1, GAP);
        if (first > table->label_count)
            end_line(screen);
        for (size_t line = 0; line < table_line_count(table); line++)
            put_line(screen, table, line, layouts, first, end);
    }
    free(layouts);
    free(widths);
    char *footnote = table_footnote(table);
    put_paragraph(screen, LOOK_FAINT, footnote);
    free(footnote);
}

static void put_document(struct screen *screen, const struct document *document)
{
    for (size_t i = 0; i < document->item_count; i++) {
        const struct item *item = document->items[i];
        if (i && document->items[i - 1]->kind != ITEM_HEADING)
            end_line(screen);
        const bool bold = item->kind == ITEM_HEADING || item->kind == ITEM_ANSWER;
        put_paragraph(screen,
                      bold                         ? LOOK_BOLD
                      : item->kind == ITEM_WARNING ? LOOK_WARNING
                                                   : LOOK_PLAIN,
                      item->text);
        if (item->kind == ITEM_TABLE)
            put_table(screen, &item->table);
    }
}

void terminal_write(FILE *stream, const struct document *document)
{
    const char *kind = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    const bool refused = (kind && strcmp(kind, "dumb") == 0) || (no_colour && *no_colour);
    struct screen screen = {stream, terminal_width(stream),
                            .styled = isatty(fileno(stream)) && !refused};
    put_document(&screen, document);
}

size_t terminal_line_count(const struct document *document, size_t width)
{
    struct buffer text;
    struct screen screen = {buffer_open(&text), .width = width};
    put_document(&screen, document);
    free(buffer_close(&text));
    return screen.line_count;
}
