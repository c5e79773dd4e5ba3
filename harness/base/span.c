#include "base/span.h"

#include <sys/param.h>

struct label span_excerpt(struct span text)
{
    struct label label = {""};
    long length = MIN(text.end - text.begin, (long)sizeof label.text - 4);
    const bool cut = length < text.end - text.begin;
    while (cut && length > 0 && (text.begin[length] & 0xc0) == 0x80) /* not inside a character */
        length--;
    for (long i = 0; i < length; i++)
        label.text[i] = (char)((unsigned char)text.begin[i] < ' ' ? ' ' : text.begin[i]);
    if (cut)
        memcpy(label.text + length, "...", 4);
    return label;
}
