/* Mappings that huge pages can back. Small pages make large arrays slow to fault in and to free. */
#ifndef HARNESS_BASE_PAGES_H
#define HARNESS_BASE_PAGES_H

#include <stdbool.h>
#include <stdint.h>

enum { PAGE_BYTES = 4096, HUGE_PAGE_BYTES = 2 << 20 };

/* Each maps `bytes`, a whole number of pages, for munmap to free; or gives NULL and sets errno. */
char *pages_map_private(uint64_t bytes);
char *pages_map_shared(int fd, uint64_t bytes, bool writable);

/* Faults in the pages of a new part of a writable shared mapping, using all cores. */
void pages_populate(char *start, uint64_t bytes);

#endif
