/* The keys of an experiment file: their names, values and defaults. */
#ifndef HARNESS_EXPERIMENT_KEYS_H
#define HARNESS_EXPERIMENT_KEYS_H

#include "experiment/setting.h"

enum { SAVES_NOTHING, SAVES_INPUT, SAVES_OUTPUT }; /* the words of `save` */
enum { OUT_TYPE_SAME = -1 }; /* `out_type = type` */
enum { SIZE_WHOLE_FILE = -1 };                     /* `size = all` */

/* The key of this name, KEY_PARAM for one of the form NAME.PARAM, or -1. */
int keys_find(const char *name);

/* True if setting `key` cancels an `other` that an earlier layer has set. */
bool keys_replaces(enum key key, enum key other);

/* Checks each setting's name and value, as far as that needs no backend and no element type. */
bool keys_parse(struct section *section, struct error *error);

/* Adds a setting for each key that has a default. `path` is for messages. */
void keys_add_defaults(struct section *section, const char *path);

#endif
