/* Saved runs, split into the sections and grids that the automatic report shows. */
#ifndef HARNESS_REPORT_SECTIONS_H
#define HARNESS_REPORT_SECTIONS_H

#include "report/grid.h"
#include "report/join.h"

/* The cases of a section that differ only in its x key. */
struct case_group {
    struct row_list rows;
    struct grid grid;
    char *label; /* what differs from the section's other groups; "" if it is alone */
};

struct report_section {
    const char *name;
    struct row_list rows;
    struct naming naming;
    struct grid cases;         /* every case, by every variant */
    struct x_axis x;           /* the numeric key of the cases that it sweeps most */
    struct case_group *groups; /* only those in which a row ran */
    size_t group_count;
    unsigned varying; /* the facets in which its groups differ */
};

struct report {
    struct joined joined;
    struct row_list rows;
    struct report_section *sections;
    size_t section_count;
};

/* Call sections_free whatever the result. */
bool sections_load(struct report *report, const char *const *paths, size_t count,
                   struct error *error);
void sections_free(struct report *report);

#endif
