/* Text gathered in memory through stdio. */
#ifndef HARNESS_BASE_BUFFER_H
#define HARNESS_BASE_BUFFER_H

#include "base/alloc.h"

#include <stdio.h>
#include <stdlib.h>

/* The stream points into it, so it must not be copied or moved while it is open. */
struct buffer {
    FILE *stream;
    char *text;
    size_t length, capacity;
};

FILE *buffer_open(struct buffer *buffer);

/* The text is complete: running out of memory ends the program. The caller frees it. */
char *buffer_close(struct buffer *buffer);

#endif
