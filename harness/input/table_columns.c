/* Chooses the columns of a text data file, and refuses a file that could be read in two ways. */
#include "input/table.h"

#include "base/buffer.h"
#include "input/grouping.h"

#include <inttypes.h>
#include <strings.h>

/* Lines whose cells may be pieces of single numbers, as in "1,5" or "1 234". */
struct split_numbers {
    struct span example;
    uint64_t line;
    bool ruled_out;
};

struct row_summary {
    uint64_t rows, values;
    uint64_t first_line;
    struct span first_text;
    size_t first_width, first_cells, second_width;
    uint64_t first_product; /* of the first row's cells if they are all counts, or else 0 */
    uint64_t first_last_cell;
    bool first_counts_from_0; /* its numbers are 0, 1, 2, ... */
    bool first_has_text;
    bool later_widths_differ, has_long_lines;
    int64_t last_index;
    uint64_t indexed_rows; /* at the top, whose first cells go up by 1 */
    struct split_numbers split;
};

static void summarise_first_row(struct row_summary *summary, const struct cell_reader *cells)
{
    summary->first_line = cells->line;
    summary->first_text = cells->text;
    summary->first_width = cells->used;
    summary->first_cells = cells->count;
    summary->first_has_text = cells->numbers < cells->filled;
    summary->first_product = 1;
    summary->first_counts_from_0 = true;
    for (size_t i = 0, numbers = 0; i < cells->used; i++) {
        uint64_t count = 0;
        const bool is_count = span_is_digits(cells->items[i].text) &&
                              number_parse(HARNESS_U64, cells->items[i].text, &count) == NUMBER_OK;
        summary->first_product *= count;
        summary->first_last_cell = count;
        summary->first_counts_from_0 &=
            cells->items[i].kind == CELL_TEXT || (is_count && count == numbers++);
    }
}

static void summarise_split_numbers(struct split_numbers *split, const struct cell_reader *cells)
{
    struct span rest = cells->text, number = rest;
    if (cells->delimiter == ' ') {
        while (number.begin < number.end && *number.begin == ' ')
            number.begin++;
        split->ruled_out = !grouping_is_thousands(number, ' ');
        if (span_length(cells->items->text) == 3 && !memmem(rest.begin, span_length(rest), " 0", 2))
            return; /* "644 535" is more likely two columns */
    } else {
        /* Each word that has a comma inside, as in "1,000, 2,000". */
        for (number.end = number.begin; !split->ruled_out && rest.begin < rest.end;) {
            struct span word = {rest.begin, memchr(rest.begin, ' ', span_length(rest)) ?: rest.end};
            rest.begin = word.end + (word.end < rest.end);
            word.end -= word.end > word.begin && word.end[-1] == ',';
            if (memchr(word.begin, ',', span_length(word)))
                split->ruled_out = !grouping_is_one_number(number = word, ",");
        }
    }
    if (!split->line && span_length(number))
        *split = (struct split_numbers){number, cells->line, split->ruled_out};
}

static void summarise_row(struct text_table *table, struct row_summary *summary,
                          const struct cell_reader *cells)
{
    summary->values += cells->filled;
    summary->has_long_lines |= cells->is_later_part;
    if (cells->is_later_part)
        return;
    if (summary->rows == 0)
        summarise_first_row(summary, cells);
    if (summary->rows == 1)
        summary->second_width = cells->used;
    summary->later_widths_differ |= summary->rows > 1 && cells->used != summary->second_width;
    table_column(table, cells->count - 1);
    for (size_t i = 0; i < cells->used; i++) {
        const struct text_cell *cell = &cells->items[i];
        table->columns[i].has_text |= cell->kind == CELL_TEXT;
        table->columns[i].numbers += cell->kind == CELL_NUMBER || cell->kind == CELL_FORMATTED;
        table->columns[i].decimals +=
            cell->kind == CELL_NUMBER && !span_is_digits(without_sign(cell->text));
    }
    int64_t index;
    if (summary->indexed_rows == summary->rows && cells->used > 1 &&
        number_parse(HARNESS_I64, cells->items->text, &index) == NUMBER_OK && index >= 0 &&
        (summary->rows == 0 || index - 1 == summary->last_index)) {
        summary->indexed_rows++;
        summary->last_index = index;
    }
    if (!summary->split.ruled_out && cells->used > 1)
        summarise_split_numbers(&summary->split, cells);
    summary->rows++;
}

