#include "base/utf8.h"

#include "base/alloc.h"

#include <iconv.h>
#include <string.h>
#include <wchar.h>

uint32_t utf8_next(const char **text)
{
    char *rest = (char *)(*text)++;
    if ((unsigned char)*rest < 0x80)
        return (unsigned char)*rest;
    static iconv_t decoder; /* unlike mbrtowc, it needs no locale to be installed */
    if (!decoder)
        decoder = iconv_open("WCHAR_T", "UTF-8");
    wchar_t code = 0;
    size_t available = strnlen(rest, 4), room = sizeof code;
    iconv(decoder, &rest, &available, &(char *){(char *)&code}, &room);
    if (room || code > 0x10ffff)
        return UTF8_REPLACEMENT;
    *text = rest;
    return (uint32_t)code;
}

char *utf8_repair(const char *text)
{
    char *repaired = alloc_zeroed(strlen(text) + 1, 3), *end = repaired;
    while (*text) {
        const char *start = text;
        end = utf8_next(&text) == UTF8_REPLACEMENT ? stpcpy(end, "\xef\xbf\xbd")
                                                   : mempcpy(end, start, (size_t)(text - start));
    }
    return repaired;
}
