/* Binary data files, with a .npy header or raw. */
#include "fuzz_reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_reader(read_npy, data, size);
    fuzz_reader(read_raw, data, size);
    return 0;
}
