/* Writes a case's input or output in a form that `input_file` reads back exactly. */
#ifndef HARNESS_INPUT_SAVE_H
#define HARNESS_INPUT_SAVE_H

#include "base/error.h"
#include "model/job.h"

enum save_format { SAVE_NPY, SAVE_TXT, SAVE_FORMAT_COUNT };
extern const char *const save_format_names[SAVE_FORMAT_COUNT]; /* also the file's extension */

/* The first two take the job's input. Pairs are written one to a row, for saxpy too. A .npy file
 * has the job's shape, without the axis if that was reduced. Text is in C order. */
bool save_input(const char *path, enum save_format format, const struct job *job,
                const void *values, struct error *error);
bool save_offsets(const char *path, enum save_format format, const struct job *job,
                  const void *input, struct error *error);
bool save_output(const char *path, enum save_format format, const struct job *job,
                 const void *values, struct error *error);

#endif
