#include "base/dictionary.h"

#include "base/alloc.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* A word's number is stored just before its text, so the tree's keys are plain strings. */
struct numbered_word {
    size_t number;
    char text[];
};

static struct numbered_word *numbered(char *text)
{
    return (struct numbered_word *)(text - offsetof(struct numbered_word, text));
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(a, b);
}

size_t dictionary_add(struct dictionary *dictionary, const char *word)
{
    const size_t number = dictionary_find(dictionary, word);
    if (number == dictionary->count) {
        const size_t bytes = strlen(word) + 1;
        struct numbered_word *copy = alloc_zeroed(1, sizeof *copy + bytes);
        copy->number = dictionary->count++;
        dictionary->words = alloc_grow(dictionary->words, number, sizeof *dictionary->words);
        dictionary->uses = alloc_grow(dictionary->uses, number, sizeof *dictionary->uses);
        dictionary->words[number] = memcpy(copy->text, word, bytes);
        alloc_require(tsearch(copy->text, &dictionary->tree, compare_words));
    }
    dictionary->uses[number]++;
    return number;
}

size_t dictionary_take(struct dictionary *dictionary, char *word)
{
    const size_t number = dictionary_add(dictionary, word);
    free(word);
    return number;
}

const char *dictionary_keep(struct dictionary *dictionary, const char *word)
{
    const size_t number = dictionary_add(dictionary, word);
    return dictionary->words[number];
}

const char *dictionary_adopt(struct dictionary *dictionary, char *word)
{
    const size_t number = dictionary_take(dictionary, word);
    return dictionary->words[number];
}

size_t dictionary_find(const struct dictionary *dictionary, const char *word)
{
    char *const *key = tfind(word, &dictionary->tree, compare_words);
    return key ? numbered(*key)->number : dictionary->count;
}

static void free_word(void *text)
{
    free(numbered(text));
}

void dictionary_free(struct dictionary *dictionary)
{
    tdestroy(dictionary->tree, free_word);
    free(dictionary->words);
    free(dictionary->uses);
    *dictionary = (struct dictionary){0};
}
