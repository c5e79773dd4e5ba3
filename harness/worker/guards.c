#include "worker/guards.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

int guards_next_poison(void)
{
    /* A stray read of one spoils a max, and of the other a min. Both spoil a sum. */
    static unsigned count;
    return count++ % 2 ? 0xf9 : 0x7b;
}

/* Float arithmetic gets NaN, which shows even if the stray value is multiplied by zero. */
static int guard_byte(const struct stage *stage, int poison)
{
    const struct job *job = &stage->spec.input.job;
    return element_is_float(job->type) && !job_is_min_or_max(job) ? 0xff : poison;
}

static char *guard_address(const struct staged_array *array, int after)
{
    return after ? array->address + array->info.bytes : array->address - GUARD_BYTES;
}

bool guards_set(struct stage *stage, int poison)
{
    FOR_EACH_ARRAY (array, stage)
        for (int after = 0; array->address && after <= 1; after++)
            if (!memory_fill(&stage->memory, guard_address(array, after), guard_byte(stage, poison),
                             GUARD_BYTES))
                return false;
    return true;
}

bool guards_check(struct stage *stage, int poison)
{
    char expected[GUARD_BYTES];
    memset(expected, guard_byte(stage, poison), sizeof expected);
    FOR_EACH_ARRAY (array, stage) {
        for (int after = 0; array->address && after <= 1; after++) {
            uint64_t difference;
            if (!memory_compare(&stage->memory, guard_address(array, after), expected, GUARD_BYTES,
                                &difference))
                return false;
            if (difference < GUARD_BYTES)
                return outcome_set(stage->memory.plugin->outcome, STATUS_WRONG,
                                   "wrote %s of the %s",
                                   after ? "past the end" : "before the start", array->info.name);
        }
    }
    return true;
}

static bool check_unchanged(struct stage *stage, const struct staged_array *array)
{
    const harness_type type = array->info.type;
    const unsigned bytes = element_types[type].bytes;
    uint64_t difference;
    if (!memory_compare(&stage->memory, array->address, array->source, array->info.bytes,
                        &difference))
        return false;
    if (difference == array->info.bytes)
        return true;
    const uint64_t index = difference / bytes;
    harness_value got;
    stage->loaded = false;
    return memory_read(&stage->memory, &got, array->address + index * bytes, bytes) &&
           outcome_set(stage->memory.plugin->outcome, STATUS_WRONG,
                       "modified its %s at index %" PRIu64 ": expected %s, got %s",
                       array->info.name, index,
                       element_format(type, element_load(type, array->source, index)).text,
                       element_format(type, element_load(type, &got, 0)).text);
}

bool guards_check_input(struct stage *stage)
{
    stage->run_unchecked = false;
    FOR_EACH_ARRAY (array, stage)
        if (array->source && !array->info.is_written && !check_unchanged(stage, array))
            return false;
    return true;
}

bool guards_call_at_page_ends(struct stage *stage)
{
    stage_finish(stage);
    if (plugin_has_own_memory(stage->memory.plugin))
        return true;
    const uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    const uint64_t readable = roundup(job_footprint_bytes(&stage->spec.input.job), page);
    const uint64_t total = ARRAY_ROLE_COUNT * (readable + page);
    char *pages = mmap(NULL, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return outcome_set(stage->memory.plugin->outcome, STATUS_SKIPPED,
                           "checking it needs %s more of host memory", text_bytes(total).text);

    struct stage moved = *stage;
    char *start = pages;
    FOR_EACH_ARRAY (array, &moved) {
        if (!array->address)
            continue;
        mprotect(start, readable, PROT_READ | PROT_WRITE);
        array->address = start + readable - array->info.bytes;
        if (array->source)
            memcpy(array->address, array->source, array->info.bytes);
        start += readable + page;
    }
    const bool called = stage_prepare(&moved, false) && stage_run(&moved, 1) &&
                        plugin_sync_device(moved.memory.plugin);
    stage_finish(&moved);
    munmap(pages, total);
    return called;
}
