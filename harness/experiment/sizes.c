/* Expands the keys that say how large a job's arrays are, and how they are cut into lines. */
#include "experiment/expand.h"

#include "base/machine.h"
#include "experiment/keys.h"
#include "input/overflow.h"

#include <inttypes.h>
#include <sys/param.h>

static struct key_values sizes_of(const struct scope *scope)
{
    static const int64_t whole_file = SIZE_WHOLE_FILE;
    return scope_values(scope, scope->settings[KEY_SHAPE] ? KEY_SHAPE : KEY_SIZE, &whole_file);
}

/* The key that cuts this job into lines, or KEY_COUNT. */
static enum key cutting_key(const struct scope *scope, const struct job *job)
{
    static const enum key keys[] = {KEY_AXIS, KEY_SHAPE, KEY_SEGMENT_LENGTH, KEY_SEGMENTS_FILE};
    for (size_t i = 0; i < COUNT_OF(keys) && job_has(job, FIELD_SEGMENTS); i++)
        if (scope->settings[keys[i]])
            return keys[i];
    return KEY_COUNT;
}

/* Axes, or segment lengths. */
static struct key_values cuts_of(const struct scope *scope, const struct job *job)
{
    static const int64_t last_axis = -1;
    const enum key key = cutting_key(scope, job);
    return scope_values(scope, key == KEY_AXIS || key == KEY_SEGMENT_LENGTH ? key : KEY_COUNT,
                        &last_axis);
}

double sizes_count(const struct scope *scope, const struct job *job)
{
    return (double)sizes_of(scope).count * (double)cuts_of(scope, job).count;
}

bool sizes_check_keys(const struct scope *scope, struct error *error)
{
    struct setting *const *settings = scope->settings;
    if (settings[KEY_AXIS] && !settings[KEY_SHAPE] && !settings[KEY_INPUT_FILE]) {
        error_set(error, "`axis` needs a `shape`, such as 4096x1024, or a .npy `input_file`");
        return setting_locate(settings[KEY_AXIS], 0, error);
    }
    if (sizes_of(scope).items[0] != SIZE_WHOLE_FILE || settings[KEY_INPUT_FILE] ||
        settings[KEY_SEGMENTS_FILE])
        return true;
    error_set(error, "needs a `size`, such as 2^20, or a `shape` or an `input_file`");
    return scope_locate(scope, error);
}

static bool locate(const struct expansion *expansion, enum key key)
{
    return setting_locate(expansion->scope->settings[key], 0, expansion->error);
}

static bool locate_input(const struct expansion *expansion)
{
    return locate(expansion, input_is_file(expansion->section->input) ? KEY_INPUT_FILE : KEY_INPUT);
}

bool sizes_check_input(struct expansion *expansion, const struct job *job)
{
    const struct scope *scope = expansion->scope;
    struct input *input = expansion->section->input;
    const enum key key = cutting_key(scope, job);
    const struct key_values sizes = sizes_of(scope);
    /* Checking the largest size covers the smaller ones. Shapes and offsets take a whole file. */
    struct job largest = *job;
    if (scope->settings[KEY_SHAPE] || key == KEY_AXIS || scope->settings[KEY_SEGMENTS_FILE] ||
        sizes.items[0] == SIZE_WHOLE_FILE)
        largest.n = input_is_file(input) ? INPUT_WHOLE_FILE : 0;
    else
        for (size_t i = 0; i < sizes.count; i++)
            largest.n = MAX(largest.n, (uint64_t)sizes.items[i]);
    if (key != KEY_COUNT) /* lines are searched for overflow later; these cannot have any */
        largest.lengths = (struct segment_lengths){SEGMENTS_EQUAL, .least = 1};
    if (!input_check(input, &largest, expansion->error))
        return locate_input(expansion);
    expansion->file_elements = largest.n;
    return true;
}

/* `key` has given the job its `n`, and `what` starts the message. */
static bool check_file_holds(const struct expansion *expansion, const struct job *job, enum key key,
                             const char *what)
{
    const struct input *input = expansion->section->input;
    if (!input_is_file(input) || job->n == expansion->file_elements)
        return true;
    error_set(expansion->error, "%s %" PRIu64 " elements, but %s holds %" PRIu64 " %s", what,
              job->n, input_text(input), expansion->file_elements,
              job_values_per_element(job) == 2 ? "pairs" : "values");
    return locate(expansion, key);
}

