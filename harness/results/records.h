/* CSV files whose lines are structs, described by a table of columns. */
#ifndef HARNESS_RESULTS_RECORDS_H
#define HARNESS_RESULTS_RECORDS_H

#include "base/dictionary.h"
#include "base/error.h"

#include <stdio.h>

enum column_kind {
    COLUMN_TEXT,    /* const char *; a spreadsheet never takes it for a formula */
    COLUMN_NAME,    /* the same, but NA is a name here, and not R's mark for a missing cell */
    COLUMN_NUMERAL, /* const char *, holding a number that a double might not keep exactly */
    COLUMN_NUMERAL_OR_TEXT, /* const char *; like the one or the other, cell by cell */
    COLUMN_COUNT,           /* double, whole and not negative */
    COLUMN_REAL,            /* double, not negative */
    COLUMN_STATUS,          /* enum status */
};

struct column {
    const char *name;
    size_t offset;
    enum column_kind kind;
    bool required; /* a file without the column, or a line with it empty, is refused */
};

struct schema {
    const char *file_name;
    const struct column *columns;
    size_t column_count, record_bytes;
};

/* Makes every cell of a record missing: "" or NaN. */
void record_clear(const struct schema *schema, void *record);

/* One cell. If `guarded`, text that a spreadsheet would evaluate gets an apostrophe. */
void records_write_text(FILE *stream, const char *text, bool guarded);

void records_write_header(const struct schema *schema, FILE *stream);
void records_write(const struct schema *schema, FILE *stream, const void *records, size_t count);

/* Takes one record, or NULL for the header. `end` is the offset just past its line, or 0 for a
 * last line that has all its cells but no line end. */
typedef void record_fn(void *sink, const void *record, size_t end);

/* Finds columns by name, passes over unknown ones, and leaves absent ones missing. A last line
 * that was cut short is dropped. Text is valid UTF-8, never NULL, and kept in `texts`. */
bool records_read(const struct schema *schema, const char *path, struct dictionary *texts,
                  record_fn *take, void *sink, struct error *error);

#endif
