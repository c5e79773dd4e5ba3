/* inih tells keys from values, but it cuts long lines and names, takes every indented line for more
 * of a value, and says nothing of empty sections. So it is fed through a reader that sees each
 * whole line first. */
#include "experiment/source.h"

#include "base/alloc.h"
#include "base/encoding.h"
#include "experiment/keys.h"
#include "input/literal.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct reader {
    struct source *source;
    struct error *error;
    bool failed;
    struct span rest;
    unsigned line;
    char buffer[SOURCE_MAX_LINE_BYTES + 1];
    char *text;        /* the line, without its margins and comment */
    const char *aside; /* as in a setting */
    size_t indent;
    const char *handed; /* inih's copy of the start of `text` */
    /* The last setting of this section, or NULL, and what is needed to continue it. */
    struct setting *open;
    size_t open_indent, open_length;
    unsigned open_line;
};

static bool read_source(struct source *source, struct span *text, struct error *error)
{
    FILE *stream = fopen(source->path, "re");
    if (!stream)
        return error_set(error, "cannot read it: %s", strerror(errno));
    source->text = alloc_zeroed(SOURCE_MAX_BYTES + 2, 1);
    const size_t size = fread(source->text, 1, SOURCE_MAX_BYTES + 1, stream);
    const int fault = ferror(stream) ? errno : 0;
    fclose(stream);
    if (fault)
        return error_set(error, "cannot read it: %s", strerror(fault));
    if (size > SOURCE_MAX_BYTES)
        return error_set(error, "it is larger than the limit of 1 MiB for an experiment file");
    *text = (struct span){source->text, source->text + size};
    return encoding_check(text, error);
}

/* A mark in the middle of a file's name, as in `run#2.txt`, starts no comment. */
static bool starts_comment(const char *start, const char *at)
{
    if (*at != '#' && *at != ';')
        return false;
    return strncasecmp(start, "input_file", 10) != 0 || isspace((unsigned char)at[-1]) ||
           isspace((unsigned char)at[1]) || !strpbrk(at, "./");
}

static void cut_comment(struct reader *reader)
{
    char *const start = reader->text;
    char *at = *start == '[' ? strchrnul(start, ']') : start;
    while (*at && !starts_comment(start, at))
        at += list_step(start, at) - at;
    reader->aside = *at == ';' && at > start && !isspace((unsigned char)at[-1]) ? at + 1 : NULL;
    *at = '\0';
    literal_trim(start);
}

static bool take_line(struct reader *reader)
{
    const char *at = reader->rest.begin, *const end = find_line_end(at, reader->rest.end);
    reader->rest.begin = skip_line_end(end, reader->rest.end);
    reader->line++;
    if (end - at > SOURCE_MAX_LINE_BYTES)
        return error_set(reader->error,
                         "this line has %td bytes, and the limit is 4,096; a list can go on in an "
                         "indented line",
                         end - at);
    char *to = reader->buffer;
    for (; at < end; at++) {
        if (!*at)
            return error_set(reader->error, "this line holds binary data, not text");
        /* Pasting brings no-break spaces, and joining files brings byte order marks. */
        const int extra = strncmp(at, "\u00a0", 2) == 0 ? 1 : strncmp(at, "\ufeff", 3) == 0 ? 2 : 0;
        *to++ = (char)(extra || *at == '\x1a' ? ' ' : *at);
        at += extra;
    }
    *to = '\0';
    reader->text = literal_trim(reader->buffer);
    reader->indent = (size_t)(reader->text - reader->buffer);
    cut_comment(reader);
    return true;
}

static bool open_section(struct reader *reader)
{
    struct source *source = reader->source;
    char *close = strchr(reader->text, ']');
    if (!close)
        return error_set(reader->error, "this section's name has no closing `]`");
    if (close[1])
        return error_set(reader->error,
                         "`%s` follows the section's name; give it a line of its own",
                         excerpt_of(literal_trim(close + 1)).text);
    *close = '\0';
    const char *name = list_unquote(reader->text + 1);
    source->blocks = alloc_grow(source->blocks, source->count, sizeof *source->blocks);
    source->blocks[source->count++] =
        (struct block){.name = alloc_format("%s", name), .line = reader->line};
    reader->open = NULL;
    return *name || error_set(reader->error, "this section has no name");
}

