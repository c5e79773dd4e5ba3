/* `harness new-backend` */
#include "cli/commands.h"

#include "base/alloc.h"
#include "base/text.h"
#include "model/backend_info.h"
#include "scaffold/scaffold.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* `words` ends with NULL. */
static void print_command(const char *before, char *const *words, const char *after)
{
    char *line = text_shell_command(words);
    printf("%s%s%s", before, line, after);
    free(line);
}

static void print_next_steps(char *folder, const char *name, enum scaffold_kind kind)
{
    char *source = scaffold_source_name(kind, name), *build = alloc_format("%s/build", folder);
    const bool is_built = !backend_path_is_python(source);
    char *plugin =
        is_built ? alloc_format("%s/lib%s.so", build, name) : alloc_format("%s/%s", folder, source);
    char *experiment = alloc_format("%s/experiment.ini", folder);
    printf("Wrote the backend `%s`; its code is %s/%s. To %scheck and time it:\n\n", name, folder,
           source, is_built ? "build, " : "");
    if (is_built) {
        print_command("  ", (char *[]){"cmake", "-S", folder, "-B", build, NULL}, " && ");
        print_command("", (char *[]){"cmake", "--build", build, NULL}, "\n");
    }
    print_command("  ", (char *[]){program_invocation_name, "check", plugin, NULL}, "\n");
    print_command("  ", (char *[]){program_invocation_name, experiment, NULL}, "\n");
    free(experiment);
    free(plugin);
    free(build);
    free(source);
}

static int run(int argc, char **argv)
{
    bool cuda = false, python = false, triton = false;
    const struct command_option table[] = {
        {"cuda", NULL, "CUDA kernels, with the device, memory and timer code supplied",
         .flag = &cuda},
        {"python", NULL, "one Python file that uses NumPy, with no build step", .flag = &python},
        {"triton", NULL, "one Python file with a Triton kernel", .flag = &triton},
        {0}};
    const struct arguments folders = command_parse(&new_backend_command, table, argc, argv);
    if (folders.count != 1)
        return command_fail(EXIT_USAGE, "give one folder, as in `harness new-backend mine`");
    if (cuda + python + triton > 1)
        return command_fail(EXIT_USAGE, "give only one of --cuda, --python and --triton");
    const enum scaffold_kind kind = cuda     ? SCAFFOLD_CUDA
                                    : python ? SCAFFOLD_PYTHON
                                    : triton ? SCAFFOLD_TRITON
                                             : SCAFFOLD_C;

    char *folder = strdupa(folders.items[0]);
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/'; length--)
        folder[length - 1] = '\0';
    struct error error;
    char *name = scaffold_write(folder, kind, &error);
    if (!name)
        return command_fail(EXIT_USAGE, "%s", error.message);
    print_next_steps(folder, name, kind);
    free(name);
    return EXIT_FINE;
}

const struct command new_backend_command = {
    .name = "new-backend",
    .operands = "DIR",
    .summary = "write a backend project to start from",
    .description =
        "Writes a working backend to start from: its source, an experiment file and, for C "
        "or CUDA, a CMakeLists.txt. DIR must be new or empty, and gives the backend its name.",
    .run = run,
};
