/* Reads bytes as a data file, from memory of their exact size, so that ASan sees any overrun. */
#ifndef HARNESS_TESTS_FUZZ_READER_H
#define HARNESS_TESTS_FUZZ_READER_H

#include "fuzz.h"

#include "base/digest.h"
#include "input/reading.h"

struct tally {
    size_t bytes;
    uint64_t count, digest;
};

static void tally_values(void *argument, const void *values, uint64_t first, size_t count)
{
    struct tally *tally = argument;
    FUZZ_REQUIRE(first == tally->count);
    tally->count += count;
    tally->digest = digest_add(tally->digest, values, count * tally->bytes);
}

/* The first byte chooses the type and whether pairs are wanted. A file that passes must give all of
 * its values, and the same ones when it is read again on trust. */
static inline void fuzz_reader(bool (*reader)(struct reading *, struct error *),
                               const uint8_t *data, size_t size)
{
    if (size < 2)
        return;
    const harness_type type = (harness_type)(data[0] / 2 % ELEMENT_TYPE_COUNT);
    struct tally first = {.bytes = element_types[type].bytes}, second = first;
    struct reading reading = {.name = "data",
                              .bytes = {(const char *)data + 1, (const char *)data + size},
                              .type = type,
                              .pairs = data[0] % 2,
                              .wanted = UINT64_MAX,
                              .deliver = tally_values,
                              .argument = &first};
    struct error error;
    if (!reader(&reading, &error)) {
        FUZZ_REQUIRE(strncmp(error.message, "data:", 5) == 0);
        return;
    }
    FUZZ_REQUIRE(first.count == reading.total && !(reading.pairs && reading.total % 2));
    reading.trusted = true;
    reading.wanted = first.count;
    reading.argument = &second;
    FUZZ_REQUIRE(reader(&reading, &error) && second.digest == first.digest);
}

#endif
