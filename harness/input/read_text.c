/* Reads the values of a text file, from the columns that table.h chooses. */
#include "input/reading.h"

#include "base/alloc.h"
#include "base/encoding.h"
#include "input/grouping.h"
#include "input/table.h"

#include <inttypes.h>
#include <sys/param.h>

#define SKIP_HINT                                                                                  \
    ". If titles or units stand above the data, set `skip` to how many lines they take"

struct text_reader {
    struct read_request *request;
    struct text_table table;
    uint64_t first_line, last_line, delivered;
    bool has_point, has_comma, has_whole; /* how the values so far were written */
    bool has_plain_comma;                 /* one that cannot be a thousands separator */
    size_t held;
    harness_value block[READING_BLOCK];
};

static void flush(struct text_reader *reader)
{
    const struct read_request *request = reader->request;
    if (reader->delivered < request->wanted && reader->held)
        request->deliver(request->argument, reader->block, reader->delivered,
                         MIN(reader->held, request->wanted - reader->delivered));
    reader->delivered += reader->held;
    reader->held = 0;
}

static bool fail_cell(const struct text_reader *reader, const struct text_cell *cell,
                      enum number_status status, struct error *error)
{
    const struct label shown = span_excerpt(cell->text);
    if (status != NUMBER_MALFORMED)
        return number_fail(status, reader->request->type, cell->text, error);
    if (cell->kind == CELL_EMPTY)
        return error_set(error, "a cell is empty; fill in the missing value, or write nan");
    const char *hint = reader->table.fault_line > reader->first_line + 1 ? "" : SKIP_HINT;
    if (cells_mean_missing(cell->text))
        return error_set(error, "`%s` marks a missing value; fill it in, or write nan%s",
                         shown.text, hint);
    if (cell->kind == CELL_FORMATTED)
        return error_set(error,
                         "`%s` has a decimal comma, a thousands separator or a symbol; write "
                         "numbers like 1234.5",
                         shown.text);
    return error_set(error, "`%s` is not a number%s", shown.text, hint);
}

/* Decimal points and decimal commas in one file mean that one of them separates thousands. */
static bool check_decimal_mark(struct text_reader *reader, const struct text_cell *cell,
                               struct error *error)
{
    if (reader->table.delimiter != ';' && reader->table.delimiter != '\t')
        return true;
    const bool has_mark = memchr(cell->text.begin, '.', span_length(cell->text));
    reader->has_comma |= cell->had_decimal_comma;
    reader->has_point |= has_mark && !cell->had_decimal_comma;
    reader->has_whole |= !has_mark;
    reader->has_plain_comma |= cell->had_decimal_comma && !grouping_is_thousands(cell->text, '.');
    return !reader->has_comma || !reader->has_point ||
           error_set(error, "both `,` and `.` appear in numbers, so one may be a thousands "
                            "separator; write numbers like 1234.5");
}

static bool read_cell(struct text_reader *reader, const struct text_cell *cell, struct error *error)
{
    const harness_type type = reader->request->type;
    const enum number_status status = number_parse(
        type, cell->text, (char *)reader->block + reader->held * element_types[type].bytes);
    if (status != NUMBER_OK)
        return fail_cell(reader, cell, status, error);
    if (++reader->held == READING_BLOCK)
        flush(reader);
    return check_decimal_mark(reader, cell, error);
}

static bool is_summary(struct span label)
{
    static const char *const words[] = {"total", "totals", "grand total", "sum", "mean", "average"};
    return text_find(span_excerpt(label).text, words, COUNT_OF(words), sizeof *words) >= 0;
}

static bool read_row(struct text_reader *reader, const struct cell_reader *cells,
                     struct error *error)
{
    const struct text_table *table = &reader->table;
    const bool may_be_short = table->header_width && table->delimiter != ' ';
    if (table->needs_full_rows &&
        (cells->used > table->width || (cells->count < table->width && !may_be_short)))
        return error_set(error, "this line has %zu cells, and the %s has %zu" SKIP_HINT,
                         cells->count, table->header_width ? "header" : "first row", table->width);
    const struct text_cell empty = {span_of(""), CELL_EMPTY, false};
    for (size_t i = 0; i < table->chosen_count; i++)
        if (!read_cell(reader,
                       table->chosen[i] < cells->count ? &cells->items[table->chosen[i]] : &empty,
                       error))
            return false;
    /* A list may end its lines with a delimiter. In a row of full width, that is a missing value.
     */
    const size_t end =
        cells->count == table->width && !cells->is_later_part ? cells->count : cells->used;
    size_t taken = table->chosen_count;
    for (size_t i = 0; !table->chosen_count && i < end; i++) {
        const bool is_left_out = !cells->is_later_part && !column_is_data(&table->columns[i]) &&
                                 (table->needs_full_rows || cells->items[i].kind == CELL_EMPTY);
        if (!is_left_out && !read_cell(reader, &cells->items[i], error))
            return false;
        taken += !is_left_out;
    }
    return !table->needs_even_rows || taken % 2 == 0 ||
           error_set(error, "this line has an odd number of values, but pairs are needed");
}

