#include "pool/shared.h"

#include "base/machine.h"
#include "base/pages.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    STEP = 64 << 10,    /* a whole number of pages on every system */
    HEADROOM = 64 << 20 /* for the reference, and for page tables */
};

static uint64_t bytes_needed(const struct need *need, int name)
{
    const struct job *job = &need->job;
    if (name == AREA_PROBE && !need->with_probe)
        return STEP;
    const uint64_t bytes = name == AREA_OUTPUT ? job_output_bytes(job) : job_input_bytes(job);
    return roundup(MAX(bytes, 1), STEP);
}

void shared_create(struct shared *shared)
{
    *shared = (struct shared){0};
    for (int name = 0; name < AREA_COUNT; name++)
        shared->areas[name].fd = memfd_create("harness", MFD_CLOEXEC);
}

void shared_destroy(struct shared *shared)
{
    for (int name = 0; name < AREA_COUNT; name++) {
        area_map(&shared->areas[name], 0, true);
        close(shared->areas[name].fd);
    }
}

uint64_t shared_bytes(const struct shared *shared)
{
    uint64_t bytes = 0;
    for (int name = 0; name < AREA_COUNT; name++)
        bytes += shared->areas[name].bytes;
    return bytes;
}

static bool resize(struct area *area, uint64_t bytes)
{
    return ftruncate(area->fd, (off_t)bytes) == 0 && area_map(area, bytes, true);
}

bool shared_fit(struct shared *shared, const struct need *need, uint64_t budget,
                struct outcome *outcome)
{
    uint64_t growth = 0;
    for (int name = 0; name < AREA_COUNT; name++)
        growth +=
            bytes_needed(need, name) - MIN(bytes_needed(need, name), shared->areas[name].bytes);
    const uint64_t room = growth ? MIN(budget, machine_free_bytes()) : UINT64_MAX;
    if (growth + HEADROOM > room)
        return outcome_set(outcome, STATUS_SKIPPED,
                           "checking it needs %s of host memory, and %s is free",
                           text_bytes(growth + HEADROOM).text, text_bytes(room).text);

    for (int name = 0; name < AREA_COUNT; name++) {
        struct area *area = &shared->areas[name];
        const uint64_t had = area->bytes, bytes = bytes_needed(need, name);
        if (bytes <= had)
            continue;
        if (!resize(area, bytes))
            return outcome_set(outcome, STATUS_SKIPPED, "cannot make %s of shared memory: %s",
                               text_bytes(bytes).text, strerror(errno));
        /* Pages count as used only once they are touched, and the workers' checks must see them. */
        pages_populate(area->base + had, bytes - had);
    }
    shared->need = *need;
    return true;
}

void shared_trim(struct shared *shared, const struct need *need)
{
    for (int name = 0; name < AREA_COUNT; name++)
        if (bytes_needed(need, name) < shared->areas[name].bytes)
            resize(&shared->areas[name], bytes_needed(need, name));
}
