#include "base/pages.h"

#include "base/parallel.h"

#include <stddef.h>
#include <sys/mman.h>

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25 /* Linux 6.1; named by glibc from 2.37 */
#endif

static char *map_aligned(uint64_t bytes, int protection, int flags, int fd)
{
    char *room = mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED)
        return NULL;
    const size_t skipped = -(uintptr_t)room % HUGE_PAGE_BYTES;
    char *start = room + skipped;
    munmap(room, skipped);
    munmap(start + bytes, HUGE_PAGE_BYTES - skipped);
    if (mmap(start, bytes, protection, flags | MAP_FIXED, fd, 0) != MAP_FAILED)
        return start;
    munmap(start, bytes);
    return NULL;
}

char *pages_map_private(uint64_t bytes)
{
    char *start = map_aligned(bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (start)
        madvise(start, bytes, MADV_HUGEPAGE);
    return start;
}

char *pages_map_shared(int fd, uint64_t bytes, bool writable)
{
    return map_aligned(bytes, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, fd);
}

static void touch(volatile char *start, uint64_t bytes, uint64_t step)
{
    for (uint64_t at = 0; at < bytes; at += step)
        start[at] = 0;
}

/* Shared memory gets huge pages only through MADV_COLLAPSE, which needs one small page present in
 * each. The last pass faults in whatever did not become a huge page. */
static void populate_share(void *start, uint64_t begin, uint64_t end)
{
    char *share = (char *)start + begin;
    touch(share, end - begin, HUGE_PAGE_BYTES);
    madvise(share, end - begin, MADV_COLLAPSE);
    touch(share, end - begin, PAGE_BYTES);
}

void pages_populate(char *start, uint64_t bytes)
{
    const uint64_t head = -(uintptr_t)start % HUGE_PAGE_BYTES;
    touch(start, head < bytes ? head : bytes, PAGE_BYTES);
    if (head < bytes)
        parallel_for(bytes - head, HUGE_PAGE_BYTES, populate_share, start + head);
}
