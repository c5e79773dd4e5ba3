#include "input/cells.h"

#include "base/alloc.h"
#include "input/grouping.h"

#include <stdlib.h>
#include <sys/param.h>

#define NO_BREAK_SPACE "\u00a0"

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\f' || character == '\v' ||
           character == '\x1a';
}

static struct span trim(struct span text)
{
    do {
        while (text.begin < text.end && is_blank(*text.begin))
            text.begin++;
    } while (span_take(&text, NO_BREAK_SPACE));
    while (text.begin < text.end && is_blank(text.end[-1]))
        text.end--;
    while (span_length(text) >= 2 && memcmp(text.end - 2, NO_BREAK_SPACE, 2) == 0)
        text.end -= 2;
    return text;
}

static struct span unquote(struct span text, char quote)
{
    const bool quoted = span_length(text) >= 2 && *text.begin == quote && text.end[-1] == quote;
    return quoted ? (struct span){text.begin + 1, text.end - 1} : text;
}

/* True if it is a number once currency signs, brackets and spaces are taken out. */
static bool is_formatted_number(struct span text)
{
    char bare[64] = "", *end = bare;
    if (span_length(text) > sizeof bare)
        return false;
    for (const char *at = text.begin; at < text.end; at++) {
        if (*at == '\xc2' || *at == '\xe2') /* these start UTF-8's signs and spaces */
            at += MIN(*at == '\xc2' ? 1 : 2, text.end - at - 1);
        else if (!strchr("$%'_ ()[]{}", *at))
            *end++ = *at;
    }
    return number_is_valid((struct span){bare, end}) ||
           grouping_is_one_number((struct span){bare, end}, ",.");
}

bool cells_mean_missing(struct span text)
{
    static const char *const marks[] = {"\"\"",    "na",     "n/a",   "<na>", "null",    "none",
                                        "missing", "-",      "?",     ".",    "#DIV/0!", "#NAME?",
                                        "#NUM!",   "#NULL!", "#REF!", "#N/A", "#VALUE!"};
    return text_find(span_excerpt(text).text, marks, COUNT_OF(marks), sizeof *marks) >= 0;
}

static void add_cell(void *bytes, size_t length, void *argument)
{
    struct cell_reader *cells = argument;
    char *copy = memcpy(cells->storage + cells->stored_bytes, length ? bytes : "", length);
    struct text_cell cell = {unquote(trim((struct span){copy, copy + length}), '\''), CELL_NUMBER,
                             false};
    if (span_length(cell.text) == 0) {
        if (cells->delimiter == ' ')
            return;
        cell.kind = CELL_EMPTY;
    } else if (!number_is_valid(cell.text)) {
        cell.had_decimal_comma = strchr(";\t", cells->delimiter) && !memchr(copy, '.', length) &&
                                 grouping_is_decimal_comma(cell.text);
        if (cell.had_decimal_comma)
            *(char *)memchr(copy, ',', length) = '.';
        else
            cell.kind = is_formatted_number(cell.text) ? CELL_FORMATTED : CELL_TEXT;
    }
    if (cells->count == cells->capacity)
        cells->items = alloc_grow(cells->items, cells->capacity++, sizeof cell);
    cells->items[cells->count++] = cell;
    cells->stored_bytes += length;
    cells->used = cell.kind == CELL_EMPTY ? cells->used : cells->count;
    cells->filled += cell.kind != CELL_EMPTY;
    cells->numbers += cell.kind == CELL_NUMBER || cell.kind == CELL_FORMATTED;
}

static void end_row(int terminator, void *argument)
{
    (void)terminator;
    ((struct cell_reader *)argument)->row_ended = true;
}

void cells_open(struct cell_reader *cells, struct text_position start, char delimiter)
{
    const size_t bytes = MIN(span_length(start.rest), CELLS_PART_BYTES) + 1;
    *cells =
        (struct cell_reader){.next = start, .delimiter = delimiter, .storage = malloc(2 * bytes)};
    alloc_require(cells->storage);
    cells->scratch = cells->storage + bytes;
    csv_init(&cells->parser, CSV_REPALL_NL);
    csv_set_delim(&cells->parser, (unsigned char)delimiter);
}

void cells_close(struct cell_reader *cells)
{
    csv_free(&cells->parser);
    free(cells->items);
    free(cells->storage);
}

/* The next line or, if that is too long, its part up to a delimiter. */
static struct span take_line(struct cell_reader *cells)
{
    struct span *rest = &cells->next.rest;
    const char *limit = rest->begin + MIN(span_length(*rest), CELLS_PART_BYTES);
    struct span line = {rest->begin, find_line_end(rest->begin, limit)};
    cells->next.lines_before += !cells->line_goes_on;
    cells->line_goes_on = line.end == limit && limit < rest->end;
    for (const char *at = limit - 1; cells->line_goes_on && at > line.begin && line.end == limit;
         at--)
        if (*at == cells->delimiter || (cells->delimiter == ' ' && strchr("\t,;", *at)))
            line.end = at;
    rest->begin =
        cells->line_goes_on ? line.end + (line.end < limit) : skip_line_end(line.end, rest->end);
    return line;
}

static struct span first_word(struct span text)
{
    const char *at = text.begin;
    while (at < text.end && !strchr(" \t,;", *at))
        at++;
    return (struct span){text.begin, at};
}

