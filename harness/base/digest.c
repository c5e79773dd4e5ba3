#include "base/digest.h"

#include <stdio.h>

#define XXH_INLINE_ALL /* the header alone, so there is no library to link */
#include <xxhash.h>

uint64_t digest_add(uint64_t seed, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

bool digest_file(const char *path, uint64_t *digest)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return false;
    char block[1 << 16];
    *digest = 0;
    for (size_t size; (size = fread(block, 1, sizeof block, stream));)
        *digest = digest_add(*digest, block, size);
    const bool failed = ferror(stream);
    return fclose(stream) == 0 && !failed;
}
