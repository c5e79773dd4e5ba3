/* One pass over the bytes of a data file, in any of its three formats. */
#ifndef HARNESS_INPUT_READING_H
#define HARNESS_INPUT_READING_H

#include "base/error.h"
#include "input/number.h"

#include <string.h>
#include <strings.h>

enum { READING_BLOCK = 4096 }; /* values; even, so that no pair is split */

/* Takes values `first` onwards, in order, with pairs interleaved. */
typedef void values_fn(void *argument, const void *values, uint64_t first, size_t count);

/* The keys `column` and `skip`. */
struct text_options {
    const char *columns[2]; /* names, numbers from 1, or "all"; NULL where none is given */
    uint64_t skip;
    bool has_skip;
};

static inline bool text_options_want_all(const struct text_options *options)
{
    return options->columns[0] && !options->columns[1] &&
           strcasecmp(options->columns[0], "all") == 0;
}

struct read_request {
    const char *name;  /* messages start with it */
    struct span bytes; /* for a binary file, the start that read_binary_bytes calls for */
    uint64_t file_bytes;
    struct text_options options;
    harness_type type;
    bool pairs;
    uint64_t wanted; /* no more values than this are delivered */
    bool trusted;    /* an earlier pass found no fault, so this one may stop at `wanted` */
    values_fn *deliver;
    void *argument;
    uint64_t total;   /* set to the number of values in the file, unless `trusted` */
    char source[192]; /* set to where in a text file they were: " from column 2, lines 1 to 9" */
};

/* How much of a binary file must be mapped to deliver `wanted`, judging by the start in `bytes`. */
uint64_t read_binary_bytes(const struct read_request *request);

/* The type that a raw file's name states, as in "levels.f32", or -1. */
int read_type_in_name(const char *name);

bool read_text(struct read_request *request, struct error *error);
bool read_npy(struct read_request *request, struct error *error);
bool read_raw(struct read_request *request, struct error *error);

#endif
