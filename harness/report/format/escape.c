#include "report/format/escape.h"

#include "base/alloc.h"
#include "base/utf8.h"

#include <ctype.h>
#include <locale.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { LONGEST_FILE_NAME = 96 };

struct spelling {
    uint32_t code;
    const char *text;
};

static const struct spelling html_spellings[] = {
    {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}, {0},
};

/* Braces keep [ and * from being read as part of a \\ before them, and break up ligatures. */
static const struct spelling latex_spellings[] = {
    {'\\', "$\\backslash$"},
    {'{', "$\\{$"},
    {'}', "$\\}$"},
    {'$', "$\\$$"},
    {'&', "\\&"},
    {'#', "\\#"},
    {'%', "\\%"},
    {'_', "\\_"},
    {'^', "\\^{}"},
    {'~', "$\\sim$"},
    {'<', "$<$"},
    {'>', "$>$"},
    {'|', "$|$"},
    {'"', "\\texttt{\"}"},
    {'`', "{`}"},
    {'[', "{[}"},
    {']', "{]}"},
    {'*', "{*}"},
    {'-', "-{}"},
    {U'µ', "$\\mu$"},
    {U'×', "$\\times$"},
    {U'±', "$\\pm$"},
    {U'°', "$^\\circ$"},
    {U'–', "--"},
    {U'…', "\\ldots{}"},
    {U'†', "$^\\dagger$"},
    {U'‡', "$^\\ddagger$"},
    {0},
};

/* Gnuplot runs what stands between backquotes, even inside a string, and expands @macros. */
static const struct spelling gnuplot_spellings[] = {
    {'"', "\\\""}, {'\\', "\\134"}, {'`', "\\140"}, {'@', "\\100"}, {0},
};

static const struct spelling markdown_spellings[] = {
    {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'\\', "&#92;"}, {'`', "\\`"},
    {'*', "\\*"},   {'[', "\\["},  {']', "\\]"},  {'|', "\\|"},    {'#', "\\#"},
    {'~', "\\~"},   {'$', "\\$"},  {0},
};

static const struct {
    const struct spelling *spellings;
    const char *raise, *lower;
} languages[] = {
    [LANGUAGE_TERMINAL] = {NULL, "^", ""},
    [LANGUAGE_MARKDOWN] = {markdown_spellings, "^", ""},
    [LANGUAGE_HTML] = {html_spellings, "<sup>", "</sup>"},
    [LANGUAGE_LATEX] = {latex_spellings, "$^{", "}$"},
    [LANGUAGE_GNUPLOT] = {gnuplot_spellings, "^{", "}"},
};

static uint32_t next_visible(const char **text)
{
    const uint32_t code = utf8_next(text);
    if (code == '\t' || code == '\n' || code == '\r')
        return ' ';
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool layout = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return control || layout || (code | 1) == 0xffff ? UTF8_REPLACEMENT : code;
}

/* The letters of Latin-1 that LaTeX's default font encoding can build. */
static bool latex_has(uint32_t code)
{
    const uint32_t lower = code | 0x20;
    return code < 0x80 ||
           (code >= 0xc0 && code <= 0xff && lower != U'ð' && lower != U'þ' && code != U'÷');
}

/* Latin, Greek and Cyrillic. Gnuplot blacks out much of a PDF for a character that no font has. */
static bool gnuplot_has(uint32_t code)
{
    return code < 0x180 || (code >= U'Α' && code <= U'ω' && code != 0x3a2) ||
           (code >= 0x400 && code < 0x460) || code == U'–' || code == U'…';
}

/* Markdown leaves an underscore inside a word alone. */
static bool is_inside_word(const char *text, const char *place)
{
    return place > text && isalnum((unsigned char)place[-1]) && isalnum((unsigned char)place[1]);
}

void escape_write(FILE *stream, enum language language, const char *text)
{
    for (const char *rest = text; *rest;) {
        const char *start = rest;
        const uint32_t code = next_visible(&rest);
        const struct spelling *spelling = languages[language].spellings;
        while (spelling && spelling->code && spelling->code != code)
            spelling++;
        if (spelling && spelling->code && (code != '-' || *rest == '-'))
            fputs(spelling->text, stream);
        else if (language == LANGUAGE_LATEX && !latex_has(code))
            fprintf(stream, "{[U+%04X]}", code);
        else if (language == LANGUAGE_GNUPLOT && !gnuplot_has(code))
            fprintf(stream, "[U+%04X]", code);
        else if (language == LANGUAGE_GNUPLOT && code == '>' && start > text && start[-1] == ']')
            fputs(" >", stream); /* its SVG would hold ]]>, which XML forbids */
        else if (language == LANGUAGE_MARKDOWN && code == '_' && !is_inside_word(text, start))
            fputs("\\_", stream);
        else if (code == ' ' || code == UTF8_REPLACEMENT)
            fputs(code == ' ' ? " " : "\xef\xbf\xbd", stream);
        else
            fwrite(start, 1, (size_t)(rest - start), stream);
    }
}

void escape_write_powers(FILE *stream, enum language language, const char *text)
{
    for (const char *caret; (caret = strchr(text, '^'));) {
        char *before = alloc_format("%.*s", (int)(caret - text), text);
        escape_write(stream, language, before);
        free(before);
        const int digits = (int)strspn(caret + 1, "0123456789");
        fprintf(stream, "%s%.*s%s", languages[language].raise, digits, caret + 1,
                languages[language].lower);
        text = caret + 1 + digits;
    }
    escape_write(stream, language, text);
}

size_t escape_width(const char *text)
{
    static locale_t unicode;
    if (!unicode)
        unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    const locale_t before = uselocale(unicode);
    size_t width = 0;
    while (*text)
        width += (size_t)abs(wcwidth((wchar_t)next_visible(&text)));
    uselocale(before);
    return width;
}

static const char *skip_characters(const char *text, size_t count)
{
    while (count--)
        utf8_next(&text);
    return text;
}

char *escape_shorten(const char *text, size_t limit)
{
    size_t count = 0;
    for (const char *rest = text; *rest; utf8_next(&rest))
        count++;
    if (count <= limit)
        return alloc_format("%s", text);
    return alloc_format("%.*s…%s", (int)(skip_characters(text, limit / 2) - text), text,
                        skip_characters(text, count - (limit - 1) / 2));
}

char *escape_file_name(const char *text)
{
    char name[LONGEST_FILE_NAME + 1];
    int length = 0;
    for (; *text && length < LONGEST_FILE_NAME; text++) {
        if (isalnum((unsigned char)*text) || *text == '_')
            name[length++] = (char)tolower((unsigned char)*text);
        else if (length && name[length - 1] != '-')
            name[length++] = '-';
    }
    length -= length && name[length - 1] == '-';
    name[length] = '\0';
    return alloc_format("%s", length ? name : "unnamed");
}
