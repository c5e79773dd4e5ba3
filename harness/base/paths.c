#include "base/paths.h"

#include "base/alloc.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

/* A build that runs under an emulator names a script that starts it. */
#ifndef HARNESS_PROGRAM_PATH
#define HARNESS_PROGRAM_PATH "/proc/self/exe"
#endif

const char *paths_program(void)
{
    static char path[PATH_MAX];
    return *path || realpath(HARNESS_PROGRAM_PATH, path) ? path : HARNESS_PROGRAM_PATH;
}

char *paths_installed(const char *relative)
{
    char *program = alloc_format("%s", paths_program());
    char *path = alloc_format("%s/%s", dirname(dirname(program)), relative);
    free(program);
    return path;
}