static bool summarise_rows(struct text_table *table, struct row_summary *summary,
                           struct error *error)
{
    struct cell_reader cells;
    cells_open(&cells, table->data, table->delimiter);
    summary->split.ruled_out = table->delimiter != ' ' && table->delimiter != ',';
    while (cells_next(&cells))
        if (!cells.is_comment)
            summarise_row(table, summary, &cells);
    cells_close(&cells);
    table->fault_line = cells.quote_is_open ? cells.line : 0;
    if (cells.quote_is_open)
        return error_set(error, "a quotation mark is not closed");
    return summary->rows ||
           error_set(error, "it holds no line of numbers%s",
                     table->options->skip ? " after those that `skip` leaves out" : "");
}

static bool is_rectangular(const struct row_summary *summary)
{
    return summary->rows < 2 ||
           (!summary->later_widths_differ && summary->first_width == summary->second_width);
}

static bool check_split_numbers(struct text_table *table, const struct row_summary *summary,
                                bool integers, struct error *error)
{
    const bool is_comma = table->delimiter == ',';
    /* "2,1" or "1 234" on every line is just what a file of pairs should look like. */
    const bool may_be_pairs = table->pairs && (integers || !is_comma) && is_rectangular(summary) &&
                              summary->first_width == 2;
    if (!summary->split.line || summary->split.ruled_out || table->options->columns[0] ||
        may_be_pairs || (table->header_width > 1 && table->header_width >= summary->first_width) ||
        (!is_comma && summary->rows == 1))
        return true;
    table->fault_line = summary->split.line;
    return error_set(error,
                     "`%s` may be one number with a %sthousands separator. If so, write numbers "
                     "like 1234.5; if it is several numbers, set `column = all`",
                     span_excerpt(summary->split.example).text,
                     is_comma ? "decimal comma or a " : "");
}

/* What the first row may be instead of data, or NULL. */
static const char *first_row_may_be(const struct text_table *table,
                                    const struct row_summary *summary)
{
    if (summary->rows < 2 || table->is_matrix_market)
        return NULL;
    const uint64_t product = summary->first_product,
                   later_values = summary->values - summary->first_width;
    /* Above rows of two, only "N 2" can be their shape. */
    const bool is_first_pair = summary->first_width == 2 && is_rectangular(summary) &&
                               (summary->rows == 2 || summary->first_last_cell != 2);
    if (!table->header_width && summary->first_width <= 2 && !is_first_pair &&
        (product == later_values || (summary->first_width == 1 && product == summary->rows - 1)))
        return "a count of what follows";
    /* Two lines, of which the second is shorter, are a list that was wrapped. */
    if (!summary->first_has_text && !summary->later_widths_differ &&
        summary->first_width != summary->second_width &&
        (summary->rows > 2 || summary->first_width < summary->second_width) &&
        summary->first_cells == summary->first_width &&
        summary->first_cells != table->header_width * (table->header_width > 1) &&
        span_length(summary->first_text) < CELLS_PART_BYTES / 2)
        return "a size or a header, since every other line has another number of cells";
    for (size_t i = 0;
         !table->header_width && summary->first_counts_from_0 && i < summary->first_width; i++)
        if (table->columns[i].decimals == summary->rows - 1 &&
            table->columns[i].numbers == summary->rows)
            return "the header that pandas writes above unnamed columns";
    return NULL;
}

/* Ends the message with the columns that hold numbers, and how to choose among them. */
static bool fail_listing_columns(const struct text_table *table, struct error *error)
{
    enum { MOST_LISTED = 12 };
    struct buffer text;
    FILE *stream = buffer_open(&text);
    size_t listed = 0;
    for (size_t i = 0; i < table->column_count && listed <= MOST_LISTED; i++) {
        if (!column_is_data(&table->columns[i]))
            continue;
        fputs(listed++ ? ", " : ". The columns of numbers are ", stream);
        if (listed > MOST_LISTED)
            fputs("...", stream);
        else if (table->columns[i].name)
            fprintf(stream, "%zu \"%s\"", i + 1, excerpt_of(table->columns[i].name).text);
        else
            fprintf(stream, "%zu", i + 1);
    }
    const struct error cause = *error;
    error_set(error, "%s%s. Set `column` to %s, or to `all` to read them all row by row",
              cause.message, buffer_close(&text),
              table->pairs ? "two names or numbers" : "a name or a number");
    free(text.text);
    return false;
}

