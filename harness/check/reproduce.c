#include "check/failure.h"

#include "base/alloc.h"
#include "input/save.h"
#include "results/output_folder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct reproduction {
    const struct checked_variant *checked;
    const struct test *test;
    struct label data_name, offsets_name; /* files beside the experiment, or "" */
};

__attribute__((format(printf, 4, 5))) static void put(FILE *stream, const char *indent,
                                                      const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stream, "%s%s = ", indent, key);
    vfprintf(stream, format, arguments);
    fputc('\n', stream);
    va_end(arguments);
}

static void put_variant(FILE *stream, const char *indent, const struct checked_variant *checked)
{
    const struct variant *variant = &checked->variant;
    const struct backend_info *backend = variant->backend;
    const char *quote = !strchr(checked->source, '/')  ? ""
                        : strchr(checked->source, '"') ? "'"
                                                       : "\"";
    put(stream, indent, "backends", "%s%s%s:%s", quote, checked->source, quote,
        backend->variants[variant->index].name);
    for (unsigned i = 0; i < backend->param_count; i++) {
        const struct param_info *param = &backend->params[i];
        if (variant->params[i] != param->default_value && param->variants >> variant->index & 1)
            fprintf(stream, "%s%s.%s = %s\n", indent, backend->name, param->name,
                    param_value_text(param, variant->params[i]).text);
    }
    if (checked->client.timeout_s > 0)
        put(stream, indent, "timeout", "%gs", checked->client.timeout_s);
}

static void put_job(FILE *stream, const char *indent, const struct job *job,
                    const char *offsets_name)
{
    struct label labels[FIELD_COUNT];
    const char *texts[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++) {
        labels[field] = job_field_text(job, field);
        texts[field] = labels[field].text;
    }
    texts[FIELD_SEGMENTS] = ""; /* it follows from the others */
    if (job->shape.rank)
        texts[FIELD_SIZE] = "";
    if (*offsets_name)
        texts[FIELD_SEGMENT_LENGTH] = "";
    for (int field = 0; field < FIELD_COUNT; field++)
        if (!job_field_is_usual(texts, field))
            put(stream, indent, field == FIELD_SIZE ? "size" : job_fields[field].column, "%s",
                texts[field]);
    if (*offsets_name)
        put(stream, indent, "segments_file", "%s", offsets_name);
}

static void put_experiment(FILE *stream, const char *indent,
                           const struct reproduction *reproduction)
{
    const struct test *test = reproduction->test;
    fprintf(stream, "%s[failure]\n", indent);
    put_variant(stream, indent, reproduction->checked);
    put_job(stream, indent, &test->job, reproduction->offsets_name.text);
    if (*reproduction->data_name.text)
        put(stream, indent, "input_file", "%s", reproduction->data_name.text);
    else if (test->input)
        put(stream, indent, "input", "%s", test->input);
    put(stream, indent, "seed", "%" PRIu64, test->seed);
    put(stream, indent, "timing", "%s", timing_names[test->timing]);
    put(stream, indent, "cache", "%s", cache_names[HARNESS_WARM]);
}

static bool save_experiment(const char *path, const struct reproduction *reproduction,
                            struct error *error)
{
    FILE *stream = fopen(path, "wxe");
    if (stream)
        put_experiment(stream, "", reproduction);
    return (stream && fclose(stream) == 0) ||
           error_set(error, "cannot write %s: %s", path, strerror(errno));
}

static bool save_data(const char *folder, struct pool *pool,
                      const struct reproduction *reproduction, struct error *error)
{
    const char *names[] = {reproduction->data_name.text, reproduction->offsets_name.text};
    const struct test test = test_as_run(reproduction->test);
    struct outcome outcome;
    if ((*names[0] || *names[1]) &&
        !test_make_inputs(&(struct test_inputs){0}, pool, &test, &outcome))
        return error_set(error, "%s", outcome.detail);
    bool saved = true;
    for (size_t i = 0; saved && i < COUNT_OF(names); i++) {
        char *path = alloc_format("%s/%s", folder, names[i]);
        saved = !*names[i] || (i ? save_offsets : save_input)(path, SAVE_NPY, &test.job,
                                                              pool_area(pool, AREA_INPUT), error);
        free(path);
    }
    return saved;
}

void reproduce_test(struct reproductions *saved, struct pool *pool,
                    const struct checked_variant *checked, const struct test *test)
{
    struct reproduction reproduction = {checked, test, {""}, {""}};
    saved->count++;
    if (test->special_count && test->job.n)
        reproduction.data_name = text_label("failure-%u.npy", saved->count);
    if (test->job.lengths.kind == SEGMENTS_GIVEN)
        reproduction.offsets_name = text_label("failure-%u-offsets.npy", saved->count);
    struct error error;
    if (!saved->folder)
        saved->folder = output_folder_make(NULL, "check", "", &error);
    char *path =
        saved->folder ? alloc_format("%s/failure-%u.ini", saved->folder, saved->count) : NULL;
    if (path && save_data(saved->folder, pool, &reproduction, &error) &&
        save_experiment(path, &reproduction, &error))
        printf("  To reproduce it: harness %s\n", path);
    else
        printf("  This experiment reproduces it, but was not saved: %s\n", error.message);
    put_experiment(stdout, "    ", &reproduction);
    free(path);
}
