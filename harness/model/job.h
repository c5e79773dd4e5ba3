/* A job: what is to be computed, whoever computes it. */
#ifndef HARNESS_MODEL_JOB_H
#define HARNESS_MODEL_JOB_H

#include "model/element.h"

/* Keeps every count of bytes far from overflow. Applies to the offsets from alignment too. */
#define JOB_MAX_ELEMENTS ((uint64_t)1 << 48)
#define JOB_MAX_RAGGED_SEGMENTS ((uint64_t)1 << 30)
enum { SHAPE_MAX_RANK = 8 };

/* In C order. Unused dimensions are 0. */
struct shape {
    uint64_t rank; /* 0 for no shape */
    uint64_t dimensions[SHAPE_MAX_RANK];
};

/* Those from SEGMENTS_INTEGERS on are ragged: their offsets are part of the input. */
enum segment_kind {
    SEGMENTS_NONE,
    SEGMENTS_EQUAL,    /* all have the length `least` */
    SEGMENTS_INTEGERS, /* integers(least, most) */
    SEGMENTS_PARETO,   /* pareto(alpha, least) */
    SEGMENTS_GIVEN     /* by a file, or by `harness check` */
};

/* A value of `segment_length`. Structs inside a job have no padding, so memcmp compares them. */
struct segment_lengths {
    uint64_t kind; /* enum segment_kind */
    uint64_t least, most;
    double alpha;
};

struct ragged {
    uint64_t count, longest;
};

/* A field that the job does not have is zero, except that reduce's `init` is the operator's
 * identity. `init` is a value of the output's type; `alpha` is one of the input's accumulator. */
struct job {
    harness_primitive primitive;
    harness_op op;
    harness_type type;
    bool inclusive, in_place;
    uint64_t n;
    uint64_t offset; /* elements by which the input is shifted off its alignment */
    harness_value init, alpha;
    uint64_t out_offset, b_offset; /* the same for a separate output, and for split pairs' b */
    bool reverse, split, widens;
    /* A job has a shape, or segments, or neither. model/lines.h makes lines of either. */
    unsigned axis;
    struct shape shape;
    struct segment_lengths lengths;
    struct ragged ragged;
};

/* The rows of job_fields, in the order in which a description names them. */
enum field {
    FIELD_SCAN,
    FIELD_PRIMITIVE,
    FIELD_OP,
    FIELD_TYPE,
    FIELD_OUT_TYPE,
    FIELD_IN_PLACE,
    FIELD_DIRECTION,
    FIELD_PAIRS,
    FIELD_SHAPE,
    FIELD_AXIS,
    FIELD_SEGMENT_LENGTH,
    FIELD_OFFSET,
    FIELD_OUT_OFFSET,
    FIELD_B_OFFSET,
    FIELD_SIZE, /* descriptions treat this field and the later ones separately */
    FIELD_SEGMENTS,
    FIELD_INIT,
    FIELD_ALPHA,
    FIELD_COUNT
};

/* Equality, the fingerprint, CSV cells, report titles and reproduction files loop over these. */
struct job_field {
    const char *column; /* in results.csv, and the key in an experiment; but `n` is `size` there */
    size_t offset, bytes; /* of its member in struct job */
    const char *phrase;   /* describes it to people; %s is its value */
    const char *usual;    /* NULL, or a value that descriptions leave out */
    enum field follows;   /* if not 0, its usual value is that of this field */
    /* The names of its values, laid out as for text_find; or else a function that prints it; or
     * neither, for a count. */
    const char *const *names;
    size_t stride;
    struct label (*format)(const struct job *job);
};
extern const struct job_field job_fields[FIELD_COUNT];

struct primitive {
    const char *name;
    unsigned fields;   /* 1 << field for each field that its jobs have */
    bool array_output; /* an output for each element, not for each line */
};

enum { PRIMITIVE_COUNT = HARNESS_SAXPY + 1, OP_COUNT = HARNESS_AFFINE + 1, FEATURE_COUNT = 8 };
extern const struct primitive primitives[PRIMITIVE_COUNT]; /* by harness_primitive */
extern const char *const op_names[OP_COUNT];               /* by harness_op */
extern const char *const scan_kind_names[2];               /* by `inclusive` */
extern const char *const direction_names[2];               /* by `reverse` */
extern const char *const pairs_names[2];                   /* by `split` */
extern const char *const feature_names[FEATURE_COUNT];     /* by the number of the bit */
extern const char *const no_yes_names[2];

bool job_has(const struct job *job, enum field field);
bool job_equal(const struct job *a, const struct job *b);

/* The field's value as an experiment file writes it, or "" if the job does not have the field. */
struct label job_field_text(const struct job *job, enum field field);

/* The same for every field. `texts` points into `storage`. */
void job_field_texts(const struct job *job, struct label storage[FIELD_COUNT],
                     const char *texts[FIELD_COUNT]);

/* These take the text of every field. The second describes those in the mask `chosen`, unless they
 * are missing or usual. */
bool job_field_is_usual(const char *const texts[FIELD_COUNT], enum field field);
void job_print_fields(FILE *stream, const char *const texts[FIELD_COUNT], unsigned chosen);

/* "exclusive scan sum f32, in place, offset 1, n = 2^20" */
struct job_text {
    char text[256];
};
struct job_text job_describe(const struct job *job);

/* "8x4096x2048" */
struct label shape_text(const struct shape *shape);

/* Gives the number of elements. False if the dimensions that are not 0 multiply past the limit. */
bool shape_count(const struct shape *shape, uint64_t *count);

/* The names of these harness_feature bits: "rows, reverse". */
struct job_text features_text(uint32_t features);

/* NULL, or why this combination of fields has no meaning. */
const char *job_why_meaningless(const struct job *job);

/* The job as a backend sees it, without its arrays, variant and parameters. */
harness_task job_task(const struct job *job);

static inline harness_type job_out_type(const struct job *job)
{
    return job->widens ? element_types[job->type].widened : job->type;
}

static inline bool job_is_ragged(const struct job *job)
{
    return job->lengths.kind >= SEGMENTS_INTEGERS;
}

static inline bool job_is_min_or_max(const struct job *job)
{
    return job->op == HARNESS_MIN || job->op == HARNESS_MAX;
}

/* A job's input is one block of memory. It starts with n values, or with n pairs: (a, b) for
 * affine, and (x, y) for saxpy. A ragged job's offsets come after them. */
unsigned job_values_per_element(const struct job *job);

/* True if the first values of all pairs come before the second ones: saxpy, and split pairs. */
bool job_has_separate_pairs(const struct job *job);

/* Where in the input an element's only value is, or the first (0) or second (1) of its pair. */
uint64_t job_value_index(const struct job *job, uint64_t element, unsigned which);

/* Stores pairs from number `first` on. Their values lie `step` elements apart at `a` and at `b`. */
void job_store_pairs(const struct job *job, void *input, uint64_t first, size_t count,
                     const void *a, const void *b, size_t step);

uint64_t job_output_count(const struct job *job);

/* True for a reduce or fold of a flat array, whose answer a call brings to the host. */
bool job_has_scalar_output(const struct job *job);

/* True if the output replaces input: saxpy's y, or a scan in place. */
bool job_overwrites_input(const struct job *job);

/* The sizes of the input, of the output and of all arrays together; and the `bytes` column, which
 * is the least that any implementation must move, apart from the one result of a flat array. */
uint64_t job_input_bytes(const struct job *job);
uint64_t job_output_bytes(const struct job *job);
uint64_t job_footprint_bytes(const struct job *job);
uint64_t job_moved_bytes(const struct job *job);

#endif
