/* Expands the keys that say what a job does. sizes.c adds the sizes and shapes. */
#include "experiment/expand.h"

#include "base/alloc.h"
#include "experiment/keys.h"
#include "input/literal.h"

#include <string.h>

/* The last varies fastest. */
static const struct {
    enum key key;
    enum field field;
} swept[] = {
    {KEY_PRIMITIVE, FIELD_PRIMITIVE}, {KEY_OP, FIELD_OP},
    {KEY_TYPE, FIELD_TYPE},           {KEY_OUT_TYPE, FIELD_OUT_TYPE},
    {KEY_SCAN, FIELD_SCAN},           {KEY_IN_PLACE, FIELD_IN_PLACE},
    {KEY_DIRECTION, FIELD_DIRECTION}, {KEY_PAIRS, FIELD_PAIRS},
    {KEY_OFFSET, FIELD_OFFSET},       {KEY_OUT_OFFSET, FIELD_OUT_OFFSET},
    {KEY_B_OFFSET, FIELD_B_OFFSET},
};
enum { FIRST_OFFSET = COUNT_OF(swept) - 3 };

/* A key that does not apply has the one value 0. */
static struct key_values values_of(const struct scope *scope, enum key key, bool applies)
{
    static const int64_t zero = 0;
    return scope_values(scope, applies ? key : KEY_COUNT, &zero);
}

/* The values of `widens` that the listed output types mean for the job's type. */
static struct key_values widening_values(const struct scope *scope, const struct job *job)
{
    static const int64_t no_yes[] = {false, true};
    const struct key_values types = values_of(scope, KEY_OUT_TYPE, true);
    bool same = job->primitive == HARNESS_SAXPY, wider = false;
    for (size_t i = 0; i < types.count && job->primitive != HARNESS_SAXPY; i++) {
        const bool is_same = types.items[i] == OUT_TYPE_SAME || types.items[i] == job->type;
        same |= is_same;
        wider |= !is_same && types.items[i] == element_types[job->type].widened;
    }
    return (struct key_values){no_yes + !same, (size_t)same + wider};
}

static struct key_values swept_values(const struct scope *scope, const struct job *job,
                                      size_t number)
{
    const enum key key = swept[number].key;
    if (key == KEY_OUT_TYPE)
        return widening_values(scope, job);
    if (number > FIRST_OFFSET && job_has(job, swept[number].field))
        return scope_values(scope, key, (const int64_t *)&job->offset);
    return values_of(scope, key, job_has(job, swept[number].field));
}

/* Each timing with each cache, except that a batch is always warm. */
static size_t list_modes(const struct scope *scope,
                         struct plan_case modes[TIMING_COUNT * CACHE_COUNT])
{
    size_t count = 0;
    const struct key_values timings = values_of(scope, KEY_TIMING, true);
    for (size_t t = 0; t < timings.count; t++) {
        const bool batch = timings.items[t] == TIMING_BATCH;
        const struct key_values caches = values_of(scope, KEY_CACHE, !batch);
        for (size_t c = 0; c < caches.count; c++, count++) {
            modes[count].timing = (enum timing)timings.items[t];
            modes[count].cache = batch ? HARNESS_WARM : (harness_cache)caches.items[c];
        }
    }
    return count;
}

void cases_append(struct expansion *expansion, const struct job *job)
{
    struct plan *plan = expansion->plan;
    struct plan_case modes[TIMING_COUNT * CACHE_COUNT];
    const size_t count = list_modes(expansion->scope, modes);
    for (size_t i = 0; i < count; i++) {
        plan->cases[plan->case_count++] = (struct plan_case){
            expansion->section, *job, modes[i].timing, modes[i].cache, plan->row_count + 1};
        plan->row_count += expansion->section->variant_count;
    }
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
    job->init = element_identity(job_out_type(job), job->op);
    return !job_has(job, FIELD_INIT) || !scope->settings[KEY_INIT] ||
           read_scalar(scope->settings[KEY_INIT], job_out_type(job), &job->init, error);
}

/* Completes `job` with every combination of the swept keys from number `next` on. */
static bool expand(struct expansion *expansion, struct job job, size_t next)
{
    const struct scope *scope = expansion->scope;
    if (next == FIRST_OFFSET) {
        if (job_why_meaningless(&job)) {
            expansion->why_left_out = job_why_meaningless(&job);
            return true;
        }
        if (!expansion->plan) {
            double count = sizes_count(scope, &job);
            for (; next < COUNT_OF(swept); next++)
                count *= (double)swept_values(scope, &job, next).count;
            expansion->job_count += count;
            return true;
        }
        if (!set_scalars(scope, &job, expansion->error) || !sizes_check_input(expansion, &job))
            return false;
    }
    if (next == COUNT_OF(swept))
        return sizes_expand(expansion, &job);
    const struct job_field *field = &job_fields[swept[next].field];
    const struct key_values values = swept_values(scope, &job, next);
    if (!values.count)
        expansion->why_left_out = "`out_type` must be the input's type, or i32 for i8 and u8, i64 "
                                  "for i32, or f32 for f16 and bf16";
    for (size_t i = 0; i < values.count; i++) {
        memcpy((char *)&job + field->offset, &values.items[i], field->bytes); /* little-endian */
        if (!expand(expansion, job, next + 1))
            return false;
    }
    return true;
}

static bool fail_empty(const struct expansion *expansion)
{
    error_set(expansion->error, "has nothing to run: %s", expansion->why_left_out);
    return scope_locate(expansion->scope, expansion->error);
}

bool cases_count(const struct scope *scope, double *count, struct error *error)
{
    if (!scope->settings[KEY_PRIMITIVE]) {
        error_set(error, "needs a `primitive`: reduce, scan, fold or saxpy");
        return scope_locate(scope, error);
    }
    struct expansion expansion = {scope, .error = error};
    struct plan_case modes[TIMING_COUNT * CACHE_COUNT];
    expand(&expansion, (struct job){0}, 0);
    *count = expansion.job_count * (double)list_modes(scope, modes);
    return sizes_check_keys(scope, error) && (*count > 0 || fail_empty(&expansion));
}

bool cases_expand(const struct scope *scope, const struct plan_section *section, struct plan *plan,
                  struct error *error)
{
    struct expansion expansion = {scope, section, plan, .error = error};
    const size_t before = plan->case_count;
    const bool ok = expand(&expansion, (struct job){0}, 0);
    dictionary_free(&expansion.counted);
    free(expansion.raggeds);
    return ok && (plan->case_count > before || fail_empty(&expansion));
}
