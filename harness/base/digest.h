/* XXH3 digests, for noticing that something has changed. They are not cryptographic. */
#ifndef HARNESS_BASE_DIGEST_H
#define HARNESS_BASE_DIGEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* To digest several pieces in order, pass each result as the next seed. */
uint64_t digest_add(uint64_t seed, const void *bytes, size_t size);

/* The digest of a file's contents. False if it cannot be read. */
bool digest_file(const char *path, uint64_t *digest);

#endif
