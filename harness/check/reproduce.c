#include "check/failure.h"

#include "base/files.h"
#include "input/save.h"
#include "results/output_folder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The data that an experiment cannot generate, and finds in files beside it. */
enum { FILE_VALUES, FILE_OFFSETS, FILE_COUNT };

static void print_variant(FILE *stream, const struct checked_variant *checked)
{
    const struct variant *variant = &checked->variant;
    const struct backend_info *backend = variant->backend;
    const char *source = checked->source;
    const char *quote = !strchr(source, '/') ? "" : strchr(source, '"') ? "'" : "\"";
    fprintf(stream, "backends = %s%s%s:%s\n", quote, source, quote, variant->name);
    for (unsigned i = 0; i < backend->param_count; i++) {
        const struct param_info *param = &backend->params[i];
        if (variant->params[i] != param->default_value && param->variants >> variant->index & 1)
            fprintf(stream, "%s.%s = %s\n", backend->name, param->name,
                    param_value_text(param, variant->params[i]).text);
    }
    if (checked->client.timeout_s > 0)
        fprintf(stream, "timeout = %gs\n", checked->client.timeout_s);
}

/* The caller frees the text. */
static char *experiment_text(const struct checked_variant *checked, const struct test *test,
                             const struct label names[FILE_COUNT])
{
    struct buffer buffer;
    FILE *stream = buffer_open(&buffer);
    fputs("[failure]\n", stream);
    print_variant(stream, checked);
    struct label labels[FIELD_COUNT];
    const char *texts[FIELD_COUNT];
    job_field_texts(&test->job, labels, texts);
    texts[FIELD_SEGMENTS] = ""; /* it follows from the others */
    if (test->job.shape.rank)
        texts[FIELD_SIZE] = "";
    if (*names[FILE_OFFSETS].text) {
        texts[FIELD_SEGMENT_LENGTH] = "";
        fprintf(stream, "segments_file = %s\n", names[FILE_OFFSETS].text);
    }
    for (int field = 0; field < FIELD_COUNT; field++)
        if (!job_field_is_usual(texts, field))
            fprintf(stream, "%s = %s\n", field == FIELD_SIZE ? "size" : job_fields[field].column,
                    texts[field]);
    if (*names[FILE_VALUES].text)
        fprintf(stream, "input_file = %s\n", names[FILE_VALUES].text);
    else if (test->input)
        fprintf(stream, "input = %s\n", test->input);
    fprintf(stream, "seed = %" PRIu64 "\ntiming = %s\ncache = warm\n", test->seed,
            timing_names[test->timing]);
    return buffer_close(&buffer);
}

static bool save_data(const char *folder, struct pool *pool, struct test test,
                      const struct label names[FILE_COUNT], struct error *error)
{
    struct outcome outcome;
    bool saved = true;
    for (int file = 0; saved && file < FILE_COUNT; file++) {
        if (!*names[file].text)
            continue;
        if (!test_make_inputs(&(struct test_inputs){0}, pool, &test, &outcome))
            return error_set(error, "%s", outcome.detail);
        char *path = alloc_format("%s/%s", folder, names[file].text);
        saved = (file == FILE_VALUES ? save_input : save_offsets)(
            path, SAVE_NPY, &test.job, pool_area(pool, AREA_INPUT), error);
        free(path);
    }
    return saved;
}

void reproduce_test(struct reproductions *saved, struct pool *pool,
                    const struct checked_variant *checked, const struct test *test)
{
    struct label names[FILE_COUNT] = {{""}, {""}};
    saved->count++;
    if (test->special_count && test->job.n)
        names[FILE_VALUES] = text_label("failure-%u.npy", saved->count);
    if (test->job.lengths.kind == SEGMENTS_GIVEN)
        names[FILE_OFFSETS] = text_label("failure-%u-offsets.npy", saved->count);
    struct error error;
    if (!saved->folder)
        saved->folder = output_folder_make(NULL, "check", "", &error);
    char *path =
        saved->folder ? alloc_format("%s/failure-%u.ini", saved->folder, saved->count) : NULL;
    char *text = experiment_text(checked, test, names), *rest = text;
    if (path && save_data(saved->folder, pool, test_as_run(test), names, &error) &&
        files_write(path, text, &error))
        printf("  To reproduce it: harness %s\n", path);
    else
        printf("  This experiment reproduces it, but was not saved: %s\n", error.message);
    while (*rest)
        printf("    %s\n", strsep(&rest, "\n"));
    free(text);
    free(path);
}
