#include "results/environment.h"

#include "base/alloc.h"
#include "base/files.h"
#include "base/machine.h"
#include "base/text.h"
#include "results/build.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>

static const struct {
    const char *pattern, *change;
} fixed_facts[] = {
    {"format_version", "it was saved in another format"},
    {"fingerprint", "the experiment, its options or its input files have changed"},
    {"shard", "it is another shard"},
    {"harness.*", "it was started by another build of the harness"},
    {"host.cpu", "it was started on another kind of machine"},
    {"host.threads", "it was started with another number of CPUs"},
    {"host.backend_threads", "it was started with another number of threads"},
    {"backend.*.hash", "a plugin has changed"},
    {"backend.*.python", "it was started with another version of Python"},
    {"backend.*.library.*", "a library that a backend uses has changed"},
    {"backend.*.device", "it was started on another device"},
    {"backend.*.driver", "it was started with another driver"},
};

bool environment_allows(const struct fact *before, size_t count, struct fact fact,
                        struct error *error)
{
    const char *old = NULL;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(before[i].key, fact.key) != 0)
            continue;
        old = before[i].value;
        if (strcmp(old, fact.value) == 0)
            return true;
    }
    for (size_t i = 0; old && i < COUNT_OF(fixed_facts); i++)
        if (fnmatch(fixed_facts[i].pattern, fact.key, 0) == 0)
            return error_set(error, "%s (%s was %s, and is now %s)", fixed_facts[i].change,
                             fact.key, old, fact.value);
    return true;
}

static void add_owned(struct saved_run *now, const char *key, char *value)
{
    saved_add_fact(now, key, value);
    free(value);
}

static void add_system(struct saved_run *now)
{
    struct utsname system = {0};
    uname(&system);
    saved_add_fact(now, "host.name", system.nodename);
    add_owned(now, "host.kernel",
              alloc_format("%s %s %s", system.sysname, system.release, system.machine));
    char name[256];
    if (files_read_line("/etc", "os-release", "PRETTY_NAME=\"", name))
        add_owned(now, "host.os", alloc_format("%.*s", (int)strcspn(name, "\""), name));
}

void environment_gather(struct saved_run *now, const struct folder_request *request)
{
    char stamp[32];
    struct tm utc;
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    add_owned(now, "format_version", alloc_format("%d", SAVED_FORMAT_VERSION));
    saved_add_fact(now, "experiment", basename(request->experiment_path));
    add_owned(now, "fingerprint", alloc_format("0x%016" PRIx64, request->fingerprint));
    add_owned(now, "shard", alloc_format("%u/%u", request->shard, request->shard_count));
    add_owned(now, "planned_rows", alloc_format("%zu", request->row_count));
    add_owned(now, "planned_cases", alloc_format("%zu", request->case_count));
    add_owned(now, "command_line", text_shell_command(request->arguments));
    saved_add_fact(now, "started", stamp);
    saved_add_fact(now, "harness.version", build_version);
    saved_add_fact(now, "harness.commit", build_commit);
    saved_add_fact(now, "harness.compiler", build_compiler);
    saved_add_fact(now, "harness.flags", build_flags);
    saved_add_fact(now, "host.cpu", machine_cpu_name());
    add_owned(now, "host.threads", alloc_format("%u", machine_cpus()));
    add_owned(now, "host.backend_threads", alloc_format("%u", machine_backend_threads()));
    add_system(now);
}
