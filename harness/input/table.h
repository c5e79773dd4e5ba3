/* The layout of a text data file: where its numbers start, and which columns hold the data. */
#ifndef HARNESS_INPUT_TABLE_H
#define HARNESS_INPUT_TABLE_H

#include "input/cells.h"
#include "input/reading.h"

struct text_column {
    char *name;                 /* from the header, or NULL */
    uint64_t numbers, decimals; /* cells that are numbers, and those of them with a point */
    bool has_text, is_index;
};

struct text_table {
    const struct text_options *options;
    bool pairs;
    uint64_t fault_line; /* where a failure lies, or 0 */

    /* Set by table_read_header. */
    char delimiter;
    struct text_position data;
    struct text_column *columns;
    size_t column_count;
    size_t header_width; /* 0 if no line names the columns */
    bool has_heading;    /* there is a header or a title */
    bool is_matrix_market;
    uint64_t stated_values; /* by the size line of a Matrix Market array, or 0 */

    /* Set by table_choose_columns. */
    size_t chosen[2], chosen_count; /* with none chosen, every column of data is read */
    size_t width;                   /* of the header, or else of the first row */
    bool needs_full_rows;           /* some column is left out, so cells must keep their places */
    bool needs_even_rows;           /* the rows are pairs */
};

/* Passes over titles and comments, and takes the columns' names. */
bool table_read_header(struct text_table *table, struct span text, struct error *error);

/* Looks at every row, and chooses the columns: by `column`, or else by the default rules. */
bool table_choose_columns(struct text_table *table, bool integers, struct error *error);

/* Refuses a line that may not be data, unless `skip` is set. `what` is what else it may be. */
bool table_require_skip(struct text_table *table, uint64_t line, struct span text, const char *what,
                        struct error *error);

/* Makes sure that the column exists. */
struct text_column *table_column(struct text_table *table, size_t index);

static inline bool column_is_data(const struct text_column *column)
{
    return column->numbers && !column->is_index;
}

void table_free(struct text_table *table);

#endif
