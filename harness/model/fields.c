/* The table of a job's fields, and the functions of job.h that loop over it. */
#include "model/job.h"

#include "base/buffer.h"

#include <inttypes.h>
#include <string.h>

static struct label format_init(const struct job *job)
{
    return element_format(job->type, job->init);
}

static struct label format_alpha(const struct job *job)
{
    return element_format(element_types[job->type].accumulator, job->alpha);
}

#define MEMBER(name) offsetof(struct job, name), sizeof((struct job *)0)->name
#define NAMES(table) .names = (const char *const *)(table), .stride = sizeof *(table)

const struct job_field job_fields[FIELD_COUNT] = {
    [FIELD_SCAN] = {"scan", MEMBER(inclusive), " %s", NAMES(scan_kind_names)},
    [FIELD_PRIMITIVE] = {"primitive", MEMBER(primitive), " %s", NAMES(primitives)},
    [FIELD_OP] = {"op", MEMBER(op), " %s", NAMES(op_names)},
    [FIELD_TYPE] = {"type", MEMBER(type), " %s", NAMES(element_types)},
    [FIELD_IN_PLACE] = {"in_place", MEMBER(in_place), ", in place", "no", NAMES(no_yes_names)},
    [FIELD_OFFSET] = {"offset", MEMBER(offset), ", offset %s", .usual = "0"},
    [FIELD_SIZE] = {"n", MEMBER(n), .phrase = ", n = %s"},
    [FIELD_INIT] = {"init", MEMBER(init), ", init %s", .format = format_init},
    [FIELD_ALPHA] = {"alpha", MEMBER(alpha), ", alpha %s", .format = format_alpha},
};

bool job_equal(const struct job *a, const struct job *b)
{
    for (const struct job_field *field = job_fields; field < job_fields + FIELD_COUNT; field++)
        if (memcmp((char *)a + field->offset, (char *)b + field->offset, field->bytes) != 0)
            return false;
    return true;
}

struct label job_field_text(const struct job *job, enum field field)
{
    const struct job_field *info = &job_fields[field];
    struct label label = {""};
    if (!job_has(job, field))
        return label;
    if (info->format)
        return info->format(job);
    uint64_t value = 0;
    memcpy(&value, (const char *)job + info->offset, info->bytes); /* little-endian */
    if (info->names)
        text_copy(label.text, sizeof label.text,
                  *(const char *const *)((const char *)info->names + value * info->stride));
    else
        snprintf(label.text, sizeof label.text, "%" PRIu64, value);
    return label;
}

void job_print_fields(FILE *stream, const char *const texts[FIELD_COUNT], unsigned chosen)
{
    for (int field = 0; field < FIELD_COUNT; field++) {
        const char *phrase = job_fields[field].phrase, *usual = job_fields[field].usual;
        if (chosen >> field & 1 && *texts[field] && (!usual || strcmp(texts[field], usual) != 0))
            fprintf(stream, ftell(stream) ? phrase : phrase + strspn(phrase, ", "), texts[field]);
    }
}

struct job_text job_describe(const struct job *job)
{
    struct label labels[FIELD_COUNT];
    const char *texts[FIELD_COUNT];
    for (int field = 0; field < FIELD_COUNT; field++) {
        labels[field] = field == FIELD_SIZE ? text_count(job->n) : job_field_text(job, field);
        texts[field] = labels[field].text;
    }
    struct buffer buffer;
    struct job_text description;
    job_print_fields(buffer_open(&buffer), texts, (1U << FIELD_INIT) - 1);
    text_copy(description.text, sizeof description.text, buffer_close(&buffer));
    free(buffer.text);
    return description;
}
