/* An experiment file as sections of settings, whose values are still text. */
#ifndef HARNESS_EXPERIMENT_INI_FILE_H
#define HARNESS_EXPERIMENT_INI_FILE_H

#include "experiment/setting.h"

enum {
    INI_FILE_MAX_BYTES = 1 << 20,
    INI_FILE_MAX_LINE_BYTES = 4096,
    INI_FILE_MAX_SETTINGS = 256 /* in one section */
};

struct ini_file {
    const char *path;
    char *folder;
    char *text;
    struct ini_section *sections;
    size_t count;
};

/* Call ini_file_free whatever the result. */
bool ini_file_read(struct ini_file *file, const char *path, struct error *error);
void ini_file_free(struct ini_file *file);

#endif
