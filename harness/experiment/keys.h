/* The keys of an experiment file: their names, values and defaults. */
#ifndef HARNESS_EXPERIMENT_KEYS_H
#define HARNESS_EXPERIMENT_KEYS_H

#include "experiment/setting.h"
#include "model/job.h"

enum { SAVES_NOTHING, SAVES_INPUT, SAVES_OUTPUT }; /* the words of `save` */
enum { OUT_TYPE_SAME = -1 };                       /* `out_type = type` */
enum { SIZE_WHOLE_FILE = -1 };                     /* `size = all` */

/* The key of this name, KEY_PARAM for one of the form NAME.PARAM, or -1. */
int keys_find(const char *name);

/* True if setting `key` cancels an `other` that an earlier layer has set. */
bool keys_replaces(enum key key, enum key other);

/* Checks each setting's name and value, as far as that needs no backend and no element type. */
bool keys_parse(struct ini_section *section, struct error *error);

/* Adds a setting for each key that has a default. `path` is for messages. */
void keys_add_defaults(struct ini_section *section, const char *path);

/* The kinds of value that a key can take, which values.c reads. */
struct key_info;

/* Reads one item of a value into `setting`. */
typedef bool value_fn(const struct key_info *key, const char *item, struct setting *setting,
                      struct error *error);

struct key_info {
    const char *name;
    const char *default_text; /* the default, as a file would give it, or NULL */
    value_fn *parse;          /* NULL leaves the items as text */
    bool list;
    uint64_t least, most;
    /* Its words and their other spellings, laid out as for text_find. */
    const char *const *names, *const *aliases;
    size_t count, stride;
};

value_fn value_word, value_range, value_size; /* into `numbers` */
value_fn value_out_type;                      /* the same */
value_fn value_shape;                         /* the same, as the number of the item */
value_fn value_segment_length; /* the same; a distribution in item i is stored as -1 - i */
value_fn value_whole;          /* into `whole` */
value_fn value_percentage, value_duration; /* into `real`, as a fraction or in seconds */
value_fn value_number, value_distribution; /* only checked here; parsed again for each type */

/* "8x2^12x2048", or as NumPy prints it: "(8, 4096, 2048)". */
bool shape_parse(const char *text, struct shape *shape, struct error *error);

#endif
