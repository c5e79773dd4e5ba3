/* The lines above the numbers of a text data file. */
#include "input/table.h"

#include "base/alloc.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

/* A line of the table itself, to compare those at the top with. */
struct typical_row {
    size_t count, used;
    enum cell_kind first_kind;
    bool starts_with_letter, ends_with_year, has_row_name;
};

struct text_column *table_column(struct text_table *table, size_t index)
{
    while (table->column_count <= index)
        table->columns = alloc_grow(table->columns, table->column_count++, sizeof *table->columns);
    return &table->columns[index];
}

void table_free(struct text_table *table)
{
    for (size_t i = 0; i < table->column_count; i++)
        free(table->columns[i].name);
    free(table->columns);
    table->columns = NULL;
    table->column_count = 0;
}

bool table_require_skip(struct text_table *table, uint64_t line, struct span text, const char *what,
                        struct error *error)
{
    if (table->options->has_skip)
        return true;
    table->fault_line = line;
    return error_set(error,
                     "`%s` may be %s. Set `skip = %" PRIu64
                     "` to leave it out, or `skip = 0` if it is data",
                     span_excerpt(text).text, what, line);
}

static bool starts_with_letter(struct span text)
{
    /* Digits of other scripts: full-width, Arabic-Indic, Persian and Devanagari. */
    static const char *const zeros[] = {"\uff10", "\u0660", "\u06f0", "\u0966"};
    for (size_t i = 0; i < COUNT_OF(zeros); i++) {
        const size_t last = strlen(zeros[i]) - 1;
        if (span_length(text) > last && memcmp(text.begin, zeros[i], last) == 0 &&
            (unsigned char)(text.begin[last] - zeros[i][last]) < 10)
            return false;
    }
    const unsigned char first = span_length(text) ? (unsigned char)*text.begin : 0;
    return isalpha(first) || (first > 0xc2 && first != 0xe2); /* those two start signs */
}

/* "Level" and "-----" are words. "1.5x" and "NA" are mistakes in the data, to be reported. */
static bool is_word(const struct text_cell *cell)
{
    bool has_digit = false;
    for (const char *at = cell->text.begin; at < cell->text.end; at++)
        has_digit |= is_digit(*at) ||
                     (*at & 0x80 && *at != '\xc2' && *at != '\xe2' && at == cell->text.begin);
    return cell->kind == CELL_TEXT && !cells_mean_missing(cell->text) &&
           (!has_digit || starts_with_letter(cell->text) || *cell->text.begin == '[' ||
            *cell->text.begin == '(');
}

static bool ends_with_year(const struct cell_reader *cells)
{
    struct span text = cells->items[cells->used - 1].text;
    return span_length(text) == 4 && span_is_digits(text) &&
           (span_take(&text, "19") || span_take(&text, "20"));
}

static struct typical_row find_typical_row(struct text_position start, char delimiter)
{
    struct typical_row row = {0};
    struct cell_reader cells;
    cells_open(&cells, start, delimiter);
    while (cells_next(&cells) && (!row.count || cells_in_sample(&cells, start))) {
        if (cells.is_comment || cells.is_later_part || !cells.numbers)
            continue;
        size_t quotes = 0; /* R quotes row names, and no number */
        for (const char *at = cells.text.begin; at < cells.text.end; at++)
            quotes += *at == '"';
        row = (struct typical_row){cells.count,
                                   cells.used,
                                   cells.items->kind,
                                   starts_with_letter(cells.items->text) &&
                                       cells.items->kind == CELL_TEXT,
                                   ends_with_year(&cells),
                                   cells.items->kind == CELL_TEXT ||
                                       (*cells.text.begin == '"' && quotes < 2 * cells.count)};
    }
    cells_close(&cells);
    return row;
}

static bool fits(const struct cell_reader *cells, const struct typical_row *row)
{
    return row->used <= cells->count && cells->used <= row->count;
}

/* The header that pandas writes above an index and unnamed columns: ",0,1". */
static bool numbers_its_columns(const struct cell_reader *cells)
{
    bool counts = cells->items->kind == CELL_EMPTY;
    for (size_t i = 1; counts && i < cells->count; i++) {
        uint64_t number;
        counts = span_is_digits(cells->items[i].text) &&
                 number_parse(HARNESS_U64, cells->items[i].text, &number) == NUMBER_OK &&
                 number == i - 1;
    }
    return counts;
}

static bool has_wanted_name(const struct cell_reader *cells, const char *name)
{
    for (size_t i = 0; name && cells->items[0].kind != CELL_NUMBER && i < cells->count; i++)
        if (cells->items[i].kind == CELL_TEXT &&
            span_length(cells->items[i].text) == strlen(name) &&
            strncasecmp(cells->items[i].text.begin, name, strlen(name)) == 0)
            return true;
    return false;
}

enum line_role { LINE_DATA, LINE_TITLE, LINE_NAMES, LINE_DOUBTFUL };

static enum line_role find_role(const struct text_table *table, const struct cell_reader *cells,
                                const struct typical_row *row)
{
    const struct text_cell *first = cells->items;
    while (first->kind == CELL_EMPTY)
        first++;
    const bool same_width = fits(cells, row);
    const bool lacks_index = first > cells->items && row->first_kind != CELL_EMPTY;
    const bool is_first = !table->header_width;
    if (is_first && (has_wanted_name(cells, table->options->columns[0]) ||
                     (lacks_index && numbers_its_columns(cells))))
        return LINE_NAMES;
    if (!is_word(first))
        return is_first && lacks_index && same_width ? LINE_DOUBTFUL : LINE_DATA;
    if (!cells->numbers) {
        /* A label whose value is missing is still a row. */
        const bool lacks_value = cells_mean_missing(cells->items[cells->used - 1].text) ||
                                 (!is_first && cells->used < row->used && row->starts_with_letter);
        return same_width && lacks_value ? LINE_DATA : LINE_NAMES;
    }
    if (row->starts_with_letter)
        return is_first && same_width && ends_with_year(cells) && !row->ends_with_year
                   ? LINE_DOUBTFUL
                   : LINE_DATA;
    if (same_width ||
        (!is_first && 2 * cells->numbers <= cells->filled)) /* such as "about 7" below a header */
        return LINE_DOUBTFUL;
    return 2 * cells->numbers <= cells->filled ? LINE_TITLE : LINE_DATA;
}

