#include "cli/commands.h"
#include "results/build.h"
#include "worker/protocol.h"
#include "worker/serve.h"

#include <argp.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { LEAST_OPEN_FILES = 32 };

static void print_version(FILE *stream, struct argp_state *state)
{
    (void)state;
    fprintf(stream, "harness %s (%s)\n", build_version, build_commit);
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], WORKER_COMMAND) == 0)
        return serve_plugin(argv[2], plugin_load);
    /* If stdout or stderr is closed, a results file would get its number, and then its text. */
    int spare;
    while ((spare = open("/dev/null", O_RDWR)) >= 0 && spare <= STDERR_FILENO)
        continue;
    close(spare);
    if (getdtablesize() < LEAST_OPEN_FILES)
        return command_fail(
            EXIT_USAGE,
            "the limit on open files is %d, and at least %d are needed; raise it with `ulimit -n`",
            getdtablesize(), LEAST_OPEN_FILES);
    signal(SIGXFSZ, SIG_IGN); /* a file-size limit is then an error like a full disk */
    argp_program_version_hook = print_version;
    const int status = command_dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return command_fail(EXIT_USAGE, "cannot write to standard output");
    return status;
}
