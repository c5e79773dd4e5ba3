#include "worker/memory.h"

#include "base/digest.h"
#include "base/machine.h"
#include "base/pages.h"
#include "base/parallel.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    CHUNK = 32 << 20, /* moved to or from a device at a time */
    STAGING = 2 * CHUNK,
    FIRST_PART = 512 << 10,
    HEADROOM = 32 << 20, /* left for the plugin's own scratch memory */
    GRAIN = 4 << 20
};

/* A run of bytes on the host that a threaded pass works on. */
struct pass {
    char *bytes;
    uint64_t position; /* of that run within the whole */
    int byte;
    const char *other;
    _Atomic uint64_t result;
};

static void fill_share(void *argument, uint64_t begin, uint64_t end)
{
    const struct pass *pass = argument;
    memset(pass->bytes + begin, pass->byte, end - begin);
}

static void release(struct plugin *plugin, struct allocation *allocation, harness_memory kind)
{
    if (allocation->base && plugin_has_own_memory(plugin))
        plugin->table.release(&plugin->context, kind, allocation->base);
    else if (allocation->base)
        munmap(allocation->base, allocation->bytes);
    *allocation = (struct allocation){0};
}

static bool is_on_host(const struct plugin *plugin, harness_memory kind)
{
    return kind == HARNESS_PINNED_MEMORY || plugin->context.device.shares_host_memory;
}

static bool grow(struct memory *memory, struct allocation *allocation, harness_memory kind,
                 uint64_t bytes, uint64_t host_budget)
{
    struct plugin *plugin = memory->plugin;
    if (bytes <= allocation->bytes)
        return true;
    release(plugin, allocation, kind);
    bytes = roundup(bytes, HUGE_PAGE_BYTES);

    const bool on_host = is_on_host(plugin, kind);
    uint64_t room = UINT64_MAX;
    if (on_host)
        room = MIN(machine_free_bytes(), host_budget - MIN(host_budget, memory_host_bytes(memory)));
    if (kind == HARNESS_DEVICE_MEMORY && plugin->table.free_bytes)
        room = MIN(room, plugin->table.free_bytes(&plugin->context));
    const char *whose = on_host ? "host" : "device";
    if (bytes + HEADROOM > room)
        return outcome_set(plugin->outcome, STATUS_SKIPPED,
                           "its arrays need %s of %s memory, and %s is free",
                           text_bytes(bytes + HEADROOM).text, whose, text_bytes(room).text);

    void *base = NULL;
    if (plugin_has_own_memory(plugin)) {
        const harness_status status = plugin->table.allocate(&plugin->context, kind, bytes, &base);
        if (status != HARNESS_NO_MEMORY && !plugin_ok(plugin, status))
            return false;
        base = status == HARNESS_OK ? base : NULL;
    } else {
        base = pages_map_private(bytes);
    }
    if (!base)
        return outcome_set(plugin->outcome, STATUS_SKIPPED,
                           "its arrays need %s of %s memory, which could not be allocated",
                           text_bytes(bytes).text, whose);
    *allocation = (struct allocation){base, bytes};
    /* Host pages count as used only once they are touched, and the next check must see these. */
    return !on_host || kind == HARNESS_PINNED_MEMORY || memory_fill(memory, base, 1, bytes);
}

bool memory_reserve(struct memory *memory, uint64_t arena_bytes, uint64_t pinned_bytes,
                    uint64_t host_budget)
{
    pinned_bytes = plugin_has_own_memory(memory->plugin) ? MAX(pinned_bytes, STAGING) : 0;
    if (grow(memory, &memory->pinned, HARNESS_PINNED_MEMORY, pinned_bytes, host_budget) &&
        grow(memory, &memory->arena, HARNESS_DEVICE_MEMORY, arena_bytes, host_budget))
        return true;
    memory_release(memory);
    return false;
}

void memory_release(struct memory *memory)
{
    release(memory->plugin, &memory->arena, HARNESS_DEVICE_MEMORY);
    release(memory->plugin, &memory->pinned, HARNESS_PINNED_MEMORY);
}

uint64_t memory_host_bytes(const struct memory *memory)
{
    return memory->pinned.bytes +
           (is_on_host(memory->plugin, HARNESS_DEVICE_MEMORY) ? memory->arena.bytes : 0);
}

enum direction { READING, WRITING };

