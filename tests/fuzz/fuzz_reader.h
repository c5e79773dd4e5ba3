/* Reads bytes as a data file, from memory of their exact size, so that ASan sees any overrun. */
#ifndef HARNESS_TESTS_FUZZ_READER_H
#define HARNESS_TESTS_FUZZ_READER_H

#include "fuzz.h"

#include "base/digest.h"
#include "input/reading.h"

struct value_tally {
    size_t bytes;
    uint64_t count, digest;
};

static void tally_values(void *argument, const void *values, uint64_t first, size_t count)
{
    struct value_tally *tally = argument;
    FUZZ_REQUIRE(first == tally->count);
    tally->count += count;
    tally->digest = digest_add(tally->digest, values, count * tally->bytes);
}

/* The first byte chooses the type, whether pairs are wanted, and `column` and `skip`. A file that
 * passes must give all of its values, and the same ones when it is read again on trust. */
static inline void fuzz_reader(bool (*reader)(struct read_request *, struct error *),
                               const uint8_t *data, size_t size)
{
    if (size < 2)
        return;
    const harness_type type = (harness_type)(data[0] % 32 / 2 % ELEMENT_TYPE_COUNT);
    static const struct text_options options[] = {
        {.skip = 0},          {.skip = 0},
        {.columns = {"all"}}, {.columns = {"2"}},
        {.columns = {"x"}},   {.columns = {"x", "1"}},
        {.has_skip = true},   {.skip = 1, .has_skip = true}};
    struct value_tally first = {.bytes = element_types[type].bytes}, second = first;
    struct read_request request = {.name = "data",
                                   .bytes = {(const char *)data + 1, (const char *)data + size},
                                   .file_bytes = size - 1,
                                   .options = options[data[0] / 32],
                                   .type = type,
                                   .pairs = data[0] % 2,
                                   .wanted = UINT64_MAX,
                                   .deliver = tally_values,
                                   .argument = &first};
    struct error error;
    if (!reader(&request, &error)) {
        FUZZ_REQUIRE(strncmp(error.message, "data:", 5) == 0);
        return;
    }
    FUZZ_REQUIRE(first.count == request.total && !(request.pairs && request.total % 2));
    request.trusted = true;
    request.wanted = first.count;
    request.argument = &second;
    FUZZ_REQUIRE(reader(&request, &error) && second.digest == first.digest);
}

#endif
