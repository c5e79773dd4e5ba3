/* One `key = value`, from a file or from --set. */
#ifndef HARNESS_EXPERIMENT_SETTING_H
#define HARNESS_EXPERIMENT_SETTING_H

#include "experiment/list.h"
#include "experiment/numbers.h"

enum key {
    KEY_PRIMITIVE,
    KEY_SIZE,
    KEY_SHAPE,
    KEY_AXIS,
    KEY_SEGMENT_LENGTH,
    KEY_SEGMENTS_FILE,
    KEY_BACKENDS,
    KEY_BASELINE,
    KEY_OP,
    KEY_TYPE,
    KEY_OUT_TYPE,
    KEY_DIRECTION,
    KEY_PAIRS,
    KEY_SCAN,
    KEY_IN_PLACE,
    KEY_INIT,
    KEY_ALPHA,
    KEY_OFFSET,
    KEY_OUT_OFFSET,
    KEY_B_OFFSET,
    KEY_INPUT,
    KEY_INPUT_FILE,
    KEY_COLUMN,
    KEY_SKIP,
    KEY_SEED,
    KEY_SAVE,
    KEY_SAVE_FORMAT,
    KEY_TIMING,
    KEY_CACHE,
    KEY_PRECISION,
    KEY_MAX_TIME,
    KEY_WARM_UP,
    KEY_SAMPLES,
    KEY_LAUNCHES,
    KEY_TIMEOUT,
    KEY_COUNT,
    KEY_PARAM = KEY_COUNT /* any NAME.PARAM */
};

static inline bool key_is_path(enum key key)
{
    return key == KEY_INPUT_FILE || key == KEY_SEGMENTS_FILE;
}

/* Each one overrides those before it. */
enum layer { LAYER_BUILT_IN, LAYER_DEFAULTS, LAYER_SECTION, LAYER_COMMAND_LINE, LAYER_COUNT };

struct setting {
    char *name;
    char *value;           /* with a line end for each line of the file that it runs over */
    char *after_semicolon; /* NULL, or a comment with no space before its `;` */
    const char *path;      /* of the file; NULL for --set */
    const char *folder;    /* where its relative paths start */
    unsigned line;

    /* Filled in by keys_parse, according to the kind of key. */
    enum key key;
    struct list list;       /* the items as text; all of the value, for a key that takes one */
    struct numbers numbers; /* or the indices of words */
    uint64_t whole;
    double real;

    /* For a parameter. */
    bool used;                          /* some section lists its backend */
    const struct ini_section *swept_in; /* the last section in which it set some row's value */
};

/* A section of the file as written, or all of the --set options. */
struct ini_section {
    char *name;
    unsigned line;
    struct setting *settings;
    size_t count;
};

/* Takes over `name` and `value`. The result lasts until the next call. */
struct setting *section_add(struct ini_section *section, char *name, char *value);
void section_free(struct ini_section *section);

/* Puts the setting's file and line number, plus `lines`, before the message. Returns false. */
bool setting_locate(const struct setting *setting, unsigned lines, struct error *error);

/* Says that the `;` after the value could be a comment or a separator. Returns false. */
bool setting_fail_semicolon(const struct setting *setting, struct error *error);

#endif
