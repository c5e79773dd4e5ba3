#include "cli/commands.h"

#include "base/alloc.h"
#include "base/buffer.h"
#include "base/text.h"
#include "report/format/escape.h"

#include <argp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct command *const commands[] = {
    &list_command,  &check_command,   &report_command,      &plot_command,
    &table_command, &compare_command, &new_backend_command,
};

int command_dispatch(int argc, char **argv)
{
    const char *word = argc > 1 ? argv[1] : "", *names[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        names[i] = commands[i]->name;
    const int index = text_find(word, names, COUNT_OF(names), sizeof *names);
    if (index >= 0)
        return commands[index]->run(argc - 1, argv + 1);
    const char *nearest = text_nearest(word, names, COUNT_OF(names), sizeof *names);
    if (nearest && !strpbrk(word, "./-") && access(word, F_OK) != 0)
        return command_fail(EXIT_USAGE, "`%s` is not a file or a command; did you mean `%s`?", word,
                            nearest);
    return run_command.run(argc, argv);
}

enum { MOST_OPTIONS = 32, FIRST_KEY = 256 /* argp takes smaller keys for short options */ };

/* Where each option's values are kept, and then the operands. */
static struct arguments values[MOST_OPTIONS + 1];

static void append(struct arguments *list, const char *word)
{
    list->items = alloc_grow(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = word;
}

static int key_of(const struct command_option *options, int index)
{
    return options[index].letter ? options[index].letter : FIRST_KEY + index;
}

static error_t store_argument(int key, char *value, struct argp_state *state)
{
    const struct command_option *options = state->input;
    if (key == 'h')
        argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
    if (key == ARGP_KEY_ARG) {
        append(&values[MOST_OPTIONS], value);
        return 0;
    }
    for (int i = 0; options[i].name; i++) {
        if (key != key_of(options, i))
            continue;
        append(&values[i], value);
        if (options[i].flag)
            *options[i].flag = true;
        else if (options[i].text)
            *options[i].text = value;
        else
            *options[i].list = values[i];
        return 0;
    }
    return ARGP_ERR_UNKNOWN;
}

struct arguments command_parse(const struct command *command, const struct command_option *options,
                               int argc, char **argv)
{
    struct argp_option table[MOST_OPTIONS + COUNT_OF(commands) + 3] = {
        {.key = 'h', .flags = OPTION_HIDDEN}};
    size_t count = 1;
    for (int i = 0; options[i].name; i++)
        table[count++] = (struct argp_option){options[i].name, key_of(options, i), options[i].value,
                                              .doc = options[i].help};
    if (command == &run_command) {
        table[count++] = (struct argp_option){.doc = "Commands, each with its own --help:"};
        for (size_t i = 0; i < COUNT_OF(commands); i++)
            table[count++] =
                (struct argp_option){commands[i]->name, .flags = OPTION_DOC | OPTION_NO_USAGE,
                                     .doc = commands[i]->summary};
    }
    /* argp reorders its arguments, and takes the name for its messages from the first. */
    char **copy =
        memcpy(alloc_zeroed((size_t)argc + 1, sizeof *argv), argv, (size_t)argc * sizeof *argv);
    char name[64];
    snprintf(name, sizeof name, "harness%s%s", *command->name ? " " : "", command->name);
    copy[0] = name;
    argp_err_exit_status = EXIT_USAGE;
    const struct argp parser = {table, store_argument, command->operands,
                                .doc = command->description};
    alloc_require(argp_parse(&parser, argc, copy, 0, NULL, (void *)options) == 0);
    free(copy);
    return values[MOST_OPTIONS];
}

static ssize_t write_escaped(void *stream, const char *bytes, size_t size)
{
    for (size_t at = 0; at < size;) {
        const char *line_end = memchr(bytes + at, '\n', size - at);
        const size_t length = line_end ? (size_t)(line_end - bytes) - at : size - at;
        char *line = alloc_format("%.*s", (int)length, bytes + at);
        escape_write(stream, LANGUAGE_TERMINAL, line);
        fputs(line_end ? "\n" : "", stream);
        free(line);
        at += length + 1;
    }
    return fflush(stream) == 0 ? (ssize_t)size : 0;
}

void command_filter_stdout(void)
{
    stdout = fopencookie(stdout, "w", (cookie_io_functions_t){.write = write_escaped});
    alloc_require(stdout);
    setlinebuf(stdout);
}

int command_fail(enum exit_status status, const char *format, ...)
{
    struct buffer message;
    va_list arguments;
    va_start(arguments, format);
    fputs("harness: ", buffer_open(&message));
    vfprintf(message.stream, format, arguments);
    fputc('\n', message.stream);
    va_end(arguments);
    buffer_close(&message);
    write_escaped(stderr, message.text, message.length);
    free(message.text);
    return (int)status;
}
