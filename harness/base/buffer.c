/* Not open_memstream: when glibc cannot grow one, it drops the text and sets no error. */
#include "base/buffer.h"

#include <string.h>

static ssize_t append(void *cookie, const char *bytes, size_t count)
{
    struct buffer *buffer = cookie;
    if (buffer->length + count >= buffer->capacity) {
        buffer->capacity = buffer->length + buffer->length / 2 + count + 1;
        char *larger = realloc(buffer->text, buffer->capacity);
        alloc_require(larger);
        buffer->text = larger;
    }
    memcpy(buffer->text + buffer->length, bytes, count);
    buffer->length += count;
    buffer->text[buffer->length] = '\0';
    return (ssize_t)count;
}

/* Only for ftell. */
static int tell(void *cookie, off64_t *offset, int whence)
{
    const bool moves = *offset || whence == SEEK_SET;
    *offset = (off64_t)((struct buffer *)cookie)->length;
    return moves ? -1 : 0;
}

FILE *buffer_open(struct buffer *buffer)
{
    *buffer = (struct buffer){.text = alloc_zeroed(1, 1), .capacity = 1};
    buffer->stream =
        fopencookie(buffer, "w", (cookie_io_functions_t){.write = append, .seek = tell});
    alloc_require(buffer->stream);
    return buffer->stream;
}

char *buffer_close(struct buffer *buffer)
{
    alloc_require(!ferror(buffer->stream) && fclose(buffer->stream) == 0);
    return buffer->text;
}
