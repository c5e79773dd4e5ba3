/* Escapes text for each output format. In all of them, a control code or a change of writing
 * direction becomes a space or U+FFFD. */
#ifndef HARNESS_REPORT_FORMAT_ESCAPE_H
#define HARNESS_REPORT_FORMAT_ESCAPE_H

#include <stdio.h>

enum language {
    LANGUAGE_TERMINAL,
    LANGUAGE_MARKDOWN,
    LANGUAGE_HTML,    /* content, or an attribute in double quotes */
    LANGUAGE_LATEX,   /* for pdflatex with no packages */
    LANGUAGE_GNUPLOT, /* inside double quotes, under `noenhanced` */
};

void escape_write(FILE *stream, enum language language, const char *text);

/* The same, with the digits after a ^ raised where the language can do that. */
void escape_write_powers(FILE *stream, enum language language, const char *text);

/* How many columns of a terminal the text takes. */
size_t escape_width(const char *text);

/* A copy of at most `limit` characters, with an ellipsis in the middle if it is cut. The caller
 * frees it. */
char *escape_shorten(const char *text, size_t limit);

/* A short, harmless file name that resembles the text. The caller frees it. */
char *escape_file_name(const char *text);

#endif
