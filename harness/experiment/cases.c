#include "experiment/expand.h"

#include "base/alloc.h"
#include "experiment/keys.h"
#include "input/literal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* The combinations of a section's keys that take words: jobs that lack their size and scalars. */
struct job_list {
    struct job *jobs;
    size_t count;
    const char *why_meaningless; /* for one that was left out */
};

/* The last varies fastest. */
static const struct {
    enum key key;
    enum field field;
} word_keys[] = {
    {KEY_PRIMITIVE, FIELD_PRIMITIVE}, {KEY_OP, FIELD_OP},
    {KEY_TYPE, FIELD_TYPE},           {KEY_SCAN, FIELD_SCAN},
    {KEY_IN_PLACE, FIELD_IN_PLACE},
};

struct modes {
    struct {
        enum timing timing;
        harness_cache cache;
    } items[TIMING_COUNT * CACHE_COUNT];
    size_t count;
};

struct key_values {
    const int64_t *items;
    size_t count;
};

/* A key that does not apply has the one value 0. */
static struct key_values values_of(const struct scope *scope, enum key key, bool applies)
{
    static const int64_t zero = 0, whole_file = SIZE_WHOLE_FILE;
    const struct setting *setting = scope->settings[key];
    if (!applies || !setting)
        return (struct key_values){key == KEY_SIZE ? &whole_file : &zero, 1};
    return (struct key_values){setting->numbers.values, setting->numbers.count};
}

/* Takes the lowest digit off `index`, a number whose digits choose from several lists. */
static int64_t take_digit(struct key_values values, size_t *index)
{
    const int64_t value = values.items[*index % values.count];
    *index /= values.count;
    return value;
}

/* Completes `job` with every combination of word_keys from number `next` on. */
static void add_jobs(struct job_list *list, const struct scope *scope, struct job job, size_t next)
{
    if (next < COUNT_OF(word_keys)) {
        const enum field field = word_keys[next].field;
        const struct key_values values =
            values_of(scope, word_keys[next].key, job_has(&job, field));
        for (size_t i = 0; i < values.count; i++) {
            memcpy((char *)&job + job_fields[field].offset, &values.items[i],
                   job_fields[field].bytes); /* little-endian */
            add_jobs(list, scope, job, next + 1);
        }
    } else if (job_why_meaningless(&job)) {
        list->why_meaningless = job_why_meaningless(&job);
    } else {
        list->jobs = alloc_grow(list->jobs, list->count, sizeof job);
        list->jobs[list->count++] = job;
    }
}

static struct modes find_modes(const struct scope *scope)
{
    struct modes modes = {.count = 0};
    const struct key_values timings = values_of(scope, KEY_TIMING, true);
    for (size_t t = 0; t < timings.count; t++) {
        const bool batch = timings.items[t] == TIMING_BATCH;
        const struct key_values caches = values_of(scope, KEY_CACHE, !batch);
        for (size_t c = 0; c < caches.count; c++, modes.count++) {
            modes.items[modes.count].timing = (enum timing)timings.items[t];
            modes.items[modes.count].cache = batch ? HARNESS_WARM : (harness_cache)caches.items[c];
        }
    }
    return modes;
}

bool cases_count(const struct scope *scope, double *count, struct error *error)
{
    const struct key_values sizes = values_of(scope, KEY_SIZE, true);
    struct job_list list = {.count = 0};
    add_jobs(&list, scope, (struct job){0}, 0);
    free(list.jobs);
    *count = (double)list.count * (double)values_of(scope, KEY_OFFSET, true).count *
             (double)sizes.count * (double)find_modes(scope).count;
    if (!scope->settings[KEY_PRIMITIVE])
        error_set(error, "needs a `primitive`: reduce, scan, fold or saxpy");
    else if (sizes.items[0] == SIZE_WHOLE_FILE && !scope->settings[KEY_INPUT_FILE])
        error_set(error, "needs a `size`, such as 2^20, or an `input_file`");
    else if (!list.count)
        error_set(error, "has nothing to run: %s", list.why_meaningless);
    else
        return true;
    return scope_locate(scope, error);
}

static bool read_scalar(const struct setting *setting, harness_type type, harness_value *value,
                        struct error *error)
{
    return literal_value(setting->list.items[0].text, type, value, error) ||
           error_prefix(error, "%s: ", setting->name) || setting_locate(setting, 0, error);
}

static bool set_scalars(const struct scope *scope, struct job *job, struct error *error)
{
    if (job_has(job, FIELD_ALPHA))
        return read_scalar(scope->settings[KEY_ALPHA], element_types[job->type].accumulator,
                           &job->alpha, error);
    job->init = element_identity(job->type, job->op);
    return !job_has(job, FIELD_INIT) || !scope->settings[KEY_INIT] ||
           read_scalar(scope->settings[KEY_INIT], job->type, &job->init, error);
}

/* Leaves the largest size in `n`, which vouches for the smaller ones. */
static bool check_input(const struct scope *scope, struct input *input, struct job *job,
                        struct error *error)
{
    const struct key_values sizes = values_of(scope, KEY_SIZE, true);
    for (size_t i = 0; i < sizes.count; i++)
        job->n = sizes.items[i] == SIZE_WHOLE_FILE ? INPUT_WHOLE_FILE
                                                   : MAX(job->n, (uint64_t)sizes.items[i]);
    const enum key file = input_is_file(input) ? KEY_INPUT_FILE : KEY_INPUT;
    return input_check(input, job, error) || setting_locate(scope->settings[file], 0, error);
}

bool cases_expand(const struct scope *scope, const struct plan_section *section, struct plan *plan,
                  struct error *error)
{
    const struct key_values offsets = values_of(scope, KEY_OFFSET, true),
                            sizes = values_of(scope, KEY_SIZE, true);
    const struct modes modes = find_modes(scope);
    struct job_list list = {.count = 0};
    add_jobs(&list, scope, (struct job){0}, 0);
    bool ok = true;
    for (struct job *job = list.jobs; ok && job < list.jobs + list.count; job++) {
        ok = set_scalars(scope, job, error) && check_input(scope, section->input, job, error);
        for (size_t i = 0; ok && i < offsets.count * sizes.count; i++) {
            size_t index = i;
            const int64_t size = take_digit(sizes, &index);
            job->n = size == SIZE_WHOLE_FILE ? job->n : (uint64_t)size;
            job->offset = (uint64_t)take_digit(offsets, &index);
            for (size_t m = 0; m < modes.count; m++) {
                plan->cases[plan->case_count++] =
                    (struct plan_case){section, *job, modes.items[m].timing, modes.items[m].cache,
                                       plan->row_count + 1};
                plan->row_count += section->variant_count;
            }
        }
    }
    free(list.jobs);
    return ok;
}