/* Moves the chunk at `position` between the device and its half of the pinned memory. */
static bool move_chunk(struct memory *memory, enum direction direction, char *address,
                       uint64_t bytes, uint64_t position)
{
    struct plugin *plugin = memory->plugin;
    char *host = memory->pinned.base + position % STAGING, *device = address + position;
    const uint64_t count = MIN(CHUNK, bytes - position);
    return direction == READING ? plugin_download(plugin, host, device, count)
                                : plugin_upload(plugin, device, host, count);
}

/* Runs `share` over the bytes at `address`. A device's go a chunk at a time, and one chunk moves
 * while the threads work on its neighbour. */
static bool visit(struct memory *memory, enum direction direction, char *address, uint64_t bytes,
                  parallel_fn *share, struct pass *pass)
{
    if (!plugin_has_own_memory(memory->plugin)) {
        pass->bytes = address;
        parallel_for(bytes, GRAIN, share, pass);
        return true;
    }
    bool moved = true;
    for (uint64_t ahead = 0; moved && ahead < bytes + CHUNK; ahead += CHUNK) {
        const uint64_t behind = ahead - CHUNK; /* wraps to past the end at first */
        const uint64_t moving = direction == READING ? ahead : behind;
        pass->position = direction == READING ? behind : ahead;
        pass->bytes = memory->pinned.base + pass->position % STAGING;
        /* Once both halves are filled, they serve for all. */
        const bool works = pass->position < (share == fill_share ? MIN(bytes, STAGING) : bytes);
        struct thread_group *threads =
            works ? parallel_start(MIN(CHUNK, bytes - pass->position), GRAIN, share, pass) : NULL;
        moved = moving >= bytes || move_chunk(memory, direction, address, bytes, moving);
        if (threads)
            parallel_finish(threads);
    }
    return moved;
}

static void write_share(void *argument, uint64_t begin, uint64_t end)
{
    const struct pass *pass = argument;
    memcpy(pass->bytes + begin, pass->other + pass->position + begin, end - begin);
}

static void read_share(void *argument, uint64_t begin, uint64_t end)
{
    const struct pass *pass = argument;
    memcpy((char *)pass->other + pass->position + begin, pass->bytes + begin, end - begin);
}

static void compare_share(void *argument, uint64_t begin, uint64_t end)
{
    struct pass *pass = argument;
    const char *other = pass->other + pass->position;
    if (memcmp(pass->bytes + begin, other + begin, end - begin) == 0)
        return;
    while (begin < end && pass->bytes[begin] == other[begin])
        begin++;
    uint64_t seen = pass->result;
    while (pass->position + begin < seen &&
           !atomic_compare_exchange_weak(&pass->result, &seen, pass->position + begin))
        continue;
}

/* A sum of the digests of fixed pieces, so the number of threads does not show in it. */
static void digest_share(void *argument, uint64_t begin, uint64_t end)
{
    struct pass *pass = argument;
    for (; begin < end; begin += GRAIN)
        pass->result +=
            digest_add(pass->position + begin, pass->bytes + begin, MIN(GRAIN, end - begin));
}

bool memory_write(struct memory *memory, char *address, const void *host, uint64_t bytes)
{
    return visit(memory, WRITING, address, bytes, write_share, &(struct pass){.other = host});
}

bool memory_read(struct memory *memory, void *host, const char *address, uint64_t bytes)
{
    return visit(memory, READING, (char *)address, bytes, read_share,
                 &(struct pass){.other = host});
}

bool memory_fill(struct memory *memory, char *address, int byte, uint64_t bytes)
{
    /* A device copies far faster than the host can send, so it doubles a first part. */
    struct plugin *plugin = memory->plugin;
    const bool doubles = plugin_has_own_memory(plugin) && plugin->table.copy && bytes > FIRST_PART;
    uint64_t filled = doubles ? FIRST_PART : bytes;
    if (!visit(memory, WRITING, address, filled, fill_share, &(struct pass){.byte = byte}))
        return false;
    for (; filled < bytes; filled *= 2)
        if (!plugin_copy(plugin, address + filled, address, MIN(filled, bytes - filled)))
            return false;
    return !doubles || plugin_sync(plugin);
}

bool memory_compare(struct memory *memory, const char *address, const void *host, uint64_t bytes,
                    uint64_t *first_difference)
{
    struct pass pass = {.other = host, .result = bytes};
    const bool visited = visit(memory, READING, (char *)address, bytes, compare_share, &pass);
    *first_difference = pass.result;
    return visited;
}

bool memory_digest(struct memory *memory, const char *address, uint64_t bytes, uint64_t *digest)
{
    struct pass pass = {0};
    const bool visited = visit(memory, READING, (char *)address, bytes, digest_share, &pass);
    *digest = pass.result;
    return visited;
}
