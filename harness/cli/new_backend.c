/* `harness new-backend` */
#include "cli/commands.h"

#include "base/alloc.h"
#include "base/text.h"
#include "scaffold/scaffold.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char HELP[] =
    "Usage: harness new-backend DIR [--cuda]\n"
    "\n"
    "Writes a working backend to start from: its source, a CMakeLists.txt and an experiment\n"
    "file. DIR must be new or empty, and gives the backend its name.\n"
    "\n"
    "  --cuda    CUDA kernels, with the device, memory and timer code supplied\n";

/* `words` ends with NULL. */
static void print_command(const char *before, char *const *words, const char *after)
{
    char *line = text_shell_command(words);
    printf("%s%s%s", before, line, after);
    free(line);
}

static void print_next_steps(char *folder, const char *name, bool cuda)
{
    char *build = alloc_format("%s/build", folder);
    char *plugin = alloc_format("%s/lib%s.so", build, name);
    char *experiment = alloc_format("%s/experiment.ini", folder);
    printf("Wrote the backend `%s`; its code is %s/backend.%s. To build, check and time it:\n\n",
           name, folder, cuda ? "cu" : "c");
    print_command("  ", (char *[]){"cmake", "-S", folder, "-B", build, NULL}, " && ");
    print_command("", (char *[]){"cmake", "--build", build, NULL}, "\n");
    print_command("  ", (char *[]){program_invocation_name, "check", plugin, NULL}, "\n");
    print_command("  ", (char *[]){program_invocation_name, experiment, NULL}, "\n");
    free(experiment);
    free(plugin);
    free(build);
}

int command_new_backend(int argc, char **argv)
{
    static const struct option known[] = {
        {"cuda", no_argument, NULL, 'c'}, {"help", no_argument, NULL, 'h'}, {NULL, 0, NULL, 0}};
    bool cuda = false;
    for (int letter; (letter = getopt_long(argc, argv, "h", known, NULL)) != -1; cuda = true) {
        if (letter == '?')
            return command_fail(EXIT_USAGE, "`harness new-backend --help` shows the usage");
        if (letter == 'h') {
            fputs(HELP, stdout);
            return EXIT_FINE;
        }
    }
    if (argc - optind != 1)
        return command_fail(EXIT_USAGE, "give one folder, as in `harness new-backend mine`");

    char *folder = argv[optind];
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/'; length--)
        folder[length - 1] = '\0';
    struct error error;
    char *name = scaffold_write(folder, cuda, &error);
    if (!name)
        return command_fail(EXIT_USAGE, "%s", error.message);
    print_next_steps(folder, name, cuda);
    free(name);
    return EXIT_FINE;
}
