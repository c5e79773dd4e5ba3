#include "input/input.h"

#include "base/alloc.h"
#include "input/file.h"
#include "input/generate.h"

#include <stdlib.h>
#include <string.h>

struct input {
    unsigned owners;
    char *text;
    struct data_file *file; /* NULL if the values are generated */
    struct distribution distribution;
    uint64_t seed;
};

static struct input *input_new(const char *text)
{
    struct input *input = alloc_zeroed(1, sizeof *input);
    input->text = alloc_format("%s", text);
    return input_share(input);
}

struct input *input_generated(const char *text, uint64_t seed, struct error *error)
{
    struct distribution distribution;
    if (!distribution_parse(&distribution, text, error))
        return NULL;
    struct input *input = input_new(distribution.text);
    input->distribution = distribution;
    input->seed = seed;
    return input;
}

struct input *input_from_file(const char *name, const char *folder,
                              const struct text_options *options)
{
    const char *home = strncmp(name, "~/", 2) == 0 ? getenv("HOME") : NULL;
    const bool stands_alone = *name == '/' || strcmp(folder, ".") == 0;
    char *path = home           ? alloc_format("%s%s", home, name + 1)
                 : stands_alone ? alloc_format("%s", name)
                                : alloc_format("%s/%s", folder, name);
    struct input *input = input_new(name);
    input->file = file_new(path, options);
    free(path);
    return input;
}

struct input *input_share(struct input *input)
{
    input->owners++;
    return input;
}

void input_free(struct input *input)
{
    if (!input || --input->owners)
        return;
    if (input->file)
        file_free(input->file);
    free(input->text);
    free(input);
}

const char *input_text(const struct input *input)
{
    return input->text;
}

bool input_is_file(const struct input *input)
{
    return input->file;
}

const char *input_path(const struct input *input)
{
    return file_path(input->file);
}

int input_stated_type(const struct input *input)
{
    struct npy_header header;
    return file_npy_header(input->file, &header) ? npy_type(header.descr.text)
                                                 : read_type_in_name(input_path(input));
}

bool input_shape(const struct input *input, const struct job *job, struct shape *shape,
                 struct error *error)
{
    struct npy_header header;
    if (!file_npy_header(input->file, &header))
        return error_set(error, "`axis` needs a `shape`, since %s is not a .npy file", input->text);
    const bool pairs = job_values_per_element(job) == 2;
    const unsigned rank = header.dimension_count - (pairs && header.dimension_count > 1);
    if (!rank || rank > SHAPE_MAX_RANK)
        return error_set(error, "%s has %u dimensions, and `axis` needs from 1 to %d", input->text,
                         rank, SHAPE_MAX_RANK);
    if (rank < header.dimension_count && header.dimensions[rank] != 2)
        return error_set(error, "%s has the shape %s, but pairs need a last dimension of 2",
                         input->text, header.shape.text);
    *shape = (struct shape){.rank = rank};
    memcpy(shape->dimensions, header.dimensions, rank * sizeof *shape->dimensions);
    shape->dimensions[0] /= pairs && header.dimension_count == 1 ? 2 : 1;
    return shape_count(shape, &(uint64_t){0}) ||
           error_set(error, "%s has the shape %s, which is past the limit of 2^48 elements",
                     input->text, header.shape.text);
}

bool input_may_exceed_one(const struct input *input, harness_type type)
{
    return input->file || generate_may_exceed_one(&input->distribution, type);
}

bool input_is_random(const struct input *input)
{
    return !input->file && input->distribution.kind != DISTRIBUTION_CONSTANT;
}

bool input_check(struct input *input, struct job *job, struct error *error)
{
    if (input->file)
        return file_check(input->file, job, error);
    return generate_check(&input->distribution, input->seed, job, error) ||
           error_prefix(error, "%s: ", input->text);
}

uint64_t input_digest(const struct input *input)
{
    return input->file ? file_digest(input->file) : 0;
}

void input_describe(const struct input *input, struct dictionary *lines)
{
    if (input->file)
        file_describe(input->file, input->text, lines);
}

bool input_fill(const struct input *input, const struct job *job, void *values, struct error *error)
{
    return input->file ? file_fill(input->file, job, values, error)
                       : generate_fill(&input->distribution, input->seed, job, values, error);
}
