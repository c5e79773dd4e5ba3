/* Distinct strings, numbered from 0 in the order they were first seen. Start from {0}. */
#ifndef HARNESS_BASE_DICTIONARY_H
#define HARNESS_BASE_DICTIONARY_H

#include <stddef.h>

struct dictionary {
    char **words; /* each stays where it is until dictionary_free */
    size_t *uses; /* how often each was added */
    size_t count;
    void *tree; /* for tsearch */
};

/* The word's number. A new word is copied, and gets the old `count`. */
size_t dictionary_add(struct dictionary *dictionary, const char *word);

/* The same, for a word that this call frees. */
size_t dictionary_take(struct dictionary *dictionary, char *word);

/* The dictionary's own copy of the word. */
const char *dictionary_keep(struct dictionary *dictionary, const char *word);

/* The same, for a word that this call frees. */
const char *dictionary_adopt(struct dictionary *dictionary, char *word);

/* The word's number, or `count` if it is not there. */
size_t dictionary_find(const struct dictionary *dictionary, const char *word);

void dictionary_free(struct dictionary *dictionary);

#endif
