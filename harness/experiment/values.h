/* The kinds of value that a key can take. */
#ifndef HARNESS_EXPERIMENT_VALUES_H
#define HARNESS_EXPERIMENT_VALUES_H

#include "experiment/setting.h"
#include "model/job.h"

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
value_fn value_whole;                         /* into `whole` */
value_fn value_percentage, value_duration;    /* into `real`, as a fraction or in seconds */
value_fn value_number, value_distribution;    /* only checked here; parsed again for each type */

/* "8x2^12x2048", or as NumPy prints it: "(8, 4096, 2048)". */
bool shape_parse(const char *text, struct shape *shape, struct error *error);

#endif
