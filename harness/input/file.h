/* A user's data file: checked once for each type, then read for each case. */
#ifndef HARNESS_INPUT_FILE_H
#define HARNESS_INPUT_FILE_H

#include "base/dictionary.h"
#include "base/error.h"
#include "input/npy.h"
#include "input/reading.h"
#include "model/job.h"

struct data_file;

struct data_file *file_new(const char *path, const struct text_options *options);
void file_free(struct data_file *file);

/* As input_check, input_digest, input_describe and input_fill. */
bool file_check(struct data_file *file, struct job *job, struct error *error);
uint64_t file_digest(const struct data_file *file);
void file_describe(const struct data_file *file, const char *name, struct dictionary *lines);
bool file_fill(const struct data_file *file, const struct job *job, void *values,
               struct error *error);

const char *file_path(const struct data_file *file);

/* False if it is not a .npy file that can be read. */
bool file_npy_header(const struct data_file *file, struct npy_header *header);

#endif
