/* Allocation for bookkeeping, which is small: a failure ends the program. Free with free().
 * Arrays whose size a user chooses are checked against the machine's limits instead. */
#ifndef HARNESS_BASE_ALLOC_H
#define HARNESS_BASE_ALLOC_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Unless an allocation succeeded, prints "out of memory" and exits with 2. */
void alloc_require(bool succeeded);

__attribute__((returns_nonnull)) void *alloc_zeroed(size_t count, size_t size);

/* For an array built one item at a time from NULL: returns it with room for item number `count`,
 * which is zeroed. `items = alloc_grow(items, count, sizeof *items); items[count++] = ...;` */
__attribute__((returns_nonnull)) void *alloc_grow(void *items, size_t count, size_t size);

__attribute__((format(printf, 1, 2), returns_nonnull)) char *alloc_format(const char *format, ...);

#endif