static bool read_rows(struct text_reader *reader, struct error *error)
{
    const struct read_request *request = reader->request;
    struct text_table *table = &reader->table;
    struct cell_reader cells;
    cells_open(&cells, table->data, table->delimiter);
    bool read = true, ends_with_summary = false;
    uint64_t before_row = 0;
    while (read && !(request->trusted && reader->delivered >= request->wanted) &&
           cells_next(&cells)) {
        if (cells.is_comment)
            continue;
        table->fault_line = cells.line;
        reader->first_line = reader->first_line ? reader->first_line : cells.line;
        before_row = reader->delivered + reader->held;
        reader->last_line = before_row < request->wanted ? cells.line : reader->last_line;
        ends_with_summary = cells.items->kind == CELL_TEXT && is_summary(cells.items->text);
        read = read_row(reader, &cells, error);
    }
    cells_close(&cells);
    flush(reader);
    if (!read || request->trusted)
        return read;
    if (ends_with_summary && request->wanted == UINT64_MAX)
        return error_set(error,
                         "the last line may be a total of the others. Set `size = %" PRIu64
                         "` to leave it out, or `size = %" PRIu64 "` if it is data",
                         before_row >> request->pairs, reader->delivered >> request->pairs);
    table->fault_line = 0;
    if (table->delimiter == '\t' && reader->has_comma && reader->has_whole &&
        !reader->has_plain_comma)
        return error_set(error, "its commas are all followed by three digits, so they may be "
                                "thousands separators; write numbers like 1234.5");
    return !request->pairs || reader->delivered % 2 == 0 ||
           error_set(error, "it holds %" PRIu64 " values, an odd number, but pairs are needed",
                     reader->delivered);
}

static void describe(const struct text_reader *reader, char *text, size_t size)
{
    const struct text_table *table = &reader->table;
    const size_t named = table->chosen_count ? table->chosen_count
                                             : table->column_count == 1 && table->columns->name;
    int length =
        snprintf(text, size, " from %s",
                 named > 1                                       ? "columns "
                 : named                                         ? "column "
                 : table->has_heading && table->column_count > 1 ? "all columns of numbers, "
                                                                 : "");
    for (size_t i = 0; i < named; i++) {
        const char *name = table->columns[table->chosen[i]].name,
                   *after = i + 1 < named ? " and " : ", ";
        length += name ? snprintf(text + length, size - (size_t)length, "\"%s\"%s",
                                  excerpt_of(name).text, after)
                       : snprintf(text + length, size - (size_t)length, "%zu%s",
                                  table->chosen[i] + 1, after);
    }
    if (reader->last_line > reader->first_line)
        snprintf(text + length, size - (size_t)length, "lines %" PRIu64 " to %" PRIu64,
                 reader->first_line, reader->last_line);
    else
        snprintf(text + length, size - (size_t)length, "line %" PRIu64, reader->first_line);
}

bool read_text(struct read_request *request, struct error *error)
{
    struct text_reader reader = {.request = request,
                                 .table = {&request->options, .pairs = request->pairs}};
    struct span text = request->bytes;
    const bool read =
        encoding_check(&text,
                       ". If it is raw values of `type`, with no header, rename it to end in .bin",
                       error) &&
        table_read_header(&reader.table, text, error) &&
        table_choose_columns(&reader.table, !element_is_float(request->type), error) &&
        read_rows(&reader, error);
    if (read)
        describe(&reader, request->source, sizeof request->source);
    table_free(&reader.table);
    request->total = reader.delivered;
    const uint64_t line = reader.table.fault_line;
    return read || (line ? error_prefix(error, "%s:%" PRIu64 ": ", request->name, line)
                         : error_prefix(error, "%s: ", request->name));
}
