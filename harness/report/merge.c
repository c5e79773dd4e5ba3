#include "report/merge.h"

#include "base/alloc.h"
#include "base/files.h"

#include <stdlib.h>

static void copy_sample(void *stream, const void *record, size_t end)
{
    if (record && end)
        records_write(&sample_schema, stream, record, 1);
}

static bool fill(FILE *stream, const struct schema *sheet, struct joined *joined,
                 struct error *error)
{
    records_write_header(sheet, stream);
    for (struct joined_run *run = joined->runs; run < joined->runs + joined->run_count; run++) {
        if (sheet == &fact_schema)
            records_write(sheet, stream, run->whole.facts, run->whole.fact_count);
        else if (sheet != &sample_schema)
            records_write(sheet, stream, run->whole.rows, run->whole.row_count);
        for (size_t i = 0; sheet == &sample_schema && i < run->part_count; i++)
            if (!saved_read_samples(&run->parts[i], copy_sample, stream, error))
                return false;
    }
    return true;
}

static bool write_schema(const struct schema *sheet, struct joined *joined, const char *out,
                         struct error *error)
{
    char *path = alloc_format("%s/%s", out, sheet->file_name);
    FILE *stream = files_create(path, error);
    const bool fine =
        stream && files_finish(stream, path, fill(stream, sheet, joined, error), error);
    free(path);
    return fine;
}

static bool copy_experiment(const char *folder, const char *out, struct error *error)
{
    struct buffer experiment;
    if (!files_read(folder, SAVED_EXPERIMENT, &experiment))
        return true;
    char *path = alloc_format("%s/%s", out, SAVED_EXPERIMENT);
    const bool fine = files_write(path, experiment.text, error);
    free(path);
    free(experiment.text);
    return fine;
}

bool merge_write(struct joined *joined, const char *out, struct error *error)
{
    if (joined->run_count > 1)
        return write_schema(&joined_row_schema, joined, out, error);
    return files_are_same(joined->runs->parts->folder, out) ||
           (copy_experiment(joined->runs->parts->folder, out, error) &&
            write_schema(&row_schema, joined, out, error) &&
            write_schema(&fact_schema, joined, out, error) &&
            write_schema(&sample_schema, joined, out, error));
}
