/* Which row another is compared with, and on which times. */
#ifndef HARNESS_RUN_SPEEDUP_H
#define HARNESS_RUN_SPEEDUP_H

#include "run/row_state.h"

struct speedup {
    const struct row_state *baseline; /* NULL if none has a time */
    double ratio;
    struct interval interval;
    bool from_calls; /* taken from `call` times, since the two rows' own are not alike */
};

/* `row` has a time, and is one of the case's `rows`. */
struct speedup speedup_of(const struct row_state *row, const struct row_state *rows, size_t count);

#endif