static bool choose_named(struct text_table *table, const char *name, struct error *error)
{
    uint64_t number = 0;
    size_t matches = 0, *chosen = &table->chosen[table->chosen_count++];
    if (span_is_digits(span_of(name)) &&
        number_parse(HARNESS_U64, span_of(name), &number) == NUMBER_OK && number >= 1 &&
        number <= table->column_count) {
        *chosen = number - 1;
        return true;
    }
    for (int any_case = 0; any_case < 2 && !matches; any_case++) {
        for (size_t i = 0; i < table->column_count; i++) {
            if (table->columns[i].name &&
                (any_case ? strcasecmp : strcmp)(table->columns[i].name, name) == 0) {
                *chosen = i;
                matches++;
            }
        }
    }
    if (matches == 1)
        return true;
    error_set(error, "it has %s `%s`", matches ? "several columns named" : "no column",
              excerpt_of(name).text);
    return fail_listing_columns(table, error);
}

static bool choose(struct text_table *table, const struct row_summary *summary, struct error *error)
{
    const char *const *names = (const char *const *)table->options->columns;
    const size_t wanted = table->pairs ? 2 : 1;
    size_t data[2], data_count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        const struct text_column *column = &table->columns[i];
        if (column_is_data(column) && data_count++ < 2)
            data[data_count - 1] = i;
        /* In a single row with no header, a word is more likely a mistake than a label. */
        table->needs_full_rows |= !column_is_data(column) &&
                                  (column->has_text || column->numbers) &&
                                  (summary->rows > 1 || table->header_width);
    }
    table->needs_even_rows = table->pairs && summary->rows > 1 &&
                             (data_count == 2 || (data_count == 3 && is_rectangular(summary)));
    if (names[0] && !text_options_want_all(table->options)) {
        table->needs_full_rows = true;
        if ((names[1] != NULL) != table->pairs && (names[1] || table->column_count > 1))
            return error_set(error, table->pairs
                                        ? "pairs are needed, so `column` must name two columns"
                                        : "`column` names two columns, which is only for `affine` "
                                          "and saxpy; name one, or write `all`");
        return choose_named(table, names[0], error) &&
               (!names[1] || choose_named(table, names[1], error));
    }
    if (data_count == 0)
        return error_set(error, "none of its columns holds numbers; its first row is `%s`",
                         span_excerpt(summary->first_text).text);
    if (names[0] || table->column_count == 1)
        return true;
    if (summary->rows >= 3 && summary->indexed_rows == summary->rows && !table->columns->is_index &&
        !(table->pairs && data_count == 2) && (!table->header_width || data_count == 1)) {
        error_set(error, "its first column counts the rows, so it may be an index and not data");
        return fail_listing_columns(table, error);
    }
    if (!table->has_heading && !table->needs_full_rows)
        return true;
    if (data_count != wanted) {
        error_set(error, "it has %zu column%s of numbers, and this case reads %s", data_count,
                  data_count == 1 ? "" : "s", table->pairs ? "two" : "one");
        return fail_listing_columns(table, error);
    }
    table->needs_full_rows = true;
    for (; table->chosen_count < wanted; table->chosen_count++)
        table->chosen[table->chosen_count] = data[table->chosen_count];
    return true;
}

bool table_choose_columns(struct text_table *table, bool integers, struct error *error)
{
    struct row_summary summary = {0};
    if (!summarise_rows(table, &summary, error) ||
        !check_split_numbers(table, &summary, integers, error))
        return false;
    const char *what = first_row_may_be(table, &summary);
    if (what && !table_require_skip(table, summary.first_line, summary.first_text, what, error))
        return false;
    if (table->stated_values && table->stated_values != summary.values)
        return error_set(error,
                         "its size line promises %" PRIu64 " values, and it holds %" PRIu64
                         "; to read those as they are, set `skip = %" PRIu64 "`",
                         table->stated_values, summary.values, table->data.lines_before);
    table->width = table->header_width ? table->header_width : summary.first_cells;
    return choose(table, &summary, error) &&
           (!summary.has_long_lines || !table->needs_full_rows ||
            error_set(error, "columns cannot be chosen from lines longer than 1 MiB"));
}