/* Only the entries of `backends` and `baseline` can look like settings: `old=cuda`,
 * `cuda:two_pass`. */
static bool continues_value(const struct reader *reader)
{
    if (!reader->open)
        return false;
    const char *text = reader->text, *value = reader->open->value;
    const bool wants_more = !*value || strchr(",([", value[reader->open_length - 1]);
    const size_t head = strcspn(text, "=:");
    if (!text[head])
        return wants_more || reader->indent > 0;
    const int open_key = keys_find(reader->open->name);
    if ((open_key != KEY_BACKENDS && open_key != KEY_BASELINE) ||
        !(wants_more || reader->indent > reader->open_indent))
        return false;
    char *name = alloc_format("%.*s", (int)head, text);
    const int key = keys_find(literal_trim(name));
    const char *dot = strrchr(name, '.');
    const bool is_entry =
        key < 0 ||
        (key == KEY_PARAM && (strchr(name, '/') || is_digit(dot[1]) || strcmp(dot, ".so") == 0));
    free(name);
    return is_entry;
}

static void append(struct reader *reader, const char *text)
{
    for (; *text; text++) {
        char *value = alloc_grow(reader->open->value, reader->open_length + 1, 1);
        value[reader->open_length++] = *text;
        reader->open->value = value;
    }
}

static void extend_value(struct reader *reader, const char *text)
{
    for (; reader->open_line < reader->line; reader->open_line++)
        append(reader, "\n");
    append(reader, text);
    if (reader->aside && !reader->open->aside)
        reader->open->aside = alloc_format("%s", reader->aside);
}

/* One line for each of the file's, so that inih's line numbers hold. */
static char *hand_over_line(char *to, int size, void *state)
{
    struct reader *reader = state;
    if (reader->failed || reader->rest.begin == reader->rest.end)
        return NULL;
    reader->failed = !take_line(reader) || (*reader->text == '[' && !open_section(reader));
    if (reader->failed)
        return NULL;
    reader->handed = to;
    *to = '\0';
    if (!*reader->text || *reader->text == '[')
        return to;
    if (continues_value(reader))
        extend_value(reader, reader->text);
    else /* a full buffer would make newer versions of inih skip the next line */
        text_copy(to, (size_t)size - 1, reader->text);
    return to;
}

static bool open_setting(struct reader *reader, const char *name, const char *value)
{
    struct source *source = reader->source;
    if (!source->count)
        return error_set(reader->error,
                         "`%s` comes before any section; put a line such as `[my_experiment]` or "
                         "`[defaults]` above it",
                         excerpt_of(name).text);
    struct block *block = &source->blocks[source->count - 1];
    if (block->count == SOURCE_MAX_SETTINGS)
        return error_set(reader->error, "this section is past the limit of 256 keys");
    reader->open = block_add(block, alloc_format("%s", name), alloc_zeroed(1, 1));
    reader->open->path = source->path;
    reader->open->folder = source->folder;
    reader->open->line = reader->open_line = reader->line;
    reader->open_indent = reader->indent;
    reader->open_length = 0;
    extend_value(reader, value);
    return true;
}

static int take_setting(void *state, const char *section, const char *name, const char *value)
{
    (void)section;
    struct reader *reader = state;
    /* inih has found where the value starts. It may have seen only part of it. */
    reader->failed =
        !open_setting(reader, name, literal_trim(reader->text + (value - reader->handed)));
    return 1;
}

bool source_read(struct source *source, const char *path, struct error *error)
{
    char *copy = alloc_format("%s", path);
    *source = (struct source){.path = path, .folder = alloc_format("%s", dirname(copy))};
    free(copy);
    struct reader reader = {.source = source, .error = error};
    if (!read_source(source, &reader.rest, error))
        return error_prefix(error, "%s: ", path);
    const int bad_line = ini_parse_stream(hand_over_line, &reader, take_setting, &reader);
    if (bad_line)
        return error_set(error, "%s:%d: this line is not `key = value`, a `[section]` or a comment",
                         path, bad_line);
    return !reader.failed || error_prefix(error, "%s:%u: ", path, reader.line);
}

void source_free(struct source *source)
{
    for (size_t i = 0; i < source->count; i++)
        block_free(&source->blocks[i]);
    free(source->blocks);
    free(source->text);
    free(source->folder);
}
