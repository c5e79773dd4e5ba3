#include "patterns.h"

static void set_lane(kernel_vector *vector, const kernel_type *type, size_t lane, size_t value)
{
    size_t words = type->lane_bytes / sizeof *vector->words;
    vector->words[lane * words] = vector->words[lane * words + words - 1] = (uint32_t)value;
}

void patterns_make_scan(kernel_scan_pattern *pattern, const kernel_type *type, size_t stride,
                        size_t length)
{
    pattern->stride = stride;
    pattern->lanes = type->lanes;
    pattern->level_count = 0;
    for (size_t level = 0; stride << level < type->lanes; level++) {
        pattern->level_count += (size_t)1 << level < length;
        for (size_t lane = 0; lane < type->lanes; lane++)
            set_lane(&pattern->level_sources[level], type, lane,
                     (lane - (stride << level)) & (type->lanes - 1));
    }
    for (size_t lane = 0, column = 0; lane < type->lanes; lane++) {
        set_lane(&pattern->carry_sources, type, lane, type->lanes - stride + column);
        column = column + 1 < stride ? column + 1 : 0;
    }
}

void patterns_make_rows(kernel_row_pattern *pattern, const kernel_type *type, size_t length,
                        bool reverse)
{
    size_t levels = 0;
    while ((size_t)1 << levels < length)
        levels++;
    pattern->lanes_per_row = (size_t)1 << levels;
    pattern->used_lanes = 0;
    for (size_t lane = 0; lane < type->lanes; lane++) {
        size_t row = lane >> levels, place = lane - (row << levels);
        set_lane(&pattern->sources, type, lane,
                 row * length + (reverse ? length - 1 - place : place));
        pattern->used_lanes |= (uint64_t)(place < length) << lane;
    }
}
