/* A file and a command line together: which sections run, and which setting wins in each. */
#ifndef HARNESS_EXPERIMENT_EXPERIMENT_H
#define HARNESS_EXPERIMENT_EXPERIMENT_H

#include "experiment/ini_file.h"
#include "experiment/plan.h"

struct experiment {
    const struct plan_request *request;
    struct ini_file file;
    struct ini_section built_in, command_line;
    struct ini_section *defaults;  /* or NULL */
    struct ini_section **selected; /* the sections that run */
    size_t selected_count;
};

/* The settings that apply to one section. */
struct scope {
    const struct experiment *experiment;
    const struct ini_section *section;
    const struct ini_section *layers[LAYER_COUNT]; /* NULL for missing defaults */
    struct setting *settings[KEY_COUNT];           /* NULL if unset; their numbers are expanded */
};

/* Call experiment_free whatever the result. */
bool experiment_load(struct experiment *experiment, const struct plan_request *request,
                     struct error *error);
void experiment_free(struct experiment *experiment);

struct scope experiment_scope(const struct experiment *experiment, size_t number);

struct key_values {
    const int64_t *items;
    size_t count;
};

/* The key's numbers; or the one at `otherwise`, if the key is unset or is KEY_COUNT. */
struct key_values scope_values(const struct scope *scope, enum key key, const int64_t *otherwise);

/* Puts the section's file, line and name before the message. Returns false. */
bool scope_locate(const struct scope *scope, struct error *error);

#endif
