/* inih splits keys from values. But it truncates long lines and names, treats every indented line
 * as part of the last value, and does not report empty sections. So it gets its lines from a reader
 * that has seen each whole line first. */
#include "experiment/ini_file.h"

#include "base/alloc.h"
#include "base/encoding.h"
#include "experiment/keys.h"
#include "input/literal.h"
#include "model/backend_info.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct ini_reader {
    struct ini_file *file;
    struct error *error;
    bool failed;
    struct span rest;
    unsigned line;
    char buffer[INI_FILE_MAX_LINE_BYTES + 1];
    char *text;                  /* the line, without its margins and comment */
    const char *after_semicolon; /* as in a setting */
    size_t indent;
    const char *inih_line; /* inih's copy of the start of `text` */
    /* The last setting of this section, or NULL, and what is needed to continue it. */
    struct setting *open;
    size_t open_indent, open_length;
    unsigned open_line;
};

static bool read_text(struct ini_file *file, struct span *text, struct error *error)
{
    FILE *stream = fopen(file->path, "re");
    if (!stream)
        return error_set(error, "cannot read it: %s", strerror(errno));
    file->text = alloc_zeroed(INI_FILE_MAX_BYTES + 2, 1);
    const size_t size = fread(file->text, 1, INI_FILE_MAX_BYTES + 1, stream);
    const int fault = ferror(stream) ? errno : 0;
    fclose(stream);
    if (fault)
        return error_set(error, "cannot read it: %s", strerror(fault));
    if (size > INI_FILE_MAX_BYTES)
        return error_set(error, "it is larger than the limit of 1 MiB for an experiment file");
    *text = (struct span){file->text, file->text + size};
    return encoding_check(text, "", error);
}

/* A `#` or `;` in the middle of a file's name, as in `run#2.txt`, starts no comment. */
static bool starts_comment(const char *start, const char *at)
{
    if (*at != '#' && *at != ';')
        return false;
    const bool is_path =
        strncasecmp(start, "input_file", 10) == 0 || strncasecmp(start, "segments_file", 13) == 0;
    return !is_path || isspace((unsigned char)at[-1]) || isspace((unsigned char)at[1]) ||
           !strpbrk(at, "./");
}

static void cut_comment(struct ini_reader *reader)
{
    char *const start = reader->text;
    char *at = *start == '[' ? strchrnul(start, ']') : start;
    while (*at && !starts_comment(start, at))
        at += list_step(start, at) - at;
    reader->after_semicolon =
        *at == ';' && at > start && !isspace((unsigned char)at[-1]) ? at + 1 : NULL;
    *at = '\0';
    literal_trim(start);
}

static bool take_line(struct ini_reader *reader)
{
    const char *at = reader->rest.begin, *const end = find_line_end(at, reader->rest.end);
    reader->rest.begin = skip_line_end(end, reader->rest.end);
    reader->line++;
    if (end - at > INI_FILE_MAX_LINE_BYTES)
        return error_set(
            reader->error,
            "this line has %td bytes, and the limit is 4,096; a list can continue on an "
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

static bool open_section(struct ini_reader *reader)
{
    struct ini_file *file = reader->file;
    char *close = strchr(reader->text, ']');
    if (!close)
        return error_set(reader->error, "this section's name has no closing `]`");
    if (close[1])
        return error_set(reader->error,
                         "`%s` follows the section's name; give it a line of its own",
                         excerpt_of(literal_trim(close + 1)).text);
    *close = '\0';
    const char *name = list_unquote(reader->text + 1);
    file->sections = alloc_grow(file->sections, file->count, sizeof *file->sections);
    file->sections[file->count++] =
        (struct ini_section){.name = alloc_format("%s", name), .line = reader->line};
    reader->open = NULL;
    return *name || error_set(reader->error, "this section has no name");
}

/* Only the entries of `backends` and `baseline` can look like settings: `old=cuda`,
 * `cuda:two_pass`. */
static bool continues_value(const struct ini_reader *reader)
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
        key < 0 || (key == KEY_PARAM && (backend_is_path(name) || is_digit(dot[1])));
    free(name);
    return is_entry;
}

static void append(struct ini_reader *reader, const char *text)
{
    for (; *text; text++) {
        char *value = alloc_grow(reader->open->value, reader->open_length + 1, 1);
        value[reader->open_length++] = *text;
        reader->open->value = value;
    }
}

static void extend_value(struct ini_reader *reader, const char *text)
{
    for (; reader->open_line < reader->line; reader->open_line++)
        append(reader, "\n");
    append(reader, text);
    if (reader->after_semicolon && !reader->open->after_semicolon)
        reader->open->after_semicolon = alloc_format("%s", reader->after_semicolon);
}

/* inih's reader. It gives one line for each line of the file, so inih's line numbers are right. */
static char *next_line(char *to, int size, void *state)
{
    struct ini_reader *reader = state;
    if (reader->failed || reader->rest.begin == reader->rest.end)
        return NULL;
    reader->failed = !take_line(reader) || (*reader->text == '[' && !open_section(reader));
    if (reader->failed)
        return NULL;
    reader->inih_line = to;
    *to = '\0';
    if (!*reader->text || *reader->text == '[')
        return to;
    if (continues_value(reader))
        extend_value(reader, reader->text);
    else /* a full buffer would make newer versions of inih skip the next line */
        text_copy(to, (size_t)size - 1, reader->text);
    return to;
}

static bool open_setting(struct ini_reader *reader, const char *name, const char *value)
{
    struct ini_file *file = reader->file;
    if (!file->count)
        return error_set(reader->error,
                         "`%s` comes before any section; put a line such as `[my_experiment]` or "
                         "`[defaults]` above it",
                         excerpt_of(name).text);
    struct ini_section *section = &file->sections[file->count - 1];
    if (section->count == INI_FILE_MAX_SETTINGS)
        return error_set(reader->error, "this section is past the limit of 256 keys");
    reader->open = section_add(section, alloc_format("%s", name), alloc_zeroed(1, 1));
    reader->open->path = file->path;
    reader->open->folder = file->folder;
    reader->open->line = reader->open_line = reader->line;
    reader->open_indent = reader->indent;
    reader->open_length = 0;
    extend_value(reader, value);
    return true;
}

static int take_setting(void *state, const char *section, const char *name, const char *value)
{
    (void)section;
    struct ini_reader *reader = state;
    /* inih has found where the value starts. It may have seen only part of it. */
    reader->failed =
        !open_setting(reader, name, literal_trim(reader->text + (value - reader->inih_line)));
    return 1;
}

bool ini_file_read(struct ini_file *file, const char *path, struct error *error)
{
    char *copy = alloc_format("%s", path);
    *file = (struct ini_file){.path = path, .folder = alloc_format("%s", dirname(copy))};
    free(copy);
    struct ini_reader reader = {.file = file, .error = error};
    if (!read_text(file, &reader.rest, error))
        return error_prefix(error, "%s: ", path);
    const int bad_line = ini_parse_stream(next_line, &reader, take_setting, &reader);
    if (bad_line)
        return error_set(error, "%s:%d: this line is not `key = value`, a `[section]` or a comment",
                         path, bad_line);
    return !reader.failed || error_prefix(error, "%s:%u: ", path, reader.line);
}

void ini_file_free(struct ini_file *file)
{
    for (size_t i = 0; i < file->count; i++)
        section_free(&file->sections[i]);
    free(file->sections);
    free(file->text);
    free(file->folder);
}