/* After a label, `#` starts a comment only if a space follows, since "Flat #5" is a label too. */
static struct span without_comment(struct span line)
{
    const char *mark = memchr(line.begin, '#', span_length(line));
    if (!mark || mark == line.begin || !strchr(" \t,;", mark[-1]))
        return line;
    const char *at = line.begin;
    while (at < mark && strchr("0123456789+-.eEdD \t,;", *at))
        at++;
    const struct span word = first_word((struct span){mark, line.end});
    const bool is_comment = at == mark
                                ? !cells_mean_missing(word)
                                : is_blank(mark[-1]) && mark + 1 < line.end && is_blank(mark[1]) &&
                                      !memchr(line.begin, '"', span_length(line));
    return (struct span){line.begin, is_comment ? mark : line.end};
}

/* Makes a space of each separator. A comma stays where it may be inside a number, as in "1,5 2,5",
 * or where a value is missing, as in "1,,3"; its word is then refused. */
static struct span with_spaces(struct span line, char *copy)
{
    char *end = copy;
    for (const char *at = line.begin; at < line.end; at++)
        *end++ = (char)(is_blank(*at) || (*at == ';' && (at == line.begin || at[-1] != ';')) ? ' '
                                                                                             : *at);
    for (char *word = copy, *word_end; word < end; word = word_end + (word_end < end)) {
        word_end = memchr(word, ' ', (size_t)(end - word)) ?: end;
        if (word_end > word && word_end[-1] == ',')
            *--word_end = ' ';
        const struct span text = {word, word_end};
        if (memchr(word, ',', span_length(text)) && !memmem(word, span_length(text), ",,", 2) &&
            !grouping_is_one_number(unquote(text, '"'), ","))
            for (char *at = word; at < word_end; at++)
                *at = (char)(*at == ',' ? ' ' : *at);
    }
    return (struct span){copy, end};
}

static bool parse(struct cell_reader *cells, struct span line)
{
    if (cells->delimiter == ' ')
        line = with_spaces(line, cells->scratch);
    return csv_parse(&cells->parser, line.begin, span_length(line), add_cell, end_row, cells) ==
               span_length(line) &&
           csv_parse(&cells->parser, "\n", 1, add_cell, end_row, cells) == 1;
}

/* A quoted cell may run over several lines. Those are parsed strictly, so that a stray quotation
 * mark cannot hide the rows below it. */
static void parse_row(struct cell_reader *cells, struct span line)
{
    cells->row_ended = false;
    bool parsed = parse(cells, line);
    csv_set_opts(&cells->parser, CSV_REPALL_NL | CSV_STRICT);
    while (parsed && !cells->row_ended && !cells->is_comment && span_length(cells->next.rest)) {
        line = take_line(cells);
        parsed = line.end - cells->text.begin < CELLS_PART_BYTES && parse(cells, line);
    }
    csv_set_opts(&cells->parser, CSV_REPALL_NL);
    cells->quote_is_open = !cells->is_comment && !(parsed && cells->row_ended);
    if (!cells->row_ended && cells->is_comment)
        csv_fini(&cells->parser, NULL, NULL, NULL);
}

bool cells_next(struct cell_reader *cells)
{
    while (!cells->quote_is_open && span_length(cells->next.rest)) {
        cells->count = cells->used = cells->filled = cells->numbers = cells->stored_bytes = 0;
        cells->is_later_part = cells->line_goes_on;
        struct span line = cells->text = take_line(cells), start = trim(line);
        cells->line = cells->next.lines_before;
        if (!cells->is_later_part)
            cells->is_comment = span_length(start) && *start.begin == '#' &&
                                !cells_mean_missing(first_word(start)) && span_take(&start, "#");
        /* pandas writes a missing value so, where it would otherwise leave a blank line. */
        if (span_length(line) == 2 && memcmp(line.begin, "\"\"", 2) == 0)
            add_cell("\"\"", 2, cells);
        else
            parse_row(cells, cells->is_comment ? start : without_comment(line));
        if (cells->filled && !cells->quote_is_open)
            return true;
    }
    return false;
}

/* Two points for a line of numbers alone, and one for a line with labels too. With spaces, lines
 * with labels score nothing; otherwise a title such as "Run 7" could decide the delimiter. */
static unsigned score_delimiter(struct text_position start, char delimiter)
{
    struct cell_reader cells;
    cells_open(&cells, start, delimiter);
    unsigned score = 0;
    bool splits = delimiter == ' ';
    while (cells_next(&cells) && cells_in_sample(&cells, start)) {
        if (cells.is_comment || !cells.numbers || (strchr(";\t", delimiter) && cells.filled < 2))
            continue;
        size_t readable = 0;
        for (const struct text_cell *cell = cells.items; cell < cells.items + cells.count; cell++)
            readable += cell->kind == CELL_NUMBER || grouping_is_one_number(cell->text, ", ");
        score += readable == cells.filled ? 2 : delimiter != ' ';
        splits |= cells.count > 1;
    }
    cells_close(&cells);
    return splits ? score : 0;
}

char cells_find_delimiter(struct text_position start)
{
    char best = ' ';
    unsigned best_score = 0;
    for (const char *delimiter = ";\t, "; *delimiter; delimiter++) {
        const unsigned score = score_delimiter(start, *delimiter);
        if (score > best_score) {
            best = *delimiter;
            best_score = score;
        }
    }
    return best;
}
