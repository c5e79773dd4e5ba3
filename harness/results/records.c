#include "results/records.h"

#include "base/alloc.h"
#include "base/span.h"
#include "base/utf8.h"
#include "model/element.h"
#include "model/status.h"

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE_BYTES = 16 << 20 };

/* Text that a spreadsheet would take for a formula is written after an apostrophe. So is such text
 * that already starts with one, so that the reader can always remove exactly one. */
static bool needs_apostrophe(const char *text)
{
    text += strspn(text, "' \n");
    return *text && strchr("=+-@\t\r", *text);
}

void records_write_text(FILE *stream, const char *text, bool guarded)
{
    char *repaired = utf8_repair(text);
    char *cell = alloc_format("%s%s", guarded && needs_apostrophe(repaired) ? "'" : "", repaired);
    if (strpbrk(cell, ",\"\r\n"))
        csv_fwrite(stream, cell, strlen(cell));
    else
        fputs(cell, stream);
    free(cell);
    free(repaired);
}

static void write_cell(FILE *stream, enum column_kind kind, const void *field)
{
    if (kind == COLUMN_STATUS) {
        fputs(status_names[*(const enum status *)field], stream);
    } else if (kind == COLUMN_COUNT || kind == COLUMN_REAL) {
        const double number = *(const double *)field;
        if (isfinite(number))
            fprintf(stream, kind == COLUMN_COUNT ? "%.0f" : "%.7g", number);
    } else if (*(const char *const *)field) {
        records_write_text(stream, *(const char *const *)field, kind != COLUMN_NUMERAL);
    }
}

void records_write_header(const struct schema *schema, FILE *stream)
{
    for (size_t i = 0; i < schema->column_count; i++)
        fprintf(stream, "%s%c", schema->columns[i].name, i + 1 < schema->column_count ? ',' : '\n');
}

void records_write(const struct schema *schema, FILE *stream, const void *records, size_t count)
{
    for (const char *record = records; count--; record += schema->record_bytes) {
        for (size_t i = 0; i < schema->column_count; i++) {
            write_cell(stream, schema->columns[i].kind, record + schema->columns[i].offset);
            fputc(i + 1 < schema->column_count ? ',' : '\n', stream);
        }
    }
}

void record_clear(const struct schema *schema, void *record)
{
    memset(record, 0, schema->record_bytes);
    for (size_t i = 0; i < schema->column_count; i++) {
        void *field = (char *)record + schema->columns[i].offset;
        const enum column_kind kind = schema->columns[i].kind;
        if (kind == COLUMN_COUNT || kind == COLUMN_REAL)
            *(double *)field = NAN;
        else if (kind != COLUMN_STATUS)
            *(const char **)field = "";
    }
}

struct record_reader {
    const struct schema *schema;
    struct dictionary *texts;
    record_fn *take;
    void *sink;
    struct error *error;
    int *column_at; /* the column of each header cell, or -1 */
    size_t header_cells, cell_count;
    size_t line, offset, record_start;
    bool past_header, failed;
    bool bad_cell; /* an error, unless its line was cut short */
    void *record;
};

static bool read_number(const struct column *column, const char *text, double *number,
                        struct error *error)
{
    char *end;
    *number = fabs(strtod(text, &end));
    const bool whole = *number == floor(*number) && *number < 0x1p63;
    if (end == text || *end || strchr(text, '-') == text || !(*number < 1e100) ||
        (column->kind == COLUMN_COUNT && !whole))
        return error_set(error,
                         "`%s` should be a %snumber from 0 up, with `.` as its decimal point",
                         column->name, column->kind == COLUMN_COUNT ? "whole " : "");
    return true;
}

/* pandas and R save 1 as 1.0, 100000 as 1e+05 and inf as Inf. This is how the harness writes it. */
static const char *usual_spelling(const char *text, struct label *storage)
{
    char *end;
    const harness_value number = {.f64 = strtod(text, &end)};
    if (*end || strpbrk(text, "xX") || span_is_digits(span_of(text + (*text == '-'))))
        return text;
    *storage = element_format(HARNESS_F64, number);
    return storage->text;
}

static bool read_cell(struct record_reader *reader, const struct column *column, const char *text)
{
    void *field = (char *)reader->record + column->offset;
    if (!column->required && (!*text || (column->kind != COLUMN_NAME && strcmp(text, "NA") == 0)))
        return true;
    struct label respelt;
    if (column->kind == COLUMN_NUMERAL || column->kind == COLUMN_NUMERAL_OR_TEXT)
        text = usual_spelling(text, &respelt);
    if (column->kind == COLUMN_COUNT || column->kind == COLUMN_REAL)
        return read_number(column, text, field, reader->error);
    if (column->kind == COLUMN_STATUS) {
        const int status = text_find(text, status_names, STATUS_COUNT, sizeof *status_names);
        *(enum status *)field = status < 0 ? STATUS_ERROR : (enum status)status;
        return status >= 0 || error_set(reader->error, "`%s` is not a known status", column->name);
    }
    if (*text) {
        char *repaired = utf8_repair(text + (*text == '\'' && needs_apostrophe(text)));
        *(const char **)field = dictionary_keep(reader->texts, repaired);
        free(repaired);
    }
    return *text || !column->required || error_set(reader->error, "`%s` is empty", column->name);
}

