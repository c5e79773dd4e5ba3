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
