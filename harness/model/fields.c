/* The table of a job's fields, and the functions of job.h that loop over it. */
#include "model/job.h"

#include "base/buffer.h"
#include "model/lines.h"

#include <inttypes.h>
#include <string.h>

static struct label format_init(const struct job *job)
{
    return element_format(job_out_type(job), job->init);
}

static struct label format_alpha(const struct job *job)
{
    return element_format(element_types[job->type].accumulator, job->alpha);
}

static struct label format_out_type(const struct job *job)
{
    return text_label("%s", element_types[job_out_type(job)].name);
}

static struct label format_shape(const struct job *job)
{
    return shape_text(&job->shape);
}

static struct label format_lengths(const struct job *job)
{
    const struct segment_lengths *lengths = &job->lengths;
    if (lengths->kind == SEGMENTS_INTEGERS)
        return text_label("integers(%" PRIu64 ", %" PRIu64 ")", lengths->least, lengths->most);
    if (lengths->kind == SEGMENTS_PARETO)
        return text_label("pareto(%s, %" PRIu64 ")",
                          element_format(HARNESS_F64, (harness_value){.f64 = lengths->alpha}).text,
                          lengths->least);
    return lengths->kind == SEGMENTS_EQUAL ? text_label("%" PRIu64, lengths->least)
                                           : text_label("as given");
}

static struct label format_segments(const struct job *job)
{
    return text_label("%" PRIu64, job_lines(job, NULL).count);
}

#define MEMBER(name) offsetof(struct job, name), sizeof((struct job *)0)->name
#define NAMES(table) .names = (const char *const *)(table), .stride = sizeof *(table)

const struct job_field job_fields[FIELD_COUNT] = {
    [FIELD_SCAN] = {"scan", MEMBER(inclusive), " %s", NAMES(scan_kind_names)},
    [FIELD_PRIMITIVE] = {"primitive", MEMBER(primitive), " %s", NAMES(primitives)},
    [FIELD_OP] = {"op", MEMBER(op), " %s", NAMES(op_names)},
    [FIELD_TYPE] = {"type", MEMBER(type), " %s", NAMES(element_types)},
    [FIELD_OUT_TYPE] = {"out_type", MEMBER(widens), " to %s", .follows = FIELD_TYPE,
                        .format = format_out_type},
    [FIELD_IN_PLACE] = {"in_place", MEMBER(in_place), ", in place", "no", NAMES(no_yes_names)},
    [FIELD_DIRECTION] = {"direction", MEMBER(reverse), ", %s", "forward", NAMES(direction_names)},
    [FIELD_PAIRS] = {"pairs", MEMBER(split), ", %s pairs", "interleaved", NAMES(pairs_names)},
    [FIELD_SHAPE] = {"shape", MEMBER(shape), ", shape %s", .format = format_shape},
    [FIELD_AXIS] = {"axis", MEMBER(axis), .phrase = ", axis %s"},
    [FIELD_SEGMENT_LENGTH] = {"segment_length", MEMBER(lengths), ", segment length %s",
                              .format = format_lengths},
    [FIELD_OFFSET] = {"offset", MEMBER(offset), ", offset %s", .usual = "0"},
    [FIELD_OUT_OFFSET] = {"out_offset", MEMBER(out_offset), ", output offset %s",
                          .follows = FIELD_OFFSET},
    [FIELD_B_OFFSET] = {"b_offset", MEMBER(b_offset), ", b offset %s", .follows = FIELD_OFFSET},
    [FIELD_SIZE] = {"n", MEMBER(n), .phrase = ", n = %s"},
    [FIELD_SEGMENTS] = {"segments", MEMBER(ragged), " in %s segments", .format = format_segments},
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
    if (!job_has(job, field))
        return (struct label){""};
    if (info->format)
        return info->format(job);
    uint64_t value = 0;
    memcpy(&value, (const char *)job + info->offset, info->bytes); /* little-endian */
    if (!info->names)
        return text_label("%" PRIu64, value);
    return text_label("%s",
                      *(const char *const *)((const char *)info->names + value * info->stride));
}

void job_field_texts(const struct job *job, struct label storage[FIELD_COUNT],
                     const char *texts[FIELD_COUNT])
{
    for (int field = 0; field < FIELD_COUNT; field++) {
        storage[field] = job_field_text(job, field);
        texts[field] = storage[field].text;
    }
}

bool job_field_is_usual(const char *const texts[FIELD_COUNT], enum field field)
{
    const struct job_field *info = &job_fields[field];
    const char *usual = info->follows ? texts[info->follows] : info->usual;
    return !*texts[field] || (usual && strcmp(texts[field], usual) == 0);
}

void job_print_fields(FILE *stream, const char *const texts[FIELD_COUNT], unsigned chosen)
{
    for (int field = 0; field < FIELD_COUNT; field++) {
        const char *phrase = job_fields[field].phrase;
        if (chosen >> field & 1 && !job_field_is_usual(texts, field))
            fprintf(stream, ftell(stream) ? phrase : phrase + strspn(phrase, ", "), texts[field]);
    }
}

struct job_text job_describe(const struct job *job)
{
    struct label labels[FIELD_COUNT];
    const char *texts[FIELD_COUNT];
    job_field_texts(job, labels, texts);
    labels[FIELD_SIZE] = text_count(job->n);
    struct buffer buffer;
    struct job_text description;
    job_print_fields(buffer_open(&buffer), texts,
                     (2U << (job->lengths.kind ? FIELD_SEGMENTS : FIELD_SIZE)) - 1);
    text_copy(description.text, sizeof description.text, buffer_close(&buffer));
    free(buffer.text);
    return description;
}
