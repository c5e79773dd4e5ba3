/* Pieces of text that are not terminated by a NUL, such as those of a mapped file. */
#ifndef HARNESS_BASE_SPAN_H
#define HARNESS_BASE_SPAN_H

#include "base/text.h"

#include <stdbool.h>
#include <string.h>

struct span {
    const char *begin, *end;
};

/* The start of `text`, made safe to print. */
struct label span_excerpt(struct span text);

static inline struct span span_of(const char *text)
{
    return (struct span){text, text + strlen(text)};
}

static inline struct label excerpt_of(const char *text)
{
    return span_excerpt(span_of(text));
}

static inline size_t span_length(struct span text)
{
    return (size_t)(text.end - text.begin);
}

/* Steps over `prefix`, if the text starts with it. */
static inline bool span_take(struct span *text, const char *prefix)
{
    const size_t length = strlen(prefix);
    const bool found = span_length(*text) >= length && memcmp(text->begin, prefix, length) == 0;
    text->begin += found ? length : 0;
    return found;
}

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline const char *skip_digits(const char *at, const char *end)
{
    while (at < end && is_digit(*at))
        at++;
    return at;
}

static inline bool span_is_digits(struct span text)
{
    return text.begin < text.end && skip_digits(text.begin, text.end) == text.end;
}

/* Steps over the LF, CRLF or CR that `at` points to, if it is short of `end`. */
static inline const char *skip_line_end(const char *at, const char *end)
{
    return at == end ? at : at + 1 + (at[0] == '\r' && at + 1 < end && at[1] == '\n');
}

static inline const char *find_line_end(const char *at, const char *end)
{
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

#endif
