/* Splits a value into items at commas and line ends, and removes their quotes. */
#ifndef HARNESS_EXPERIMENT_LIST_H
#define HARNESS_EXPERIMENT_LIST_H

#include "base/error.h"

#include <stddef.h>

struct list_item {
    char *text;    /* trimmed, without its quotes, never empty */
    unsigned line; /* how many line ends come before it */
};

struct list {
    struct list_item *items;
    size_t count;
    char *storage;
};

/* Fails without items, or with a gap between two commas. Call list_free whatever the result. */
bool list_split(struct list *list, const char *text, struct error *error);
void list_free(struct list *list);

/* Steps over the quoted text that starts at `at`, or else over one byte. A quote counts only where
 * a word can begin, and only if it is closed on its line. */
const char *list_step(const char *start, const char *at);

/* Trims `text` in place, and takes off the quotes if one pair holds all of it. */
char *list_unquote(char *text);

/* Says that `word` is no known `what`, and suggests the nearest of `names` or lists them all.
 * They are laid out as for text_nearest. Returns false. */
bool list_fail_unknown(const char *what, const char *word, const char *const *names, size_t count,
                       size_t stride, struct error *error);

#endif