static void on_cell(void *cell, size_t length, void *argument)
{
    struct record_reader *reader = argument;
    const struct schema *schema = reader->schema;
    const char *text = length ? cell : "";
    const size_t position = reader->cell_count++;
    if (reader->failed || reader->bad_cell)
        return;
    if (!reader->past_header) {
        reader->column_at =
            alloc_grow(reader->column_at, reader->header_cells, sizeof *reader->column_at);
        reader->column_at[reader->header_cells++] =
            text_find(text, &schema->columns->name, schema->column_count, sizeof *schema->columns);
    } else if (position < reader->header_cells && reader->column_at[position] >= 0) {
        reader->bad_cell = !read_cell(reader, &schema->columns[reader->column_at[position]], text);
    }
}

static bool check_header(const struct record_reader *reader)
{
    for (size_t i = 0; i < reader->schema->column_count; i++) {
        const struct column *column = &reader->schema->columns[i];
        size_t times = 0;
        for (size_t position = 0; position < reader->header_cells; position++)
            times += reader->column_at[position] == (int)i;
        if (times > 1)
            return error_set(reader->error, "two columns are named `%s`", column->name);
        if (times == 0 && column->required)
            return error_set(reader->error,
                             "no column is named `%s`; a %s is UTF-8, with commas between cells",
                             column->name, reader->schema->file_name);
    }
    return true;
}

static void on_line_end(int terminator, void *argument)
{
    struct record_reader *reader = argument;
    const bool ended = terminator != -1;
    const size_t cells = reader->cell_count;
    reader->cell_count = 0;
    reader->record_start = reader->offset;
    if (reader->failed || (!ended && (cells < reader->header_cells || reader->bad_cell)))
        return;
    if (!reader->past_header)
        reader->failed = !check_header(reader);
    else if (!reader->bad_cell && cells != reader->header_cells)
        reader->failed = !error_set(reader->error, "%zu cells, where the header has %zu", cells,
                                    reader->header_cells);
    reader->failed |= reader->bad_cell;
    if (!reader->failed)
        reader->take(reader->sink, reader->past_header ? reader->record : NULL,
                     ended ? reader->offset : 0);
    reader->past_header = true;
    record_clear(reader->schema, reader->record);
}

static int is_never_space(unsigned char byte)
{
    (void)byte;
    return 0;
}

/* A line at a time, so that the callbacks know their offset in the file. */
static void parse_stream(struct record_reader *reader, struct csv_parser *parser, FILE *stream)
{
    char piece[4096];
    for (bool line_ended = true; !reader->failed;) {
        size_t length = 0;
        for (int byte = 0;
             byte != '\n' && length < sizeof piece && (byte = getc_unlocked(stream)) != EOF;)
            piece[length++] = (char)byte;
        if (length == 0)
            break;
        const bool has_mark = !reader->offset && length >= 3 && !memcmp(piece, "\xef\xbb\xbf", 3);
        const size_t skipped = has_mark ? 3 : 0;
        reader->line += line_ended;
        reader->offset += length;
        line_ended = piece[length - 1] == '\n';
        if (reader->offset - reader->record_start > LONGEST_LINE_BYTES)
            reader->failed = !error_set(reader->error, "the line is longer than 16 MiB");
        else if (csv_parse(parser, piece + skipped, length - skipped, on_cell, on_line_end,
                           reader) != length - skipped &&
                 !reader->failed)
            reader->failed = !error_set(reader->error, "a quotation mark is out of place");
    }
}

bool records_read(const struct schema *schema, const char *path, struct dictionary *texts,
                  record_fn *take, void *sink, struct error *error)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return error_set(error, "%s: %s", path, strerror(errno));
    struct record_reader reader = {.schema = schema,
                                   .texts = texts,
                                   .take = take,
                                   .sink = sink,
                                   .error = error,
                                   .record = alloc_zeroed(1, schema->record_bytes)};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_APPEND_NULL);
    csv_set_space_func(&parser, is_never_space);
    csv_set_blk_size(&parser, 1 << 16);
    parse_stream(&reader, &parser, stream);
    /* This fails, without passing the line on, if the file was cut inside a quoted cell. */
    csv_fini(&parser, on_cell, on_line_end, &reader);
    if (reader.failed)
        error_prefix(error, "%s:%zu: ", path, reader.line);
    else if (ferror(stream))
        reader.failed = !error_set(error, "%s: %s", path, strerror(errno));
    else if (!reader.past_header)
        reader.failed = !error_set(error, "%s: the file has no header line", path);
    csv_free(&parser);
    free(reader.column_at);
    free(reader.record);
    fclose(stream);
    return !reader.failed;
}
