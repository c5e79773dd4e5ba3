/* A case's input values: generated from a seed, or read from the user's file. */
#ifndef HARNESS_INPUT_INPUT_H
#define HARNESS_INPUT_INPUT_H

#include "base/dictionary.h"
#include "base/error.h"
#include "input/reading.h"
#include "model/job.h"

/* Where the values come from: a distribution and a seed, or a file. */
struct input;

/* From the text of an `input` key, such as "uniform(0, 1)". NULL on failure. */
struct input *input_generated(const char *text, uint64_t seed, struct error *error);
/* `name` is as the user wrote it, and may be relative to `folder`. Nothing is read yet. */
struct input *input_from_file(const char *name, const char *folder,
                              const struct text_options *options);
/* The same input, with one more owner. Each owner calls input_free. */
struct input *input_share(struct input *input);
void input_free(struct input *input);

/* For the `input` column: the distribution in its usual spelling, or the file as it was named. */
const char *input_text(const struct input *input);

bool input_is_file(const struct input *input);

/* For a file: where it is, and the element type that its header or its name states, or -1. */
const char *input_path(const struct input *input);
int input_stated_type(const struct input *input);

/* For a file that has passed input_check: the shape of the job's elements in it. Only .npy files
 * have one. */
bool input_shape(const struct input *input, const struct job *job, struct shape *shape,
                 struct error *error);

/* False if no value of this float type can be larger than 1 in magnitude. */
bool input_may_exceed_one(const struct input *input, harness_type type);

/* True for independent draws, whose rounding errors mostly cancel; false for constants and files.
 */
bool input_is_random(const struct input *input);

/* As a job's `n`, asks input_check for the number of elements in the file. */
#define INPUT_WHOLE_FILE UINT64_MAX

/* Finds whatever would stop input_fill, or leave the result unspecified, for this job and for the
 * same with any smaller `n`. A file must pass this before it fills anything. */
bool input_check(struct input *input, struct job *job, struct error *error);

/* Changes with the values that input_check has seen in a file. */
uint64_t input_digest(const struct input *input);

/* Adds a line for each way in which input_check has read a file, such as
 * `levels.csv: 365 values from column "Level", lines 2 to 366`. */
void input_describe(const struct input *input, struct dictionary *lines);

/* Writes the job's values, laid out as job.h says, but not its offsets. */
bool input_fill(const struct input *input, const struct job *job, void *values,
                struct error *error);

#endif
