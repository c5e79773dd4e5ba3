/* Small pieces of text for people to read. */
#ifndef HARNESS_BASE_TEXT_H
#define HARNESS_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returned by value, so `printf("%s", text_bytes(n).text)` needs no buffer. */
struct label {
    char text[48];
};

__attribute__((format(printf, 1, 2))) struct label text_label(const char *format, ...);
struct label text_bytes(uint64_t bytes);    /* "1.5 GiB" */
struct label text_count(uint64_t count);    /* "2^20" for powers of two from 2^10, else digits */
struct label text_duration(double seconds); /* "42 s", "3 min 05 s", "2 h 10 min" */

/* True if `text` is `end` with something before it. */
bool text_ends_with(const char *text, const char *end);

/* Copies as much as fits, and always ends `to` with a NUL. */
void text_copy(char *to, size_t size, const char *from);

/* Words ended by NULL, quoted so that they can be pasted into a shell. The caller frees it. */
char *text_shell_command(char *const *arguments);

/* The candidate that `word` is most likely a misspelling of, ignoring case, or NULL if none is
 * close. Candidates are `count` pointers, `stride` bytes apart, such as one member of an array of
 * structs. */
const char *text_nearest(const char *word, const char *const *candidates, size_t count,
                         size_t stride);

/* The index of the candidate that equals `word`, ignoring case, or -1. */
int text_find(const char *word, const char *const *candidates, size_t count, size_t stride);

#endif
