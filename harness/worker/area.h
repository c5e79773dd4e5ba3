/* Memory that the parent and all of its workers share. */
#ifndef HARNESS_WORKER_AREA_H
#define HARNESS_WORKER_AREA_H

#include <stdbool.h>
#include <stdint.h>

enum area_name { AREA_INPUT, AREA_PROBE, AREA_OUTPUT, AREA_COUNT };

struct area {
    int fd;
    char *base;
    uint64_t bytes; /* mapped in this process */
};

/* Maps exactly `bytes`. Growing may move the area, or fail: then none is mapped, and errno is set.
 */
bool area_map(struct area *area, uint64_t bytes, bool writable);

#endif
