#include "input/save.h"

#include "input/npy.h"
#include "input/reading.h"
#include "model/lines.h"

#include <errno.h>
#include <math.h>
#include <sys/param.h>

const char *const save_format_names[SAVE_FORMAT_COUNT] = {[SAVE_NPY] = "npy", [SAVE_TXT] = "txt"};

struct saved_array {
    harness_type type;
    const char *values;
    struct shape shape;
    uint64_t rows;
    unsigned columns;
    bool by_column; /* all of the first column comes before the second */
};

static uint64_t index_of(const struct saved_array *array, uint64_t position)
{
    return array->by_column ? position % 2 * array->rows + position / 2 : position;
}

static double value_at(const struct saved_array *array, uint64_t position)
{
    const harness_value value = element_load(array->type, array->values, index_of(array, position));
    return element_is_float(array->type) ? element_to_real(array->type, value)
                                         : (double)element_to_integer(array->type, value);
}

/* True if the first line would be refused as a count or as pandas' header, which a sign prevents.
 */
static bool needs_sign(const struct saved_array *array)
{
    const double first = value_at(array, 0),
                 last = value_at(array, array->rows * array->columns - 1);
    const double product = first * (array->columns > 1 ? value_at(array, 1) : 1);
    if (array->rows < 2 || signbit(first))
        return false;
    return product == (double)((array->rows - 1) * array->columns) ||
           (first == 0 && (array->columns > 1 || !(last == trunc(last) && fabs(last) < 0x1p53)));
}

static void write_text(FILE *stream, const struct saved_array *array)
{
    for (uint64_t i = 0; i < array->rows * array->columns && !ferror(stream); i++) {
        const harness_value value = element_load(array->type, array->values, index_of(array, i));
        const struct label label = element_format(array->type, value);
        if (i == 0 && needs_sign(array))
            fputc('+', stream);
        fputs(label.text, stream);
        fputc((i + 1) % array->columns ? ' ' : '\n', stream);
    }
}

/* NumPy has no bf16, so that is written as the f32 of which it is the upper half. */
static void write_npy(FILE *stream, const struct saved_array *array)
{
    const harness_type stored = array->type == HARNESS_BF16 ? HARNESS_F32 : array->type;
    const size_t bytes = element_types[array->type].bytes, width = element_types[stored].bytes;
    const uint64_t total = array->rows * array->columns;
    npy_write_header(stream, stored, &array->shape, array->columns == 2);
    char block[READING_BLOCK * sizeof(harness_value)] = {0};
    for (uint64_t first = 0; first < total && !ferror(stream); first += READING_BLOCK) {
        const size_t count = MIN(READING_BLOCK, total - first);
        for (size_t i = 0; i < count; i++)
            element_copy(block + (i + 1) * width - bytes,
                         array->values + index_of(array, first + i) * bytes, bytes);
        fwrite(block, width, count, stream);
    }
}

static bool save_array(const char *path, enum save_format format, const struct saved_array *array,
                       struct error *error)
{
    FILE *stream = fopen(path, "we");
    if (!stream)
        return error_set(error, "cannot write %s: %s", path, strerror(errno));
    (format == SAVE_NPY ? write_npy : write_text)(stream, array);
    const bool failed = ferror(stream);
    if (fclose(stream) == 0 && !failed)
        return true;
    error_set(error, "cannot write %s: %s", path, strerror(errno));
    remove(path); /* text that is cut short would pass for a whole file */
    return false;
}

static struct shape shape_or_flat(struct shape shape, uint64_t count)
{
    return shape.rank ? shape : (struct shape){1, {count}};
}

bool save_input(const char *path, enum save_format format, const struct job *job,
                const void *values, struct error *error)
{
    const struct saved_array array = {job->type,
                                      values,
                                      shape_or_flat(job->shape, job->n),
                                      job->n,
                                      job_values_per_element(job),
                                      job_has_separate_pairs(job)};
    return save_array(path, format, &array, error);
}

bool save_offsets(const char *path, enum save_format format, const struct job *job,
                  const void *input, struct error *error)
{
    const uint64_t count = job->ragged.count + 1;
    const struct saved_array array = {
        HARNESS_I64, (const char *)job_lines(job, input).offsets, {1, {count}}, count, 1, false};
    return save_array(path, format, &array, error);
}

bool save_output(const char *path, enum save_format format, const struct job *job,
                 const void *values, struct error *error)
{
    struct shape shape = {.rank = 0};
    for (unsigned i = 0; i < job->shape.rank; i++)
        if (i != job->axis || primitives[job->primitive].array_output)
            shape.dimensions[shape.rank++] = job->shape.dimensions[i];
    const uint64_t count = job_output_count(job);
    const struct saved_array array = {
        job_out_type(job), values, shape_or_flat(shape, count), count, 1, false};
    return save_array(path, format, &array, error);
}
