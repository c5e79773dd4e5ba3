/* The header of NumPy's .npy format, versions 1 to 3. */
#ifndef HARNESS_INPUT_NPY_H
#define HARNESS_INPUT_NPY_H

#include "base/error.h"
#include "base/span.h"
#include "model/job.h"

struct npy_header {
    struct label descr; /* such as "<f4" */
    bool fortran_order;
    /* Of the shape, leaving out every dimension of 1. */
    unsigned rank;
    uint64_t count, last_dimension;
    struct label shape; /* as written */
    /* The whole shape, as far as a job's shape and a last dimension for pairs can reach. */
    unsigned dimension_count;
    uint64_t dimensions[SHAPE_MAX_RANK + 1];
    size_t data_offset;
};

bool npy_has_magic(struct span bytes);
bool npy_parse_header(struct span bytes, struct npy_header *header, struct error *error);

/* The element type that `descr` names, in either byte order, or -1. */
int npy_type(const char *descr);

/* For little-endian data in C order. Pairs add a last dimension of 2. Not for bf16. */
void npy_write_header(FILE *stream, harness_type type, const struct shape *shape, bool pairs);

#endif
