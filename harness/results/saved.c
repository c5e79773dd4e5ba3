#include "results/saved.h"

#include "base/alloc.h"

#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void take_row(void *sink, const void *record, size_t end)
{
    struct saved_run *run = sink;
    const struct row *row = record;
    if (row) {
        run->rows = alloc_grow(run->rows, run->row_count, sizeof *run->rows);
        run->rows[run->row_count++] = *row;
    }
    if (end && (!row || (double)(run->row_count - run->whole_rows) == row->case_rows)) {
        run->whole_rows = run->row_count;
        run->whole_bytes = end;
    }
}

void saved_add_fact(struct saved_run *run, const char *key, const char *value)
{
    run->facts = alloc_grow(run->facts, run->fact_count, sizeof *run->facts);
    run->facts[run->fact_count++] =
        (struct fact){dictionary_keep(&run->texts, key), dictionary_keep(&run->texts, value)};
}

bool saved_has_fact(const struct saved_run *run, struct fact fact)
{
    for (size_t i = 0; i < run->fact_count; i++)
        if (!strcmp(run->facts[i].key, fact.key) && !strcmp(run->facts[i].value, fact.value))
            return true;
    return false;
}

static void take_fact(void *sink, const void *record, size_t end)
{
    struct saved_run *run = sink;
    const struct fact *fact = record;
    if (fact)
        saved_add_fact(run, fact->key, fact->value);
    if (end)
        run->fact_bytes = end;
}

static bool read_if_there(struct saved_run *run, const struct schema *schema, record_fn *take,
                          void *sink, struct error *error)
{
    char *path = alloc_format("%s/%s", run->folder, schema->file_name);
    const bool fine = !run->owns_folder || access(path, F_OK) != 0 ||
                      records_read(schema, path, &run->texts, take, sink, error);
    free(path);
    return fine;
}

static bool check_version(const struct saved_run *run, struct error *error)
{
    const long version = strtol(saved_fact(run, "format_version"), NULL, 10);
    return version <= SAVED_FORMAT_VERSION ||
           error_set(error,
                     "%s is in format %ld, and this harness reads formats up to %d; use a newer "
                     "release",
                     run->folder, version, SAVED_FORMAT_VERSION);
}

bool saved_load(struct saved_run *run, const char *path, struct error *error)
{
    *run = (struct saved_run){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return error_set(error, "%s: %s", path, strerror(errno));
    const bool is_folder = S_ISDIR(status.st_mode);
    char *file =
        alloc_format("%s%s%s", path, is_folder ? "/" : "", is_folder ? row_schema.file_name : "");
    char *scratch = alloc_format("%s", file);
    const char *slash = strrchr(file, '/');
    run->owns_folder = strcmp(slash ? slash + 1 : file, row_schema.file_name) == 0;
    run->folder = alloc_format("%s", run->owns_folder ? dirname(scratch) : path);
    const bool fine = read_if_there(run, &fact_schema, take_fact, run, error) &&
                      check_version(run, error) &&
                      records_read(&row_schema, file, &run->texts, take_row, run, error);
    free(scratch);
    free(file);
    return fine;
}

static int by_row(const void *a, const void *b)
{
    const double left = ((const struct row *)a)->row, right = ((const struct row *)b)->row;
    return (left > right) - (left < right);
}

bool saved_sort_rows(struct saved_run *run, struct error *error)
{
    struct row *rows = run->rows;
    if (rows)
        qsort(rows, run->row_count, sizeof *rows, by_row);
    for (size_t i = 1; rows && i < run->row_count; i++)
        if (rows[i].row == rows[i - 1].row)
            return error_set(error,
                             "%s: row %.0f is there twice, so this is more than one run; give "
                             "each run's own folder",
                             run->folder, rows[i].row);
    return true;
}

void saved_free(struct saved_run *run)
{
    free(run->folder);
    free(run->rows);
    free(run->facts);
    dictionary_free(&run->texts);
}

const char *saved_fact(const struct saved_run *run, const char *key, ...)
{
    char name[1024];
    va_list arguments;
    va_start(arguments, key);
    vsnprintf(name, sizeof name, key, arguments);
    va_end(arguments);
    for (size_t i = 0; i < run->fact_count; i++)
        if (strcmp(run->facts[i].key, name) == 0)
            return run->facts[i].value;
    return "";
}

bool saved_read_samples(struct saved_run *run, record_fn *take, void *sink, struct error *error)
{
    return read_if_there(run, &sample_schema, take, sink, error);
}
