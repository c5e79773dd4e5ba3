/* Reads numbers that white space, commas or semicolons part, below any lines of words. */
#include "input/reading.h"

#include "base/alloc.h"
#include "base/encoding.h"
#include "input/grouping.h"
#include "input/layout.h"

#include <ctype.h>
#include <inttypes.h>
#include <sys/param.h>

enum role { IN_FIELD, BLANK, SEPARATOR, LINE_END };

static const unsigned char roles[256] = {
    [' '] = BLANK,     ['\t'] = BLANK,    ['\f'] = BLANK,    ['\v'] = BLANK,    ['\x1a'] = BLANK,
    [','] = SEPARATOR, [';'] = SEPARATOR, ['\n'] = LINE_END, ['\r'] = LINE_END,
};

struct field {
    struct span text;    /* without its quotes */
    unsigned separators; /* since the last field, or the start of the line */
};

struct scanner {
    struct reading *reading;
    struct layout layout;
    uint64_t line;
    unsigned margin; /* empty columns to the left of the first row */
    uint64_t cells;  /* in the first row past that margin, with the empty ones at its end */
    uint64_t delivered;
    size_t held;
    harness_value block[READING_BLOCK];
};

static enum role role_of(char character)
{
    return (enum role)roles[(unsigned char)character];
}

/* No-break spaces pad cells that were pasted from a page. Inside a number they are not blank. */
static struct span without_padding(struct span text)
{
    while (text.end - text.begin >= 2 && memcmp(text.begin, "\xc2\xa0", 2) == 0)
        text.begin += 2;
    while (text.end - text.begin >= 2 && memcmp(text.end - 2, "\xc2\xa0", 2) == 0)
        text.end -= 2;
    while (text.begin < text.end && role_of(*text.begin) == BLANK)
        text.begin++;
    while (text.begin < text.end && role_of(text.end[-1]) == BLANK)
        text.end--;
    return text;
}

/* Takes the field that `rest` starts with. A quote that nothing closes is left in it. */
static struct span take_field(struct span *rest)
{
    const char *const begin = rest->begin, *at = begin + 1;
    if (*begin == '"' || *begin == '\'') {
        while (at < rest->end && *at != *begin && role_of(*at) != LINE_END)
            at++;
        if (at < rest->end && *at == *begin &&
            (at + 1 == rest->end || role_of(at[1]) != IN_FIELD)) {
            rest->begin = at + 1;
            return (struct span){begin + 1, at};
        }
        at = begin + 1;
    }
    while (at < rest->end && role_of(*at) == IN_FIELD)
        at++;
    rest->begin = at;
    return (struct span){begin, at};
}

