/* The tables of lane numbers that steer the kernels for short lines. */
#ifndef CPU_PATTERNS_H
#define CPU_PATTERNS_H

#include "kernels.h"

/* For lines of up to `length` elements, each `stride` lanes after the one before. `stride` is from
 * 1 to one less than the type's lanes. */
void patterns_make_scan(kernel_scan_pattern *pattern, const kernel_type *type, size_t stride,
                        size_t length);

/* For rows of `length` elements, at most the type's lanes. */
void patterns_make_rows(kernel_row_pattern *pattern, const kernel_type *type, size_t length,
                        bool reverse);

#endif
