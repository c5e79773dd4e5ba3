/* Files of offsets, and Matrix Market files. What is accepted must rise from 0. */
#include "fuzz.h"

#include "input/segments.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t i = 0, digits = 0; i < size; i++) /* many rows only take time and memory */
        if ((digits = is_digit((char)data[i]) ? digits + 1 : 0) > 5 && *data == '%')
            return 0;
    scratch_write("segments", data, size);
    struct segments_file file;
    struct error error;
    if (segments_file_read(&file, "segments", scratch_folder(), &error)) {
        FUZZ_REQUIRE(file.offsets[0] == 0);
        for (uint64_t i = 0; i < file.ragged.count; i++)
            FUZZ_REQUIRE((uint64_t)(file.offsets[i + 1] - file.offsets[i]) <= file.ragged.longest);
    } else {
        FUZZ_REQUIRE(strstr(error.message, "segments"));
    }
    segments_file_free(&file);
    return 0;
}