/* #N/A, #DIV/0! and #NAME? stand for values, so they must not pass for comments. */
static bool is_spreadsheet_error(struct span rest)
{
    const struct label word = span_excerpt(take_field(&rest));
    const char *end = word.text + 1 + strspn(word.text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    return strcmp(word.text, "#N/A") == 0 || strcmp(end, "!") == 0 || strcmp(end, "?") == 0;
}

/* False, with `rest` at the end of the line, if the line has no more fields. */
static bool next_field(struct span *rest, struct field *field)
{
    field->separators = 0;
    while (rest->begin < rest->end && role_of(*rest->begin) != LINE_END) {
        if (role_of(*rest->begin) != IN_FIELD) {
            field->separators += role_of(*rest->begin++) == SEPARATOR;
        } else if (*rest->begin == '#' && !is_spreadsheet_error(*rest)) {
            rest->begin = find_line_end(rest->begin, rest->end);
        } else {
            field->text = without_padding(take_field(rest));
            if (field->text.begin < field->text.end)
                return true;
        }
    }
    return false;
}

static bool means_missing(struct span text)
{
    static const char *const words[] = {"na",      "n/a", "<na>", "null", "none",
                                        "missing", "-",   "?",    "."};
    return *text.begin == '#' ||
           text_find(span_excerpt(text).text, words, COUNT_OF(words), sizeof *words) >= 0;
}

/* Full-width, Arabic-Indic, Persian and Devanagari digits, which would pass for letters. */
static bool has_other_digit(struct span text)
{
    static const char *const zeros[] = {"\uff10", "\u0660", "\u06f0", "\u0966"};
    for (size_t i = 0; i < COUNT_OF(zeros); i++) {
        const ptrdiff_t last = (ptrdiff_t)strlen(zeros[i]) - 1;
        for (const char *at = text.begin; text.end - at > last; at++)
            if (memcmp(at, zeros[i], (size_t)last) == 0 &&
                (unsigned char)(at[last] - zeros[i][last]) < 10)
                return true;
    }
    return false;
}

/* A title or a header has no digits, or starts with a letter and is at least half words. Anything
 * else is taken for data, so that a slip in the first row is reported and not skipped. */
static bool is_heading(struct span rest)
{
    uint64_t words = 0, numbers = 0;
    bool has_digit = false, starts_with_letter = false;
    for (struct field field; next_field(&rest, &field);) {
        double value;
        const bool is_number = number_parse(HARNESS_F64, field.text, &value) != NUMBER_MALFORMED;
        if (words + numbers == 0) {
            if (is_number || means_missing(field.text) || has_other_digit(field.text))
                return false;
            const unsigned char start = (unsigned char)*field.text.begin;
            /* These two bytes start currency signs and dashes; higher ones, other scripts. */
            starts_with_letter =
                isalpha(start) || (start > 0xc2 && start != 0xe2) || start == '%' || start == '/';
        }
        for (const char *at = field.text.begin; at < field.text.end; at++)
            has_digit |= is_digit(*at);
        numbers += is_number;
        words += !is_number;
    }
    return words && (!has_digit || (starts_with_letter && numbers <= words));
}

static bool explain(const struct scanner *scanner, struct span text, enum number_status status,
                    struct error *error)
{
    bool grouped = grouping_is_decimal_comma(text);
    for (const char *separator = ",.' _"; *separator; separator++)
        grouped |= grouping_is_thousands(text, *separator);
    const size_t length = (size_t)(text.end - text.begin);
    grouped |= is_digit(*text.begin) && (memmem(text.begin, length, "\xc2\xa0", 2) ||
                                         memmem(text.begin, length, "\xe2\x80", 2));
    if (status == NUMBER_MALFORMED && grouped)
        return error_set(error,
                         "`%s` has a decimal comma or a thousands separator; write numbers "
                         "like 1234.5",
                         span_excerpt(text).text);
    if (status == NUMBER_MALFORMED && means_missing(text))
        return error_set(error, "`%s` marks a missing value; remove it, or write nan",
                         span_excerpt(text).text);
    if (status == NUMBER_MALFORMED && has_other_digit(text))
        return error_set(error, "`%s` has digits other than 0 to 9", span_excerpt(text).text);
    if (status == NUMBER_MALFORMED && scanner->layout.rows == 0)
        return error_set(error, "`%s` is not a number; if this line is a title, start it with #",
                         span_excerpt(text).text);
    return number_fail(status, scanner->reading->type, text, error);
}

/* "1,000" and "3,05" give themselves away wherever they stand, unless every field is padded. */
static bool is_tail_of(struct span last, struct span text)
{
    if (text.end - text.begin < 2 || text.begin[0] != '0' || !is_digit(text.begin[1]) ||
        last.end + 1 != text.begin || !is_digit(last.end[-1]))
        return false;
    const ptrdiff_t digits = skip_digits(text.begin, text.end) - text.begin;
    return (*last.end == ',' || (*last.end == ' ' && digits == 3)) &&
           skip_digits(last.begin, last.end) - last.begin != digits;
}

static void flush(struct scanner *scanner)
{
    const struct reading *reading = scanner->reading;
    if (scanner->delivered < reading->wanted && scanner->held)
        reading->deliver(reading->argument, scanner->block, scanner->delivered,
                         MIN(scanner->held, reading->wanted - scanner->delivered));
    scanner->delivered += scanner->held;
    scanner->held = 0;
}

static bool has_enough(const struct scanner *scanner)
{
    return scanner->reading->trusted && scanner->delivered >= scanner->reading->wanted;
}

static bool fail_empty_cell(struct error *error)
{
    return error_set(error, "a cell is empty, here or above: fill in the missing value, or remove "
                            "the index column or empty column");
}

static bool read_row(struct scanner *scanner, struct span *rest, struct error *error)
{
    const harness_type type = scanner->reading->type;
    struct text_row row = {.line = scanner->line};
    struct span last = *rest;
    struct field field = {.separators = 0};
    for (; !has_enough(scanner) && next_field(rest, &field); last = field.text) {
        if (row.count == 0 && scanner->layout.rows == 0)
            scanner->margin = field.separators;
        if (row.count ? field.separators > 1 : field.separators != scanner->margin)
            return fail_empty_cell(error);
        if (row.count && is_tail_of(last, field.text))
            return layout_fail_grouped((struct span){last.begin, field.text.end}, error);
        const enum number_status status = number_parse(
            type, field.text, (char *)scanner->block + scanner->held * element_types[type].bytes);
        if (status != NUMBER_OK)
            return explain(scanner, field.text, status, error);
        if (row.count++ == 0)
            row.first = field.text;
        if (++scanner->held == READING_BLOCK)
            flush(scanner);
    }
    row.text = (struct span){row.first.begin, last.end};
    if (has_enough(scanner))
        return true;
    /* pandas writes a missing value as "" where it would otherwise leave a blank line. */
    if (!row.count)
        return rest->begin - last.begin != 2 || memcmp(last.begin, "\"\"", 2) != 0 ||
               fail_empty_cell(error);
    const uint64_t cells = row.count + field.separators;
    if (scanner->layout.rows == 0)
        scanner->cells = cells;
    else if (cells == scanner->cells && row.count != scanner->layout.first.count)
        return fail_empty_cell(error);
    layout_add(&scanner->layout, &row);
    return true;
}

/* With its calls inlined, the spans stay in registers. */
__attribute__((flatten)) static bool read_lines(struct scanner *scanner, struct span rest,
                                                struct error *error)
{
    while (rest.begin < rest.end && !has_enough(scanner)) {
        scanner->line++;
        if (scanner->layout.rows == 0 && is_heading(rest)) {
            scanner->layout.header = (struct span){rest.begin, find_line_end(rest.begin, rest.end)};
            rest.begin = scanner->layout.header.end;
        } else if (!read_row(scanner, &rest, error)) {
            return false;
        }
        rest.begin = skip_line_end(rest.begin, rest.end);
    }
    flush(scanner);
    return true;
}

bool reading_text(struct reading *reading, struct error *error)
{
    struct scanner scanner = {
        .reading = reading,
        .layout = {.pairs = reading->pairs, .integers = !element_is_float(reading->type)},
    };
    struct span text = reading->bytes;
    if (encoding_check(&text, error) && read_lines(&scanner, text, error) &&
        (reading->trusted || layout_check(&scanner.layout, &scanner.line, error))) {
        reading->total = scanner.delivered;
        return true;
    }
    return scanner.line ? error_prefix(error, "%s:%" PRIu64 ": ", reading->name, scanner.line)
                        : error_prefix(error, "%s: ", reading->name);
}
