#include "check/reproduce.h"

#include "base/alloc.h"
#include "input/save.h"
#include "results/output_folder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct experiment {
    const struct candidate *candidate;
    const struct trial *trial;
    const char *data_name; /* or NULL */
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

static void put_variant(FILE *stream, const char *indent, const struct candidate *candidate)
{
    const struct variant *variant = &candidate->variant;
    const struct backend_info *backend = variant->backend;
    const char *quote = !strchr(candidate->source, '/')  ? ""
                        : strchr(candidate->source, '"') ? "'"
                                                         : "\"";
    put(stream, indent, "backends", "%s%s%s:%s", quote, candidate->source, quote,
        backend->variants[variant->index].name);
    for (unsigned i = 0; i < backend->param_count; i++) {
        const struct param_info *param = &backend->params[i];
        if (variant->params[i] != param->default_value && param->variants >> variant->index & 1)
            fprintf(stream, "%s%s.%s = %s\n", indent, backend->name, param->name,
                    param_value_text(param, variant->params[i]).text);
    }
    if (candidate->client.timeout_s > 0)
        put(stream, indent, "timeout", "%gs", candidate->client.timeout_s);
}

static void put_job(FILE *stream, const char *indent, const struct job *job)
{
    for (int field = 0; field < FIELD_COUNT; field++)
        if (job_has(job, field) && field != FIELD_SEGMENTS)
            put(stream, indent, field == FIELD_SIZE ? "size" : job_fields[field].column, "%s",
                job_field_text(job, field).text);
}

static void put_experiment(FILE *stream, const char *indent, const struct experiment *experiment)
{
    const struct trial *trial = experiment->trial;
    fprintf(stream, "%s[failure]\n", indent);
    put_variant(stream, indent, experiment->candidate);
    put_job(stream, indent, &trial->job);
    if (experiment->data_name)
        put(stream, indent, "input_file", "%s", experiment->data_name);
    else if (trial->input)
        put(stream, indent, "input", "%s", trial->input);
    put(stream, indent, "seed", "%" PRIu64, trial->seed);
    put(stream, indent, "timing", "%s", timing_names[trial->timing]);
    put(stream, indent, "cache", "%s", cache_names[HARNESS_WARM]);
}

static bool save_experiment(const char *path, const struct experiment *experiment,
                            struct error *error)
{
    FILE *stream = fopen(path, "wxe");
    if (stream)
        put_experiment(stream, "", experiment);
    return (stream && fclose(stream) == 0) ||
           error_set(error, "cannot write %s: %s", path, strerror(errno));
}

static bool save_data(const char *folder, struct pool *pool, const struct experiment *experiment,
                      struct error *error)
{
    struct outcome outcome;
    if (!trial_pose(&(struct posed_trial){0}, pool, experiment->trial, &outcome))
        return error_set(error, "%s", outcome.detail);
    char *path = alloc_format("%s/%s", folder, experiment->data_name);
    const bool saved =
        save_input(path, SAVE_NPY, &experiment->trial->job, pool_area(pool, AREA_INPUT), error);
    free(path);
    return saved;
}

void reproduce_trial(struct reproductions *saved, struct pool *pool,
                     const struct candidate *candidate, const struct trial *trial)
{
    char data_name[32];
    snprintf(data_name, sizeof data_name, "failure-%u.npy", ++saved->count);
    const struct experiment experiment = {candidate, trial,
                                          trial->has_spot && trial->job.n ? data_name : NULL};
    struct error error;
    if (!saved->folder)
        saved->folder = output_folder_make(NULL, "check", "", &error);
    char *path =
        saved->folder ? alloc_format("%s/failure-%u.ini", saved->folder, saved->count) : NULL;
    if (path && (!experiment.data_name || save_data(saved->folder, pool, &experiment, &error)) &&
        save_experiment(path, &experiment, &error))
        printf("  To reproduce it: harness %s\n", path);
    else
        printf("  This experiment reproduces it, but was not saved: %s\n", error.message);
    put_experiment(stdout, "    ", &experiment);
    free(path);
}
