#include "results/resume.h"

#include "base/alloc.h"
#include "base/buffer.h"

#include <string.h>

struct sample_cut {
    struct dictionary finished_rows;
    double row; /* that of the last sample kept */
    size_t bytes;
};

static char *row_key(double row)
{
    return alloc_format("%.0f", row);
}

/* A case's samples are written before its rows, so those without a row are at the end. */
static void keep_if_finished(void *sink, const void *record, size_t end)
{
    struct sample_cut *keep = sink;
    const struct sample *sample = record;
    if (sample && sample->row != keep->row) {
        char *key = row_key(sample->row);
        if (dictionary_find(&keep->finished_rows, key) < keep->finished_rows.count)
            keep->row = sample->row;
        free(key);
    }
    if (end && (!sample || sample->row == keep->row))
        keep->bytes = end;
}

bool resume_measure_samples(struct saved_run *saved, size_t *sample_bytes, struct error *error)
{
    /* Only the last case can be half written. Anything more is the user's edit: keep it. */
    for (size_t i = saved->whole_rows; i < saved->row_count; i++)
        if (saved->rows[i].case_number != saved->rows[saved->whole_rows].case_number)
            return error_set(error, "rows of results.csv have been removed or reordered");
    struct sample_cut keep = {.row = -1};
    for (size_t i = 0; i < saved->whole_rows; i++)
        dictionary_take(&keep.finished_rows, row_key(saved->rows[i].row));
    const bool fine = saved_read_samples(saved, keep_if_finished, &keep, error);
    dictionary_free(&keep.finished_rows);
    *sample_bytes = keep.bytes;
    return fine;
}

bool resume_check_header(const char *folder, const struct schema *schema, struct error *error)
{
    struct buffer header;
    records_write_header(schema, buffer_open(&header));
    const char *expected = buffer_close(&header);
    char *path = alloc_format("%s/%s", folder, schema->file_name);
    FILE *stream = fopen(path, "re");
    /* R quotes the names, and spreadsheets add a byte order mark and a CR. */
    for (int byte; stream && *expected && (byte = fgetc(stream)) != EOF;
         expected += byte == *expected)
        if (byte != *expected && !strchr("\"\r\xef\xbb\xbf", byte))
            break;
    const bool same = !*expected;
    if (stream)
        fclose(stream);
    free(path);
    free(header.text);
    return same || error_set(error,
                             "the columns of %s have been changed; if pandas or R saved it, save "
                             "it without the index",
                             schema->file_name);
}
