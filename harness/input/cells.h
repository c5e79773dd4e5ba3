/* Splits the lines of a text data file into cells. */
#ifndef HARNESS_INPUT_CELLS_H
#define HARNESS_INPUT_CELLS_H

#include "base/span.h"

#include <csv.h>

/* A longer line is passed on in several parts. */
enum { CELLS_PART_BYTES = 1 << 20 };

enum cell_kind {
    CELL_EMPTY,
    CELL_NUMBER,
    CELL_FORMATTED, /* meant as a number, but not readable: "1,234.5", "$5", "12%", "[1" */
    CELL_TEXT,
};

struct text_cell {
    struct span text; /* without quotes and padding, and with a point for a decimal comma */
    enum cell_kind kind;
    bool had_decimal_comma;
};

/* Where the next line starts. */
struct text_position {
    struct span rest;
    uint64_t lines_before;
};

struct cell_reader {
    /* The current line, which lasts until the next call of cells_next. */
    uint64_t line;
    struct span text;
    bool is_comment; /* its cells are what follows the `#` */
    bool is_later_part;
    struct text_cell *items;
    size_t count;
    size_t used;    /* `count`, less the empty cells at the end */
    size_t filled;  /* cells that are not empty */
    size_t numbers; /* CELL_NUMBER and CELL_FORMATTED */

    struct text_position next;
    bool quote_is_open; /* why cells_next stopped before the end */

    char delimiter;
    bool row_ended, line_goes_on;
    struct csv_parser parser;
    size_t capacity, stored_bytes;
    char *storage, *scratch;
};

/* `delimiter` is a comma, a semicolon, a tab, or a space, which stands for any run of those. */
void cells_open(struct cell_reader *cells, struct text_position start, char delimiter);
void cells_close(struct cell_reader *cells);

/* Moves to the next line that has a filled cell. False at the end. */
bool cells_next(struct cell_reader *cells);

/* True while the current line is one of those near `start` that show how the file is laid out. */
static inline bool cells_in_sample(const struct cell_reader *cells, struct text_position start)
{
    return cells->line <= start.lines_before + 1000 &&
           cells->text.begin - start.rest.begin < 4L * CELLS_PART_BYTES;
}

/* The delimiter that finds the most lines of numbers in that sample. */
char cells_find_delimiter(struct text_position start);

/* True for "NA", "#DIV/0!" and other marks of a missing value. */
bool cells_mean_missing(struct span text);

#endif
