#include "input/save.h"

#include "input/npy.h"
#include "input/reading.h"

#include <errno.h>
#include <math.h>
#include <sys/param.h>

const char *const save_format_names[SAVE_FORMAT_COUNT] = {[SAVE_NPY] = "npy", [SAVE_TXT] = "txt"};

struct table {
    harness_type type;
    const char *values;
    uint64_t rows;
    unsigned columns;
    bool by_column; /* all of the first column comes before the second */
};

static uint64_t index_of(const struct table *table, uint64_t position)
{
    return table->by_column ? position % 2 * table->rows + position / 2 : position;
}

static double value_at(const struct table *table, uint64_t position)
{
    const harness_value value = element_load(table->type, table->values, index_of(table, position));
    return element_is_float(table->type) ? element_to_real(table->type, value)
                                         : (double)element_to_integer(table->type, value);
}

/* True if the first line would be refused as a count or as pandas' header, which a sign prevents.
 */
static bool needs_sign(const struct table *table)
{
    const double first = value_at(table, 0),
                 last = value_at(table, table->rows * table->columns - 1);
    const double product = first * (table->columns > 1 ? value_at(table, 1) : 1);
    if (table->rows < 2 || signbit(first))
        return false;
    return product == (double)((table->rows - 1) * table->columns) ||
           (first == 0 && (table->columns > 1 || !(last == trunc(last) && fabs(last) < 0x1p53)));
}

static void write_text(FILE *stream, const struct table *table)
{
    for (uint64_t i = 0; i < table->rows * table->columns && !ferror(stream); i++) {
        const harness_value value = element_load(table->type, table->values, index_of(table, i));
        const struct label label = element_format(table->type, value);
        if (i == 0 && needs_sign(table))
            fputc('+', stream);
        fputs(label.text, stream);
        fputc((i + 1) % table->columns ? ' ' : '\n', stream);
    }
}

/* NumPy has no bf16, so that is written as the f32 of which it is the upper half. */
static void write_npy(FILE *stream, const struct table *table)
{
    const harness_type stored = table->type == HARNESS_BF16 ? HARNESS_F32 : table->type;
    const size_t bytes = element_types[table->type].bytes, width = element_types[stored].bytes;
    const uint64_t total = table->rows * table->columns;
    npy_write_header(stream, stored, table->rows, table->columns);
    char block[READING_BLOCK * sizeof(harness_value)] = {0};
    for (uint64_t first = 0; first < total && !ferror(stream); first += READING_BLOCK) {
        const size_t count = MIN(READING_BLOCK, total - first);
        for (size_t i = 0; i < count; i++)
            element_copy(block + (i + 1) * width - bytes,
                         table->values + index_of(table, first + i) * bytes, bytes);
        fwrite(block, width, count, stream);
    }
}

static bool save_table(const char *path, enum save_format format, const struct table *table,
                       struct error *error)
{
    FILE *stream = fopen(path, "we");
    if (!stream)
        return error_set(error, "cannot write %s: %s", path, strerror(errno));
    (format == SAVE_NPY ? write_npy : write_text)(stream, table);
    const bool failed = ferror(stream);
    if (fclose(stream) == 0 && !failed)
        return true;
    error_set(error, "cannot write %s: %s", path, strerror(errno));
    remove(path); /* text that is cut short would pass for a whole file */
    return false;
}

bool save_input(const char *path, enum save_format format, const struct job *job,
                const void *values, struct error *error)
{
    const struct table table = {job->type, values, job->n, job_values_per_element(job),
                                job->primitive == HARNESS_SAXPY};
    return save_table(path, format, &table, error);
}

bool save_output(const char *path, enum save_format format, const struct job *job,
                 const void *values, struct error *error)
{
    const struct table table = {job->type, values, job_output_count(job), 1, false};
    return save_table(path, format, &table, error);
}
