#include "check/segments.h"

#include "base/hash.h"

#include <sys/param.h>

struct cutter {
    uint64_t n, seed, end; /* `end` is that of the last segment */
    int64_t *offsets;
    struct ragged ragged;
};

static uint64_t draw(const struct cutter *cutter, uint64_t bound)
{
    return hash_below(hash_at(cutter->seed + cutter->end, cutter->ragged.count), bound);
}

/* Adds a segment that ends there, or as near to it as the array and the last segment allow. */
static void cut_at(struct cutter *cutter, uint64_t end)
{
    end = MAX(cutter->end, MIN(end, cutter->n));
    cutter->ragged.longest = MAX(cutter->ragged.longest, end - cutter->end);
    cutter->end = end;
    cutter->ragged.count++;
    if (cutter->offsets)
        cutter->offsets[cutter->ragged.count] = (int64_t)end;
}

static void add_empty(struct cutter *cutter, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++)
        cut_at(cutter, 0);
}

static void add_short_until(struct cutter *cutter, uint64_t bound, uint64_t end)
{
    while (cutter->end < end)
        cut_at(cutter, MIN(end, cutter->end + draw(cutter, bound)));
}

/* Each edge gets some of four cuts: before it, on it, on it again, and after it. One that gets
 * none lies inside a segment. */
static void add_tile_edges(struct cutter *cutter, uint64_t tile)
{
    for (uint64_t edge = 0; edge <= cutter->n; edge += tile) {
        const uint64_t chosen = hash_at(cutter->seed, edge);
        const uint64_t cuts[] = {edge - (edge > 0), edge, edge, edge + 1};
        for (unsigned i = 0; i < 4; i++)
            if (chosen >> i & 1 && chosen >> 4 & 3)
                cut_at(cutter, cuts[i]);
    }
    cut_at(cutter, cutter->n);
}

struct ragged pattern_make(struct segment_pattern pattern, uint64_t n, uint64_t seed,
                           int64_t *offsets)
{
    struct cutter cutter = {n, seed, .offsets = offsets};
    if (offsets)
        offsets[0] = 0;
    switch (pattern.kind) {
    case PATTERN_SINGLE:
        add_empty(&cutter, pattern.scale);
        cut_at(&cutter, n);
        add_empty(&cutter, pattern.scale);
        break;
    case PATTERN_TILE_EDGES:
        add_tile_edges(&cutter, pattern.scale);
        break;
    case PATTERN_EMPTY_RUNS:
        add_empty(&cutter, pattern.scale);
        add_short_until(&cutter, 100, n / 3);
        add_empty(&cutter, pattern.scale);
        cut_at(&cutter, n / 3 * 2);
        add_empty(&cutter, pattern.scale);
        add_short_until(&cutter, 100, n);
        add_empty(&cutter, pattern.scale);
        break;
    case PATTERN_ONE_HUGE:
        add_short_until(&cutter, pattern.scale, n / 4);
        cut_at(&cutter, n - n / 4);
        add_short_until(&cutter, pattern.scale, n);
        break;
    }
    return cutter.ragged;
}
