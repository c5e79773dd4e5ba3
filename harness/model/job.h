/* A job: what is to be computed, whoever computes it. */
#ifndef HARNESS_MODEL_JOB_H
#define HARNESS_MODEL_JOB_H

#include "model/element.h"

/* Keeps every count of bytes far from overflow. Applies to `offset` too. */
#define JOB_MAX_ELEMENTS ((uint64_t)1 << 48)

/* A field that the job does not have is zero, except that reduce's `init` is the operator's
 * identity. `init` is a value of `type`; `alpha` is one of its accumulator. */
struct job {
    harness_primitive primitive;
    harness_op op;
    harness_type type;
    bool inclusive, in_place;
    uint64_t n;
    uint64_t offset; /* elements by which every array is shifted off its alignment */
    harness_value init, alpha;
};

/* The rows of job_fields, in the order in which a description names them. */
enum field {
    FIELD_SCAN,
    FIELD_PRIMITIVE,
    FIELD_OP,
    FIELD_TYPE,
    FIELD_IN_PLACE,
    FIELD_OFFSET,
    FIELD_SIZE, /* descriptions treat this field and the later ones separately */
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
    bool array_output; /* n outputs, not one */
};

enum { PRIMITIVE_COUNT = HARNESS_SAXPY + 1, OP_COUNT = HARNESS_AFFINE + 1 };
extern const struct primitive primitives[PRIMITIVE_COUNT]; /* by harness_primitive */
extern const char *const op_names[OP_COUNT];               /* by harness_op */
extern const char *const scan_kind_names[2];               /* by `inclusive` */
extern const char *const no_yes_names[2];

bool job_has(const struct job *job, enum field field);
bool job_equal(const struct job *a, const struct job *b);

/* The field's value as an experiment file writes it, or "" if the job does not have the field. */
struct label job_field_text(const struct job *job, enum field field);

/* Describes the fields in the mask `chosen`, given the text of every field. */
void job_print_fields(FILE *stream, const char *const texts[FIELD_COUNT], unsigned chosen);

/* "exclusive scan sum f32, in place, offset 1, n = 2^20" */
struct job_text {
    char text[256];
};
struct job_text job_describe(const struct job *job);

/* The names of these harness_feature bits: "rows, reverse". */
struct job_text features_text(uint32_t features);

/* NULL, or why this combination of primitive, operator, type and `in_place` has no meaning. */
const char *job_why_meaningless(const struct job *job);

/* The job as a backend sees it, without its arrays, variant and parameters. */
harness_task job_task(const struct job *job);

/* A job's input is one block of values: n of them, or n interleaved pairs (a, b) for affine, or
 * all n of x and then all n of y for saxpy. */
unsigned job_values_per_element(const struct job *job);
uint64_t job_output_count(const struct job *job);

/* True if the output replaces input: saxpy's y, or a scan in place. */
bool job_overwrites_input(const struct job *job);

/* Sums over the job's arrays: those that it reads, the one that it writes, all of them, and the
 * least that any implementation must move, which is the `bytes` column. */
uint64_t job_input_bytes(const struct job *job);
uint64_t job_output_bytes(const struct job *job);
uint64_t job_footprint_bytes(const struct job *job);
uint64_t job_moved_bytes(const struct job *job);

#endif
