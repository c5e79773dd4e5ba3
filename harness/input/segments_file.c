/* Reads the file that `segments_file` names. */
#include "input/segments.h"

#include "base/alloc.h"
#include "base/machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/param.h>
#include <sys/stat.h>

static bool allocate_offsets(struct segments_file *file, uint64_t segments, struct error *error)
{
    if (segments > JOB_MAX_RAGGED_SEGMENTS)
        return error_set(error, "it has %" PRIu64 " segments, and the limit is 2^30", segments);
    const uint64_t bytes = (segments + 1) * sizeof *file->offsets;
    file->ragged.count = segments;
    file->offsets = bytes <= machine_free_bytes() ? calloc(bytes, 1) : NULL;
    if (!file->offsets)
        error_set(error, "its offsets need %s of memory", text_bytes(bytes).text);
    return file->offsets;
}

static bool read_offsets(struct segments_file *file, struct error *error)
{
    const char *path = input_path(file->input);
    const int stated = input_stated_type(file->input);
    struct job job = {HARNESS_FOLD, .type = stated < 0 ? HARNESS_I64 : stated,
                      .n = INPUT_WHOLE_FILE};
    if (element_is_float(job.type))
        return error_set(error, "%s: it holds %s values, and offsets must be integers", path,
                         element_types[job.type].name);
    if (!input_check(file->input, &job, error))
        return false;
    if (!job.n)
        return error_set(error, "%s: it holds no offsets; even with no segments there is one, 0",
                         path);
    if (!allocate_offsets(file, job.n - 1, error))
        return error_prefix(error, "%s: ", path);
    if (!input_fill(file->input, &job, file->offsets, error))
        return false;
    for (uint64_t i = job.n; i-- > 0;) /* from the end, since they grow in place */
        file->offsets[i] = element_to_integer(job.type, element_load(job.type, file->offsets, i));
    return true;
}

/* Reads the whole numbers at the start of a line, and returns how many there were. */
static int take_numbers(const char *text, uint64_t numbers[static 3], int wanted)
{
    int count = 0;
    for (char *end; count < wanted; count++, text = end) {
        text += strspn(text, " \t");
        numbers[count] = strtoull(text, &end, 10);
        if (!is_digit(*text) || !strchr(" \t\r\n", *end))
            break;
    }
    return count;
}

struct matrix {
    bool is_mirrored; /* only one triangle is stored */
    uint64_t size[3]; /* rows, columns, entries */
    uint64_t entries_seen;
};

/* Counts the entries of row i in offsets[i + 1]. */
static bool take_matrix_line(struct segments_file *file, struct matrix *matrix, const char *text,
                             struct error *error)
{
    uint64_t at[3];
    if (!file->offsets) {
        if (take_numbers(text, matrix->size, 3) != 3)
            return error_set(error, "this line should give the rows, columns and entries");
        if (matrix->is_mirrored && matrix->size[0] != matrix->size[1])
            return error_set(error, "a symmetric matrix must be square");
        return allocate_offsets(file, matrix->size[0], error);
    }
    if (take_numbers(text, at, 2) != 2)
        return error_set(error, "this line should start with an entry's row and column");
    if (!at[0] || !at[1] || at[0] > matrix->size[0] || at[1] > matrix->size[1])
        return error_set(error,
                         "entry (%" PRIu64 ", %" PRIu64 ") is outside the %" PRIu64 "x%" PRIu64
                         " matrix, whose rows and columns count from 1",
                         at[0], at[1], matrix->size[0], matrix->size[1]);
    matrix->entries_seen++;
    file->offsets[at[0]]++;
    if (matrix->is_mirrored && at[0] != at[1])
        file->offsets[at[1]]++;
    return true;
}

static bool read_matrix(struct segments_file *file, FILE *stream, const char *banner,
                        struct error *error)
{
    const char *path = input_path(file->input);
    if (!strcasestr(banner, "coordinate"))
        return error_set(
            error, "%s:1: only a `coordinate` matrix has ragged rows; for a dense one, use `shape`",
            path);
    struct matrix matrix = {.is_mirrored =
                                strcasestr(banner, "symmetric") || strcasestr(banner, "hermitian")};
    char *line = NULL;
    bool ok = true;
    for (size_t room = 0, number = 2; ok && getline(&line, &room, stream) >= 0; number++) {
        const char *text = line + strspn(line, " \t\r\n");
        ok = !*text || *text == '%' || take_matrix_line(file, &matrix, text, error) ||
             error_prefix(error, "%s:%zu: ", path, number);
    }
    free(line);
    if (!ok || !file->offsets)
        return ok && error_set(error, "%s: it ends before the line that gives its size", path);
    for (uint64_t row = 0; row < file->ragged.count; row++)
        file->offsets[row + 1] += file->offsets[row];
    return matrix.entries_seen == matrix.size[2] ||
           error_set(error, "%s: it should hold %" PRIu64 " entries, and it holds %" PRIu64, path,
                     matrix.size[2], matrix.entries_seen);
}

static bool check_offsets(struct segments_file *file, struct error *error)
{
    const int64_t *offsets = file->offsets;
    if (offsets[0] != 0) /* NOLINT(clang-analyzer-core.NullDereference): error_set gives false */
        return error_set(error,
                         "its first offset is %" PRId64 ", not 0; give the index, from 0, at which "
                         "each segment starts, and then the number of elements",
                         offsets[0]);
    for (uint64_t i = 1; i <= file->ragged.count; i++) {
        if (offsets[i] < offsets[i - 1])
            return error_set(error,
                             "the offsets fall from %" PRId64 " to %" PRId64 " at value %" PRIu64
                             "; they must never decrease",
                             offsets[i - 1], offsets[i], i + 1);
        if ((uint64_t)offsets[i] > JOB_MAX_ELEMENTS)
            return error_set(error,
                             "value %" PRIu64 ", %" PRId64 ", is past the limit of 2^48 elements",
                             i + 1, offsets[i]);
        file->ragged.longest = MAX(file->ragged.longest, (uint64_t)(offsets[i] - offsets[i - 1]));
    }
    return true;
}

bool segments_file_read(struct segments_file *file, const char *name, const char *folder,
                        struct error *error)
{
    /* The first offset is 0, so the reader need not ask whether that line is a header. */
    const struct text_options options = {.has_skip = true};
    *file = (struct segments_file){.input = input_from_file(name, folder, &options)};
    const char *path = input_path(file->input);
    char banner[256] = "";
    struct stat status; /* opening a pipe would block; read_offsets says why it cannot be read */
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    const bool is_matrix =
        stream && fgets(banner, sizeof banner, stream) && strcasestr(banner, "%MatrixMarket");
    const bool read =
        is_matrix ? read_matrix(file, stream, banner, error) : read_offsets(file, error);
    if (stream)
        fclose(stream);
    return read && (check_offsets(file, error) || error_prefix(error, "%s: ", path));
}

void segments_file_describe(const struct segments_file *file, struct dictionary *lines)
{
    if (file->input)
        dictionary_take(lines,
                        alloc_format("%s: %" PRIu64 " segments with %" PRId64 " elements, %" PRIu64
                                     " in the longest",
                                     input_text(file->input), file->ragged.count,
                                     file->offsets[file->ragged.count], file->ragged.longest));
}

void segments_file_free(struct segments_file *file)
{
    input_free(file->input);
    free(file->offsets);
}