/* `size` is a value of that key, or the number of an item of `shape`. */
static bool set_size(const struct expansion *expansion, struct job *job, int64_t size)
{
    const struct scope *scope = expansion->scope;
    const struct segments_file *segments = &expansion->section->segments;
    struct error *error = expansion->error;
    if (scope->settings[KEY_SHAPE])
        return shape_parse(scope->settings[KEY_SHAPE]->list.items[size].text, &job->shape, error) &&
               shape_count(&job->shape, &job->n) &&
               check_file_holds(expansion, job, KEY_SHAPE, "the shape has");
    job->n = size == SIZE_WHOLE_FILE ? expansion->file_elements : (uint64_t)size;
    if (segments->input) {
        job->n = (uint64_t)segments->offsets[segments->ragged.count];
        if (size == SIZE_WHOLE_FILE || (uint64_t)size == job->n)
            return check_file_holds(expansion, job, KEY_SEGMENTS_FILE, "the segments have");
        error_set(error,
                  "the offsets in %s end at %" PRIu64 ", but `size` is %" PRId64 "; leave it out",
                  input_text(segments->input), job->n, size);
        return locate(expansion, KEY_SIZE);
    }
    if (cutting_key(scope, job) != KEY_AXIS)
        return true;
    return (input_shape(expansion->section->input, job, &job->shape, error) ||
            locate(expansion, KEY_AXIS)) &&
           check_file_holds(expansion, job, KEY_SIZE, "`axis` needs `size = all`; this `size` is");
}

/* Drawing the lengths takes time, and all jobs of one size have the same ones. */
static bool count_segments(struct expansion *expansion, struct job *job)
{
    const size_t known = expansion->counted.count;
    const size_t number = dictionary_take(
        &expansion->counted,
        alloc_format("%s %" PRIu64, job_field_text(job, FIELD_SEGMENT_LENGTH).text, job->n));
    if (number == known) {
        if (!segments_count(job, expansion->section->seed, expansion->error))
            return locate(expansion, KEY_SEGMENT_LENGTH);
        expansion->raggeds = alloc_grow(expansion->raggeds, known, sizeof job->ragged);
        expansion->raggeds[number] = job->ragged;
    }
    job->ragged = expansion->raggeds[number];
    return true;
}

/* `cut` is a value of `axis` or `segment_length`. */
static bool set_lines(struct expansion *expansion, struct job *job, int64_t cut)
{
    const enum key key = cutting_key(expansion->scope, job);
    const int64_t rank = (int64_t)job->shape.rank;
    if (key == KEY_SEGMENTS_FILE) {
        job->lengths.kind = SEGMENTS_GIVEN;
        job->ragged = expansion->section->segments.ragged;
    } else if (key == KEY_SEGMENT_LENGTH && cut > 0) {
        job->lengths = (struct segment_lengths){SEGMENTS_EQUAL, .least = (uint64_t)cut};
        job->n -= job->n % (uint64_t)cut;
    } else if (key == KEY_SEGMENT_LENGTH) {
        return segments_parse_lengths(expansion->scope->settings[key]->list.items[-1 - cut].text,
                                      &job->lengths, expansion->error) &&
               count_segments(expansion, job);
    } else if (cut < -rank || cut >= rank) {
        error_set(expansion->error,
                  "the shape %s has no axis %" PRId64 "; its axes are 0 to %" PRId64 ", or %" PRId64
                  " to -1",
                  shape_text(&job->shape).text, cut, rank - 1, -rank);
        return locate(expansion, key);
    } else {
        job->axis = (unsigned)(cut < 0 ? cut + rank : cut);
    }
    return true;
}

/* An input that does not fit in memory is never run. */
static bool check_overflow(const struct expansion *expansion, const struct job *job)
{
    const uint64_t bytes = job_input_bytes(job);
    if (!overflow_is_possible(job) || !input_may_exceed_one(expansion->section->input, job->type) ||
        bytes > machine_free_bytes() / 2)
        return true;
    void *input = malloc(bytes + 1);
    const bool ok = !input || (plan_fill_input(expansion->section, job, input, expansion->error) &&
                               overflow_check_lines(job, input, expansion->error));
    free(input);
    return ok || locate_input(expansion);
}

/* `seen` holds the jobs so far: two shapes, axes or rounded sizes may turn out to be the same. */
static bool add_cut_job(struct expansion *expansion, struct job job, int64_t cut,
                        struct dictionary *seen)
{
    const uint64_t size = job.n;
    const size_t seen_count = seen->count;
    if (job_has(&job, FIELD_SEGMENTS) && !set_lines(expansion, &job, cut))
        return false;
    if (size && !job.n) {
        expansion->why_left_out = "every `segment_length` is longer than the array";
    } else if (dictionary_add(seen, job_describe(&job).text) == seen_count) {
        if (!check_overflow(expansion, &job))
            return false;
        cases_append(expansion, &job);
    }
    return true;
}

bool sizes_expand(struct expansion *expansion, const struct job *job)
{
    const struct key_values sizes = sizes_of(expansion->scope),
                            cuts = cuts_of(expansion->scope, job);
    const bool is_flat =
        cutting_key(expansion->scope, job) == KEY_COUNT && !expansion->scope->settings[KEY_SHAPE];
    struct dictionary seen = {0};
    bool ok = true;
    for (size_t s = 0; ok && s < sizes.count; s++) {
        struct job sized = *job;
        ok = set_size(expansion, &sized, sizes.items[s]);
        if (ok && is_flat)
            cases_append(expansion, &sized);
        for (size_t c = 0; ok && !is_flat && c < cuts.count; c++)
            ok = add_cut_job(expansion, sized, cuts.items[c], &seen);
    }
    dictionary_free(&seen);
    return ok;
}
