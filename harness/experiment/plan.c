#include "experiment/plan.h"

#include "base/alloc.h"
#include "experiment/cases.h"
#include "experiment/fingerprint.h"
#include "experiment/keys.h"
#include "experiment/params.h"
#include "experiment/transcript.h"

#include <stdlib.h>
#include <string.h>

/* Counts the section's entries, and unless `section` is NULL, makes them. */
static bool expand_entries(const struct scope *scope, double *count, struct plan_section *section,
                           struct error *error)
{
    struct lineup lineup;
    bool sound = lineup_build(&lineup, scope, error);
    *count = 0;
    for (size_t i = 0; sound && i < lineup.count; i++)
        sound = params_expand(scope, &lineup.members[i], count, section, error);
    sound = sound && params_check_unused(scope->selection, scope, &lineup, error);
    if (sound && section)
        section->baseline_text = alloc_format("%s", lineup.baseline_text);
    lineup_free(&lineup);
    return sound;
}

/* Nothing that grows with the rows is made until all of them are known to be within the limit. */
static bool count_cases(const struct selection *selection, size_t *count, struct error *error)
{
    double rows = 0;
    *count = 0;
    for (size_t i = 0; i < selection->section_count; i++) {
        const struct scope scope = selection_scope(selection, i);
        double cases, entries;
        if (!cases_count(&scope, &cases, error) || !expand_entries(&scope, &entries, NULL, error))
            return false;
        rows += cases * entries;
        if (rows > PLAN_MAX_ROWS) {
            error_set(error, "brings the run to %.15g rows, and the limit is 1,000,000", rows);
            return scope_blame(&scope, error);
        }
        *count += (size_t)cases;
    }
    return params_check_unused(selection, NULL, NULL, error);
}

/* The files that sections have named so far, so that each is read once. */
struct files {
    struct named_file {
        const struct setting *setting;
        struct input *input;
    } * items;
    size_t count;
};

static struct input *file_input(struct files *files, const struct setting *setting)
{
    const char *name = setting->list.items[0].text;
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(input_text(files->items[i].input), name) == 0 &&
            files->items[i].setting->folder == setting->folder)
            return input_share(files->items[i].input);
    files->items = alloc_grow(files->items, files->count, sizeof *files->items);
    files->items[files->count] =
        (struct named_file){setting, input_from_file(name, setting->folder)};
    return files->items[files->count++].input;
}

static bool describe_section(const struct scope *scope, struct plan_section *section,
                             struct files *files, struct error *error)
{
    struct setting *const *settings = scope->settings;
    *section = (struct plan_section){
        .name = alloc_format("%s", scope->section->name),
        .seed = settings[KEY_SEED]->whole,
        .save_format = (enum save_format)settings[KEY_SAVE_FORMAT]->sweep.values[0],
        .precision = settings[KEY_PRECISION]->real,
        .max_time_s = settings[KEY_MAX_TIME]->real,
        .warm_up_s = settings[KEY_WARM_UP]->real,
        .timeout_s = settings[KEY_TIMEOUT] ? settings[KEY_TIMEOUT]->real : 0,
        .samples = settings[KEY_SAMPLES] ? (unsigned)settings[KEY_SAMPLES]->whole : 0,
        .launches = (unsigned)settings[KEY_LAUNCHES]->whole,
    };
    const struct sweep *saves = &settings[KEY_SAVE]->sweep;
    for (size_t i = 0; i < saves->count; i++) {
        section->save_input |= saves->values[i] == SAVES_INPUT;
        section->save_output |= saves->values[i] == SAVES_OUTPUT;
    }
    section->input =
        settings[KEY_INPUT_FILE]
            ? file_input(files, settings[KEY_INPUT_FILE])
            : input_generated(settings[KEY_INPUT]->list.items[0].text, section->seed, error);
    return section->input;
}

static bool build(struct plan *plan, const struct selection *selection, struct error *error)
{
    size_t case_count;
    if (!count_cases(selection, &case_count, error))
        return false;
    plan->sections = alloc_zeroed(selection->section_count, sizeof *plan->sections);
    plan->cases = alloc_zeroed(case_count, sizeof *plan->cases);
    struct files files = {.count = 0};
    struct transcript transcript;
    transcript_open(&transcript);
    bool sound = true;
    while (sound && plan->section_count < selection->section_count) {
        const struct scope scope = selection_scope(selection, plan->section_count);
        struct plan_section *section = &plan->sections[plan->section_count++];
        double entries;
        sound = describe_section(&scope, section, &files, error) &&
                expand_entries(&scope, &entries, section, error) &&
                cases_expand(&scope, section, plan, error);
        transcript_add(&transcript, &scope);
    }
    plan->text = transcript_close(&transcript, selection);
    free(files.items);
    return sound;
}

bool plan_load(struct plan *plan, const struct plan_request *request, struct error *error)
{
    *plan = (struct plan){.row_count = 0};
    struct selection selection;
    const bool loaded =
        selection_load(&selection, request, error) && build(plan, &selection, error);
    selection_free(&selection);
    if (loaded)
        plan->fingerprint = fingerprint_plan(plan);
    return loaded;
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->section_count; i++) {
        struct plan_section *section = &plan->sections[i];
        for (size_t k = 0; k < section->entry_count; k++) {
            free(section->entries[k].label);
            free(section->entries[k].variant_name);
            free(section->entries[k].params_text);
        }
        free(section->entries);
        free(section->name);
        free(section->baseline_text);
        input_free(section->input);
    }
    free(plan->sections);
    free(plan->cases);
    free(plan->text);
    *plan = (struct plan){.row_count = 0};
}
