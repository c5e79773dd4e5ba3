#include "worker/area.h"

#include "base/pages.h"

#include <stddef.h>
#include <sys/mman.h>

bool area_map(struct area *area, uint64_t bytes, bool writable)
{
    if (bytes == area->bytes)
        return true;
    const uint64_t kept = bytes < area->bytes ? bytes : 0;
    if (area->base)
        munmap(area->base + kept, area->bytes - kept);
    if (!kept)
        area->base = bytes ? pages_map_shared(area->fd, bytes, writable) : NULL;
    area->bytes = area->base ? bytes : 0;
    return area->bytes == bytes;
}
