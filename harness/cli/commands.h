/* The commands, and the parsing of their arguments. Each reports its own errors on stderr. */
#ifndef HARNESS_CLI_COMMANDS_H
#define HARNESS_CLI_COMMANDS_H

#include <stdbool.h>
#include <stddef.h>

enum exit_status {
    EXIT_FINE = 0,
    EXIT_FAILED = 1,
    EXIT_USAGE = 2,
    EXIT_UNDECIDED = 3, /* of `compare` */
    EXIT_SIGNAL = 128   /* plus its number */
};

struct command {
    const char *name;
    const char *operands;              /* as the usage line shows them */
    const char *summary;               /* for `harness --help` */
    const char *description;           /* for its own --help; text after a \v follows the options */
    int (*run)(int argc, char **argv); /* returns the exit status */
};

extern const struct command run_command, list_command, check_command, report_command, plot_command,
    table_command, compare_command, new_backend_command;

/* Runs the command that argv[1] names, or else run_command. */
int command_dispatch(int argc, char **argv);

/* Words from the command line. They last as long as the program. */
struct arguments {
    const char **items;
    size_t count;
};

/* An option, its help, and where it is stored: set one of `flag`, `text` and `list`. */
struct command_option {
    const char *name;
    const char *value; /* what --help calls the value; NULL for a flag */
    const char *help;
    char letter; /* a short form, or 0 */
    bool *flag;
    const char **text;      /* the last value given */
    struct arguments *list; /* every value given */
};

/* Stores the options, whose table ends with {0}, and returns the operands. Exits after --help, and
 * with EXIT_USAGE after an unknown option. */
struct arguments command_parse(const struct command *command, const struct command_option *options,
                               int argc, char **argv);

/* From now on, control codes sent to stdout are replaced, so that a plugin's text cannot drive the
 * terminal. */
void command_filter_stdout(void);

/* Prints "harness: MESSAGE" on stderr, and returns `status`. */
__attribute__((format(printf, 2, 3))) int command_fail(enum exit_status status, const char *format,
                                                       ...);

#endif
