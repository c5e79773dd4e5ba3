/* Makes one type's table of kernels, named TYPE_TABLE, for the instruction set being compiled.
 * The including file describes the type, as vector.h says. kernels.h says which tables have what.
 */
#define IS_WIDENING (RESULT_BITS > ELEMENT_BITS)
#define HAS_SUM (FLOATING || IS_WIDENING || IS_SIGNED)
#define HAS_AFFINE (HAS_SUM && !IS_WIDENING && ELEMENT_BITS > 8)
#define HAS_SAXPY (FLOATING && !IS_WIDENING)
#if FLOATING
#define IS_SIGNED 1
#else
#define IS_SIGNED (LOWEST < 0)
#endif

#include "columns.h"
#include "fold.h"
#include "lines.h"
#include "scan_lines.h"
#include "segments.h"

#if FLOATING || RESULT_BITS == LANE_BITS
#define DEFINE_FLAT(name, op)                                                                      \
    static kernel_summary name##_summarise(const kernel_input *input)                              \
    {                                                                                              \
        return summary_store(op, fold(op, summaries_of(identity(op)), *input));                    \
    }                                                                                              \
    static kernel_summary name##_join(kernel_summary earlier, kernel_summary later)                \
    {                                                                                              \
        return summary_store(op, join(op, summary_load(op, earlier), summary_load(op, later)));    \
    }                                                                                              \
    static void name##_fold(kernel_summary start, const void *in, size_t n, bool uncached,         \
                            void *out)                                                             \
    {                                                                                              \
        kernel_input input = {                                                                     \
            in, .n = n, .prefetch = uncached ? KERNEL_AHEAD_BYTES / (2 * sizeof(element)) : 0};    \
        *(result *)out = narrow(fold(op, summary_load(op, start), input).folded.value)[0];         \
    }                                                                                              \
    static void name##_scan(kernel_summary start, const kernel_scan_job *job)                      \
    {                                                                                              \
        scan(op, start, job);                                                                      \
    }
#define FLAT(name)                                                                                 \
    .summarise = name##_summarise, .join = name##_join, .fold = name##_fold, .scan = name##_scan,
#else
#define DEFINE_FLAT(name, op)
#define FLAT(name)
#endif

#if LANE_BITS > 8
#define DEFINE_SHORT(name, op)                                                                     \
    static void name##_scan_segments(const kernel_segments_job *job)                               \
    {                                                                                              \
        scan_segments(op, *job);                                                                   \
    }                                                                                              \
    static size_t name##_scan_lines(const kernel_scan_lines_job *job)                              \
    {                                                                                              \
        return scan_lines(op, *job);                                                               \
    }                                                                                              \
    static void name##_fold_lines(const kernel_lines_job *job)                                     \
    {                                                                                              \
        fold_lines(op, *job);                                                                      \
    }
#define SHORT(name)                                                                                \
    .scan_segments = name##_scan_segments, .scan_lines = name##_scan_lines,                        \
    .fold_lines = name##_fold_lines,
#else
#define DEFINE_SHORT(name, op)
#define SHORT(name)
#endif

#define DEFINE_OPERATOR(name, op)                                                                  \
    DEFINE_FLAT(name, op)                                                                          \
    DEFINE_SHORT(name, op)                                                                         \
    static void name##_scan_columns(const kernel_columns_job *job)                                 \
    {                                                                                              \
        columns(op, true, *job);                                                                   \
    }                                                                                              \
    static void name##_fold_columns(const kernel_columns_job *job)                                 \
    {                                                                                              \
        columns(op, false, *job);                                                                  \
    }                                                                                              \
    static void name##_join_columns(kernel_lane_summaries *carry,                                  \
                                    const kernel_lane_summaries *later, size_t count,              \
                                    const harness_value *init)                                     \
    {                                                                                              \
        join_columns(op, carry, later, count, init);                                               \
    }
#define OPERATOR(name)                                                                             \
    FLAT(name)                                                                                     \
    SHORT(name).scan_columns = name##_scan_columns, .fold_columns = name##_fold_columns,           \
    .join_columns = name##_join_columns

#if HAS_SUM
DEFINE_OPERATOR(sum, HARNESS_SUM)
#endif
#if !IS_WIDENING
DEFINE_OPERATOR(min, HARNESS_MIN)
DEFINE_OPERATOR(max, HARNESS_MAX)
#endif
#if HAS_AFFINE
DEFINE_OPERATOR(affine, HARNESS_AFFINE)
#endif

#if HAS_SAXPY
#include "saxpy.h"

static void typed_saxpy(harness_value alpha, const void *x, void *y, size_t n, bool uncached)
{
    saxpy(vector_of_value(alpha), x, y, n, uncached);
}
#endif

const kernel_type HOST_ISA_NAME(TYPE_TABLE) = {
    .element_bytes = sizeof(element),
    .result_bytes = sizeof(result),
    .lanes = LANES,
    .lane_bytes = sizeof(scalar),
    .is_floating = FLOATING,
#if HAS_SUM
    .operators[HARNESS_SUM] = {OPERATOR(sum)},
#endif
#if !IS_WIDENING
    .operators[HARNESS_MIN] = {OPERATOR(min)},
    .operators[HARNESS_MAX] = {OPERATOR(max)},
#endif
#if HAS_AFFINE
    .operators[HARNESS_AFFINE] = {OPERATOR(affine)},
#endif
#if HAS_SAXPY
    .saxpy = typed_saxpy,
#endif
};