/* Of several lines of words, the header is the one that best names the table's columns. */
static void offer_names(struct text_table *table, const struct cell_reader *cells,
                        const struct typical_row *row, size_t *best_rank)
{
    const bool same_width = fits(cells, row);
    const size_t unnamed = !same_width && row->has_row_name && cells->count + 1 == row->count;
    const bool has_spare_names = table->delimiter != ' ' && cells->count > row->count;
    size_t rank = same_width || unnamed ? 2 + cells->filled : has_spare_names;
    if (cells->is_comment) /* as numpy.savetxt writes its header */
        rank = same_width && cells->count > 1 && !cells->numbers ? 2 : 0;
    if (has_wanted_name(cells, table->options->columns[0]) && rank)
        rank = SIZE_MAX;
    if (!rank || rank < *best_rank)
        return;
    *best_rank = rank;
    table_free(table);
    table->has_heading = true;
    table->header_width = unnamed + cells->count;
    table_column(table, table->header_width - 1);
    bool is_leading = true;
    for (size_t i = 0; i < table->header_width; i++) {
        struct span name = i < unnamed ? span_of("") : cells->items[i - unnamed].text;
        if (span_length(name))
            table->columns[i].name = alloc_format("%.*s", (int)span_length(name), name.begin);
        is_leading &=
            !span_length(name) || span_take(&name, "Unnamed: "); /* pandas, on a second save */
        table->columns[i].is_index = is_leading;
    }
}

/* Takes the banner, the comments and the size line. */
static bool read_matrix_market(struct text_table *table, struct cell_reader *cells,
                               struct error *error)
{
    cells_next(cells);
    const bool is_array = memmem(cells->text.begin, span_length(cells->text), "array", 5);
    if (!is_array && !table->options->columns[0])
        return error_set(error, "it is a sparse Matrix Market file, whose lines hold a row, a "
                                "column and a value; set `column = 3` for the values");
    while (cells_next(cells) && *cells->items->text.begin == '%')
        continue;
    uint64_t rows, columns;
    if (cells->count < 2 || number_parse(HARNESS_U64, cells->items[0].text, &rows) != NUMBER_OK ||
        number_parse(HARNESS_U64, cells->items[1].text, &columns) != NUMBER_OK)
        return error_set(error, "its Matrix Market header has no size line");
    table->stated_values = is_array ? rows * columns : 0;
    table->data = cells->next;
    return true;
}

static bool read_headings(struct text_table *table, struct cell_reader *cells, struct error *error)
{
    const struct typical_row row = find_typical_row(table->data, table->delimiter);
    size_t best_rank = 0;
    uint64_t doubtful_line = 0;
    struct span doubtful_text = {0};
    struct text_position first_doubtful = table->data;
    for (; cells_next(cells); table->data = cells->next) {
        /* An empty row is a missing value, unless a title or the header follows it. */
        while (span_length(cells->text) == 2 && memcmp(cells->text.begin, "\"\"", 2) == 0)
            if (!cells_next(cells))
                return true;
        struct span start = cells->text;
        if (cells->is_comment)
            offer_names(table, cells, &row, &best_rank);
        /* Other languages' comments too, unless they have a word for each column. */
        const bool may_name = row.count > 1 && !cells->numbers &&
                              (fits(cells, &row) || cells->count == row.count + 1);
        if (cells->is_comment || (!may_name && (span_take(&start, "%") || span_take(&start, "//"))))
            continue;
        const enum line_role role = find_role(table, cells, &row);
        if (role == LINE_DATA || (role == LINE_DOUBTFUL && table->options->has_skip))
            break;
        table->has_heading = true;
        if (role == LINE_NAMES) {
            offer_names(table, cells, &row, &best_rank);
            doubtful_line = 0; /* what stands above a header is not data */
        } else if (role == LINE_DOUBTFUL) {
            first_doubtful = doubtful_line ? first_doubtful : table->data;
            doubtful_line = cells->line;
            doubtful_text = cells->text;
        }
    }
    if (doubtful_line && table->header_width > 1 && table->columns[table->header_width - 1].name) {
        table->data = first_doubtful; /* what stands below a full header is data */
        return true;
    }
    return !doubtful_line ||
           table_require_skip(table, doubtful_line, doubtful_text, "a title or a header", error);
}

bool table_read_header(struct text_table *table, struct span text, struct error *error)
{
    struct text_position *start = &table->data;
    for (*start = (struct text_position){text, 0};
         start->lines_before < table->options->skip && span_length(start->rest);
         start->lines_before++)
        start->rest.begin = skip_line_end(find_line_end(start->rest.begin, text.end), text.end);
    const bool is_matrix_market =
        span_take(&(struct span){start->rest.begin, text.end}, "%%MatrixMarket");
    table->is_matrix_market = is_matrix_market;
    table->delimiter = (char)(is_matrix_market ? ' ' : cells_find_delimiter(*start));
    struct cell_reader cells;
    cells_open(&cells, *start, table->delimiter);
    const bool read = is_matrix_market ? read_matrix_market(table, &cells, error)
                                       : read_headings(table, &cells, error);
    cells_close(&cells);
    return read;
}
