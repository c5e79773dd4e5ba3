/* A backend's memory, whether that is a device's or the host's, behind one set of operations. */
#ifndef HARNESS_WORKER_MEMORY_H
#define HARNESS_WORKER_MEMORY_H

#include "worker/plugin.h"

struct allocation {
    char *base;
    uint64_t bytes;
};

struct memory {
    struct plugin *plugin;
    struct allocation arena;  /* the backend's memory; only grows, until it is released */
    struct allocation pinned; /* host memory that everything passes through, for a device */
};

/* Makes the arena and the pinned memory at least this large; either may move, and lose what it
 * held. If they do not fit, the status is STATUS_SKIPPED and nothing is held. */
bool memory_reserve(struct memory *memory, uint64_t arena_bytes, uint64_t pinned_bytes,
                    uint64_t host_budget);
void memory_release(struct memory *memory);
uint64_t memory_host_bytes(const struct memory *memory);

/* `address` is in the arena; `host` is any host memory. */
bool memory_write(struct memory *memory, char *address, const void *host, uint64_t bytes);
bool memory_read(struct memory *memory, void *host, const char *address, uint64_t bytes);
bool memory_fill(struct memory *memory, char *address, int byte, uint64_t bytes);

/* Gives the place of the first byte that differs, or `bytes`. */
bool memory_compare(struct memory *memory, const char *address, const void *host, uint64_t bytes,
                    uint64_t *first_difference);
/* For a few bytes, this equals digest_add(0, ...). */
bool memory_digest(struct memory *memory, const char *address, uint64_t bytes, uint64_t *digest);

#endif
