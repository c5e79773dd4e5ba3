#include "experiment/plan.h"

#include "base/alloc.h"
#include "base/digest.h"
#include "base/hash.h"
#include "base/machine.h"
#include "experiment/expand.h"
#include "experiment/keys.h"
#include "model/lines.h"

#include <stdlib.h>
#include <string.h>

/* Nothing that grows with the rows is made until all of them are known to be within the limit. */
static bool count_cases(struct plan *plan, const struct experiment *experiment, size_t *count,
                        struct error *error)
{
    double rows = 0, bytes = 0;
    *count = 0;
    for (size_t i = 0; i < plan->section_count; i++) {
        const struct scope scope = experiment_scope(experiment, i);
        double cases, variants;
        if (!cases_count(&scope, &cases, error) ||
            !variants_list(&plan->sections[i], &scope, error) ||
            !params_expand(&plan->sections[i], &scope, false, &variants, error))
            return false;
        rows += cases * variants;
        if (rows > PLAN_MAX_ROWS) {
            error_set(error, "brings the run to %.15g rows, and the limit is 1,000,000", rows);
            return scope_locate(&scope, error);
        }
        bytes += cases * sizeof(struct plan_case) + variants * (sizeof(struct variant) + 64);
        if (!machine_require_bytes((uint64_t)bytes, error)) {
            error_prefix(error, "brings the run to %.15g rows, which ", rows);
            return scope_locate(&scope, error);
        }
        *count += (size_t)cases;
    }
    return params_check_shared(experiment, error);
}

/* The files that sections have named so far, so that each is read once. */
struct named_files {
    struct named_file {
        const struct setting *setting, *column, *skip;
        struct input *input;
    } * items;
    size_t count;
};

static struct input *file_input(struct named_files *files, struct setting *const *settings,
                                struct error *error)
{
    const struct setting *setting = settings[KEY_INPUT_FILE], *column = settings[KEY_COLUMN],
                         *skip = settings[KEY_SKIP];
    if (column && column->list.count > 2) {
        error_set(error,
                  "`column` takes one column, two for pairs, or `all`; use a section for each");
        setting_locate(column, 0, error);
        return NULL;
    }
    struct text_options options = {.skip = skip ? skip->whole : 0, .has_skip = skip};
    for (size_t i = 0; column && i < column->list.count; i++)
        options.columns[i] = column->list.items[i].text;
    const char *name = setting->list.items[0].text;
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(input_text(files->items[i].input), name) == 0 &&
            files->items[i].setting->folder == setting->folder &&
            files->items[i].column == column && files->items[i].skip == skip)
            return input_share(files->items[i].input);
    files->items = alloc_grow(files->items, files->count, sizeof *files->items);
    files->items[files->count] = (struct named_file){
        setting, column, skip, input_from_file(name, setting->folder, &options)};
    return files->items[files->count++].input;
}

static bool describe_section(const struct scope *scope, struct plan_section *section,
                             struct named_files *files, struct error *error)
{
    struct setting *const *settings = scope->settings;
    section->name = alloc_format("%s", scope->section->name);
    section->seed = settings[KEY_SEED]->whole;
    section->save_format = (enum save_format)settings[KEY_SAVE_FORMAT]->numbers.values[0];
    section->precision = settings[KEY_PRECISION]->real;
    section->max_time_s = settings[KEY_MAX_TIME]->real;
    section->warm_up_s = settings[KEY_WARM_UP]->real;
    section->timeout_s = settings[KEY_TIMEOUT] ? settings[KEY_TIMEOUT]->real : 0;
    section->samples = settings[KEY_SAMPLES] ? (unsigned)settings[KEY_SAMPLES]->whole : 0;
    section->launches = (unsigned)settings[KEY_LAUNCHES]->whole;
    const struct numbers *saves = &settings[KEY_SAVE]->numbers;
    for (size_t i = 0; i < saves->count; i++) {
        section->save_input |= saves->values[i] == SAVES_INPUT;
        section->save_output |= saves->values[i] == SAVES_OUTPUT;
    }
    const struct setting *segments = settings[KEY_SEGMENTS_FILE];
    if (segments && !segments_file_read(&section->segments, segments->list.items[0].text,
                                        segments->folder, error))
        return setting_locate(segments, 0, error);
    section->input =
        settings[KEY_INPUT_FILE]
            ? file_input(files, settings, error)
            : input_generated(settings[KEY_INPUT]->list.items[0].text, section->seed, error);
    return section->input;
}

