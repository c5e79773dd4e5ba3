/* Making folders, and reading and writing whole files. Nothing here overwrites a file. */
#ifndef HARNESS_BASE_FILES_H
#define HARNESS_BASE_FILES_H

#include "base/buffer.h"
#include "base/error.h"

bool files_exist_in(const char *path);

/* Like mkdir -p. */
bool files_make_folders(const char *path, struct error *error);

/* True if both are names of one file or folder. */
bool files_are_same(const char *a, const char *b);

/* Opens a file that does not exist yet, or returns NULL. */
FILE *files_create(const char *path, struct error *error);

/* Closes such a file, and removes it unless it is `whole` and all of it was written. */
bool files_finish(FILE *stream, const char *path, bool whole, struct error *error);

/* False, with nothing to free, unless the folder has a regular file of that name. */
bool files_read(const char *folder, const char *name, struct buffer *contents);

/* Finds the first line of folder/file that starts with `key`, and gives the rest of it. */
bool files_read_line(const char *folder, const char *file, const char *key, char value[static 256]);

bool files_write(const char *path, const char *text, struct error *error);

/* Once a log passes 1 MiB, cuts out its middle. `fd` is open for reading and appending. */
void files_cap_log(int fd);

#endif
