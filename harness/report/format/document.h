/* The contents of a report, independent of the output format. Text is not escaped yet. */
#ifndef HARNESS_REPORT_FORMAT_DOCUMENT_H
#define HARNESS_REPORT_FORMAT_DOCUMENT_H

#include "base/dictionary.h"
#include "base/text.h"
#include "report/format/escape.h"

#include <stdbool.h>
#include <stdio.h>

/* Footnote signs after a number. A table's footnote explains those that it uses. */
enum mark { MARK_INEXACT = 1, MARK_NOISY = 2, MARK_THROTTLED = 4, MARK_IN_CACHE = 8 };

struct cell {
    char *text;
    double number; /* what the text rounds, or NaN */
    unsigned marks;
    bool bold;
    bool is_missing;   /* the text stands in for a number */
    bool has_powers;   /* 2^20 may be typeset */
    bool starts_group; /* in a line's first cell: draw a rule above the line */
};

enum alignment { ALIGN_LEFT, ALIGN_RIGHT, ALIGN_PROSE /* left, and may wrap */ };

struct table {
    enum alignment *alignments;
    size_t column_count;
    size_t label_count; /* the leading columns that are repeated if the table is cut in strips */
    struct cell *cells; /* line by line, headings first */
    size_t cell_count;
    size_t summary_line_count; /* the last lines, which hold means */
    const char *note;          /* or NULL */
};

enum item_kind {
    ITEM_HEADING,
    ITEM_SUBHEADING,
    ITEM_ANSWER, /* a paragraph that stands out */
    ITEM_PARAGRAPH,
    ITEM_WARNING,
    ITEM_TABLE,
    ITEM_FIGURE,
};

struct item {
    enum item_kind kind;
    char *text;         /* a caption, for a table or a figure */
    const char *name;   /* "tables/X" or "plots/X" if it has files of its own, else NULL */
    struct table table; /* of ITEM_TABLE */
    bool is_open;       /* of ITEM_HEADING: what follows it is not folded away */
    char *script;       /* of ITEM_FIGURE, for gnuplot */
    char *svg;          /* of ITEM_FIGURE, once it is drawn */
};

/* Start from {0}. */
struct document {
    char *title;
    struct item **items;
    size_t item_count;
    struct dictionary file_names;
};

__attribute__((format(printf, 3, 4))) struct item *
document_add(struct document *document, enum item_kind kind, const char *format, ...);

/* Adds a warning before the first heading. */
void document_insert_warning(struct document *document, const char *text);

/* Removes all but the first `count` items. */
void document_cut(struct document *document, size_t count);

/* Gives the item a file name like "STEM-ENDING" that no other of its kind has. */
void document_name(struct document *document, struct item *item, const char *stem,
                   const char *ending);

void document_free(struct document *document);

/* Columns come first, then cells. A returned cell is valid until the next is added. */
__attribute__((format(printf, 3, 4))) struct cell *
table_add_column(struct table *table, enum alignment alignment, const char *format, ...);
__attribute__((format(printf, 2, 3))) struct cell *table_add(struct table *table,
                                                             const char *format, ...);

/* Headings included. */
size_t table_line_count(const struct table *table);
const struct cell *table_cell(const struct table *table, size_t line, size_t column);

/* The widest text of each column, in characters. If `stacked`, headings break where
 * table_heading_break says. The caller frees it. */
size_t *table_widths(const struct table *table, bool stacked);

/* A long heading is broken into several lines. Returns the length of the first. */
size_t table_heading_break(const char *heading);
void table_write_stacked(FILE *stream, enum language language, const char *heading,
                         const char *joint);

/* The end of the strip of columns from `first` that fits in `width` characters beside the labels,
 * with `gap` between columns. It holds at least one. */
size_t table_strip_end(const struct table *table, const size_t *widths, size_t first, size_t width,
                       size_t gap);

/* The table's note and the meaning of its marks, perhaps "". The caller frees it. */
char *table_footnote(const struct table *table);

struct label mark_signs(unsigned marks);

/* One writer for each output format. */
void terminal_write(FILE *stream, const struct document *document);
void markdown_write(FILE *stream, const struct document *document);
void html_write(FILE *stream, const struct document *document);
void csv_write_table(FILE *stream, const struct table *table);

enum latex_width { LATEX_COLUMN, LATEX_PAGE, LATEX_ANY_WIDTH /* a column if the table fits one */ };

/* A table or a paragraph. Returns true for a table that needs both columns of a paper. */
bool latex_write(FILE *stream, const struct item *item, enum latex_width width);

/* The columns that terminal_write has to fill. */
size_t terminal_width(FILE *stream);
size_t terminal_line_count(const struct document *document, size_t width);

#endif