static bool build(struct plan *plan, const struct experiment *experiment, struct error *error)
{
    size_t case_count;
    plan->section_count = experiment->selected_count;
    plan->sections = alloc_zeroed(plan->section_count, sizeof *plan->sections);
    if (!count_cases(plan, experiment, &case_count, error))
        return false;
    plan->cases = alloc_zeroed(case_count, sizeof *plan->cases);
    struct named_files files = {.count = 0};
    struct resolved_file resolved = {.changed_path = false};
    buffer_open(&resolved.buffer);
    bool ok = true;
    for (size_t i = 0; ok && i < plan->section_count; i++) {
        const struct scope scope = experiment_scope(experiment, i);
        struct plan_section *section = &plan->sections[i];
        ok = describe_section(&scope, section, &files, error) &&
             params_expand(section, &scope, true, &(double){0}, error) &&
             cases_expand(&scope, section, plan, error);
        resolved_add(&resolved, &scope);
    }
    plan->text = resolved_close(&resolved, experiment);
    free(files.items);
    return ok;
}

static uint64_t digest_text(uint64_t digest, const char *text)
{
    return digest_add(digest, text, strlen(text));
}

static uint64_t digest_section(uint64_t digest, const struct plan_section *section)
{
    const uint64_t wholes[] = {
        section->variant_count, section->seed,    section->save_input, section->save_output,
        section->save_format,   section->samples, section->launches,   input_digest(section->input),
    };
    const double reals[] = {section->precision, section->max_time_s, section->warm_up_s,
                            section->timeout_s};
    digest = digest_add(digest_add(digest, wholes, sizeof wholes), reals, sizeof reals);
    digest = digest_text(digest, section->name);
    if (section->segments.input)
        digest = digest_add(digest, section->segments.offsets,
                            (section->segments.ragged.count + 1) * sizeof(int64_t));
    if (!input_is_file(section->input))
        digest = digest_text(digest, input_text(section->input));
    for (size_t i = 0; i < section->variant_count; i++) {
        const struct variant *variant = &section->variants[i];
        digest = digest_text(digest_text(digest, variant->label), variant->backend->name);
        digest = digest_text(digest_text(digest, variant->name), variant->params_text);
        digest = hash_at(digest, variant->baseline_group);
    }
    return digest;
}

/* Of what the plan means: comments, spelling and the paths of files do not change it. */
static uint64_t fingerprint(const struct plan *plan)
{
    uint64_t digest = 0;
    for (size_t i = 0; i < plan->case_count; i++) {
        const struct plan_case *planned = &plan->cases[i];
        if (i == 0 || planned->section != planned[-1].section)
            digest = digest_section(digest, planned->section);
        for (const struct job_field *field = job_fields; field < job_fields + FIELD_COUNT; field++)
            digest = digest_add(digest, (const char *)&planned->job + field->offset, field->bytes);
        digest = hash_at(hash_at(digest, planned->timing), planned->cache);
    }
    return digest;
}

bool plan_load(struct plan *plan, const struct plan_request *request, struct error *error)
{
    *plan = (struct plan){.row_count = 0};
    struct experiment experiment;
    const bool loaded =
        experiment_load(&experiment, request, error) && build(plan, &experiment, error);
    experiment_free(&experiment);
    if (loaded)
        plan->fingerprint = fingerprint(plan);
    return loaded;
}

bool plan_fill_input(const struct plan_section *section, const struct job *job, void *input,
                     struct error *error)
{
    if (job->lengths.kind == SEGMENTS_GIVEN)
        memcpy(job_offsets(job, input), section->segments.offsets,
               (job->ragged.count + 1) * sizeof(int64_t));
    else if (job_is_ragged(job))
        segments_generate(job, section->seed, job_offsets(job, input));
    return input_fill(section->input, job, input, error);
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->section_count; i++) {
        struct plan_section *section = &plan->sections[i];
        for (size_t k = 0; k < section->variant_count; k++)
            free(section->variants[k].params_text);
        free(section->variants);
        free(section->listed);
        dictionary_free(&section->names);
        free(section->name);
        free(section->baseline_text);
        input_free(section->input);
        segments_file_free(&section->segments);
    }
    free(plan->sections);
    free(plan->cases);
    free(plan->text);
    *plan = (struct plan){.row_count = 0};
}
