/* UTF-8 that may be invalid, as text from users and plugins can be. */
#ifndef HARNESS_BASE_UTF8_H
#define HARNESS_BASE_UTF8_H

#include <stdint.h>

enum { UTF8_REPLACEMENT = 0xfffd };

/* Decodes the character at *text and moves past it. An invalid byte gives UTF8_REPLACEMENT. */
uint32_t utf8_next(const char **text);

/* A copy with UTF8_REPLACEMENT for each invalid byte. The caller frees it. */
char *utf8_repair(const char *text);

#endif
