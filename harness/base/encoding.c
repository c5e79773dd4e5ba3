#include "base/encoding.h"

#include <string.h>
#include <sys/param.h>

static bool starts_with(struct span text, const char *mark)
{
    return span_take(&text, mark);
}

bool encoding_check(struct span *text, const char *binary_advice, struct error *error)
{
    while (starts_with(*text, "\xef\xbb\xbf"))
        text->begin += 3;
    if (starts_with(*text, "PK\3\4") || starts_with(*text, "\x1f\x8b"))
        return error_set(error, "it is an archive or a spreadsheet (.npz, .gz, .zip, .xlsx), not "
                                "text; unpack or export it");
    const ptrdiff_t size = MIN(text->end - text->begin, 1024);
    ptrdiff_t zeros[2] = {0, 0}, controls = 0;
    for (ptrdiff_t i = 0; i < size; i++) {
        zeros[i % 2] += text->begin[i] == '\0';
        controls +=
            (unsigned char)text->begin[i] < ' ' && !strchr("\t\n\v\f\r\x1a\x1b", text->begin[i]);
    }
    if (starts_with(*text, "\xff\xfe") || starts_with(*text, "\xfe\xff") ||
        (MAX(zeros[0], zeros[1]) > size / 3 && MIN(zeros[0], zeros[1]) == 0 && !controls))
        return error_set(error, "it is in UTF-16; save it as UTF-8");
    return zeros[0] + zeros[1] + controls == 0 ||
           error_set(error, "it holds binary data, not text%s", binary_advice);
}
