/* `harness list` */
#include "cli/commands.h"

#include "base/alloc.h"
#include "pool/catalog.h"
#include "pool/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The processes that list backends share a lock on this file while they have a device open. */
static int device_lock_fd;

static void set_device_lock(short type)
{
    fcntl(device_lock_fd, F_SETLKW, &(struct flock){.l_type = type});
}

static bool find_device(const struct backend_info *info, unsigned index, short lock_type,
                        harness_device *device, struct outcome *outcome)
{
    set_device_lock(lock_type);
    struct pool *pool = pool_create(-1, NULL);
    const struct opened *opened = worker_open(pool_worker(pool, info, (int)index), 0, outcome);
    if (opened)
        *device = opened->device;
    pool_destroy(pool, &(struct error){""});
    set_device_lock(F_UNLCK);
    return opened;
}

static void print_devices(const struct backend_info *info)
{
    harness_device device = {.count = 1};
    for (unsigned index = 0; index < device.count; index++) {
        struct outcome outcome;
        /* A GPU in exclusive-process mode opens only while no other backend has it. */
        if (find_device(info, index, F_RDLCK, &device, &outcome) ||
            (outcome.status == STATUS_SKIPPED &&
             find_device(info, index, F_WRLCK, &device, &outcome)))
            printf("  device %u: %s\n", index, device.name);
        else
            printf("  cannot run here: %s\n", outcome.detail);
    }
}

static void print_values(const struct param_info *param)
{
    if (param->default_value == HARNESS_AUTO)
        fputs("auto, ", stdout);
    for (unsigned i = 0; i < param->choice_count; i++)
        printf("%s%s", i ? ", " : "", param->choices[i]);
    if (!param->choice_count && param->max == INT64_MAX)
        printf("%" PRId64 " or more", param->min);
    else if (!param->choice_count)
        printf("%" PRId64 " to %" PRId64, param->min, param->max);
}

static void print_param(const struct backend_info *info, const struct param_info *param)
{
    printf("    %s.%s = %s  (", info->name, param->name,
           param_value_text(param, param->default_value).text);
    print_values(param);
    printf(")\n      %s", param->help);
    if ((unsigned)__builtin_popcountll(param->variants) < info->variant_count) {
        fputs("; for", stdout);
        for (unsigned i = 0; i < info->variant_count; i++)
            if (param->variants >> i & 1)
                printf(" %s", info->variants[i].name);
    }
    putchar('\n');
}

static void print_backend(const struct backend_info *info, bool named)
{
    printf("%s%s%s\n", info->name, *info->help ? ": " : "", info->help);
    if (*info->absent) {
        printf("  cannot run here: %s\n", info->absent);
        return;
    }
    printf("  file: %s\n", info->path);
    /* Opening a Python backend imports its framework, which takes seconds. */
    if (named || !backend_path_is_python(info->path))
        print_devices(info);
    else
        printf("  devices: not tried; `harness list %s` opens them\n", info->name);
    fputs("  primitives:", stdout);
    for (int primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        if (info->offers[primitive])
            printf(" %s", primitives[primitive].name);
    if (info->features)
        printf("\n  features: %s", features_text(info->features).text);
    puts("\n  variants, the default first:");
    for (unsigned i = 0; i < info->variant_count; i++)
        printf("    %-13s %s\n", info->variants[i].name, info->variants[i].help);
    if (info->param_count)
        puts("  parameters:");
    for (unsigned i = 0; i < info->param_count; i++)
        print_param(info, &info->params[i]);
}

/* Some drivers are slow to open, so each backend is listed by a child process, all at once. */
struct listing {
    pid_t writer;
    int fd;
};

static int list_backend(struct catalog *catalog, const char *name, bool named)
{
    struct error error;
    const struct backend_info *info = catalog_find(catalog, name, ".", &error);
    if (!info && named)
        return command_fail(EXIT_USAGE, "%s", error.message);
    if (!info) {
        printf("%s\n  cannot run here: %s\n", name, error.message);
        return EXIT_FINE;
    }
    print_backend(info, named);
    return EXIT_FINE;
}

static struct listing start_listing(struct catalog *catalog, const char *name, bool named)
{
    const int fd = memfd_create("listing", MFD_CLOEXEC);
    const pid_t writer = fd < 0 ? -1 : fork();
    if (writer == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(fd, STDOUT_FILENO);
        const int status = list_backend(catalog, name, named);
        fflush(stdout);
        _exit(status);
    }
    if (writer < 0)
        command_fail(EXIT_USAGE, "cannot list %s: %s", name, strerror(errno));
    return (struct listing){writer, fd};
}

static bool finish_listing(struct listing listing)
{
    int status = -1;
    if (listing.writer > 0)
        waitpid(listing.writer, &status, 0);
    char block[4096];
    for (ssize_t at = 0, size; (size = pread(listing.fd, block, sizeof block, at)) > 0; at += size)
        fwrite(block, 1, (size_t)size, stdout);
    close(listing.fd);
    return status == 0;
}

static int run(int argc, char **argv)
{
    const struct arguments names =
        command_parse(&list_command, &(struct command_option){0}, argc, argv);
    command_filter_stdout();
    struct catalog catalog;
    catalog_open(&catalog);
    device_lock_fd = memfd_create("devices", MFD_CLOEXEC);
    const bool named = names.count;
    const size_t count = named ? names.count : catalog.file_count;
    struct listing *listings = alloc_zeroed(count, sizeof *listings);
    for (size_t i = 0; i < count; i++)
        listings[i] =
            start_listing(&catalog, named ? names.items[i] : catalog.files[i].name, named);
    int status = EXIT_FINE;
    for (size_t i = 0; i < count; i++) {
        if (i)
            putchar('\n');
        if (!finish_listing(listings[i]))
            status = EXIT_USAGE;
    }
    free(listings);
    catalog_close(&catalog);
    return status;
}

const struct command list_command = {
    .name = "list",
    .operands = "[BACKEND...]",
    .summary = "backends, devices, variants and parameters",
    .description = "Shows each backend's devices, variants and parameters, or why it cannot run "
                   "here. BACKEND is a name or the path of a plugin. Without one, it shows all "
                   "that are in HARNESS_PLUGIN_PATH or installed with this program, but does "
                   "not open the devices of those in Python.",
    .run = run,
};
