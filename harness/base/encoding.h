/* Refuses a file that should be UTF-8 text and is not. */
#ifndef HARNESS_BASE_ENCODING_H
#define HARNESS_BASE_ENCODING_H

#include "base/error.h"
#include "base/span.h"

/* Steps over a UTF-8 byte order mark. Fails if the start is UTF-16 or not text at all.
 * `binary_advice` ends the message about binary data. */
bool encoding_check(struct span *text, const char *binary_advice, struct error *error);

#endif
