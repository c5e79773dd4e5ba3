#include "ceilings.h"

#include "tuning.h"

#include <string.h>
#include <sys/param.h>

enum { PIECE_BYTES = 4 << 20 };

/* Copies or, if `to` is NULL, only reads. */
static void move(char *to, const char *from, size_t bytes, bool uncached)
{
    const kernel_set *kernels = plan_kernels(host_widest_isa());
    if (!to)
        kernels->types[HARNESS_I8]->operators[HARNESS_SUM].summarise(
            &(kernel_input){from, .n = bytes, .prefetch = uncached ? KERNEL_AHEAD_BYTES : 0});
    else if (uncached)
        kernels->stream_copy(to, from, bytes);
    else
        memcpy(to, from, bytes);
    kernel_finish_streaming();
}

harness_status ceilings_copy(harness_context *context, void *to, const void *from, uint64_t bytes)
{
    (void)context;
    size_t threads = tuning_threads_for(bytes);
    bool uncached = tuning_exceeds_cache(to ? 2 * bytes : bytes);
    if (threads == 1) {
        move(to, from, bytes, uncached);
        return HARNESS_OK;
    }
    size_t piece = MIN(howmany(bytes, threads), PIECE_BYTES);
    host_start_team((int)threads);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (size_t at = 0; at < bytes; at += piece)
        move(to ? (char *)to + at : NULL, (const char *)from + at, MIN(piece, bytes - at),
             uncached);
    return HARNESS_OK;
}

harness_status ceilings_read(harness_context *context, const void *from, uint64_t bytes)
{
    return ceilings_copy(context, NULL, from, bytes);
}
