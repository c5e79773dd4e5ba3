#include "patterns.h"

static void set_lane(kernel_vector *vector, const kernel_type *type, size_t lane, size_t value)
{
    size_t words = type->lane_bytes / sizeof *vector->words;
    vector->words[lane * words] = vector->words[lane * words + words - 1] = (uint32_t)value;
}

void patterns_make_scan(kernel_scan_pattern *pattern, const kernel_type *type, size_t stride,
                        size_t length)
{
    /* A bit for each lane, and for those before it that hold the same column. */
    size_t column_bits[KERNEL_MOST_LANES] = {0};
    for (size_t lane = 0, column = 0; lane < type->lanes; lane++) {
        column_bits[lane] = (size_t)1 << lane | (lane >= stride ? column_bits[lane - stride] : 0);
        set_lane(&pattern->carry.sources, type, lane, type->lanes - stride + column);
        set_lane(&pattern->carry.blockers, type, lane, column_bits[lane]);
        column = column + 1 < stride ? column + 1 : 0;
    }
    pattern->stride = stride;
    pattern->level_count = 0;
    for (size_t level = 0; stride << level < type->lanes; level++) {
        kernel_scan_step *step = &pattern->levels[level];
        size_t distance = stride << level;
        pattern->level_count += (size_t)1 << level < length;
        for (size_t lane = 0; lane < type->lanes; lane++) {
            bool has_source = lane >= distance;
            set_lane(&step->sources, type, lane, has_source ? lane - distance : lane);
            set_lane(&step->blockers, type, lane,
                     has_source ? column_bits[lane] & ~column_bits[lane - distance]
                                : KERNEL_ALWAYS_BLOCKED);
        }
    }
}

void patterns_make_rows(kernel_row_pattern *pattern, const kernel_type *type, size_t length,
                        bool reverse)
{
    size_t levels = 0;
    while ((size_t)1 << levels < length)
        levels++;
    pattern->lanes_per_row = (size_t)1 << levels;
    for (size_t lane = 0; lane < type->lanes; lane++) {
        size_t row = lane >> levels, place = lane - (row << levels);
        set_lane(&pattern->sources, type, lane,
                 row * length + (reverse ? length - 1 - place : place));
        set_lane(&pattern->padding, type, lane, place >= length);
    }
}
