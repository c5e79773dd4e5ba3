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
    size_t length;
};

static inline FILE *buffer_open(struct buffer *buffer)
{
    buffer->stream = open_memstream(&buffer->text, &buffer->length);
    alloc_require(buffer->stream);
    return buffer->stream;
}

/* The text is complete: running out of memory ends the program. The caller frees it. */
static inline char *buffer_close(struct buffer *buffer)
{
    alloc_require(!ferror(buffer->stream) && fclose(buffer->stream) == 0 && buffer->text);
    return buffer->text;
}

#endif
