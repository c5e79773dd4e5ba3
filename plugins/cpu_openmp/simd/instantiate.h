/* Makes one type's table of kernels, named TYPE_TABLE, for the instruction set being compiled.
 * The including file describes the type, as vector.h says. */
#include "fold.h"
#include "saxpy.h"
#include "scan.h"

#define DEFINE_OPERATOR(name, op)                                                                  \
    static kernel_summary name##_summarise(const void *in, size_t n, bool uncached)                \
    {                                                                                              \
        return summary_store(op, fold(op, summaries_of(identity(op)), in, n, uncached));           \
    }                                                                                              \
    static kernel_summary name##_join(kernel_summary earlier, kernel_summary later)                \
    {                                                                                              \
        return summary_store(op, join(op, summary_load(op, earlier), summary_load(op, later)));    \
    }                                                                                              \
    static void name##_fold(kernel_summary start, const void *in, size_t n, bool uncached,         \
                            void *out)                                                             \
    {                                                                                              \
        *(element *)out =                                                                          \
            narrow(fold(op, summary_load(op, start), in, n, uncached).folded.value)[0];            \
    }                                                                                              \
    static void name##_scan(kernel_summary start, const kernel_scan_job *job)                      \
    {                                                                                              \
        scan(op, start, job);                                                                      \
    }
#define OPERATOR(name) name##_summarise, name##_join, name##_fold, name##_scan

DEFINE_OPERATOR(sum, HARNESS_SUM)
DEFINE_OPERATOR(min, HARNESS_MIN)
DEFINE_OPERATOR(max, HARNESS_MAX)
#if ELEMENT_BITS >= 32
DEFINE_OPERATOR(affine, HARNESS_AFFINE)
#endif

#if FLOATING
static void typed_saxpy(harness_value alpha, const void *x, void *y, size_t n, bool uncached)
{
    saxpy(vector_of_value(alpha), x, y, n, uncached);
}
#endif

const kernel_type HOST_ISA_NAME(TYPE_TABLE) = {
    .element_bytes = sizeof(element),
    .operators[HARNESS_SUM] = {OPERATOR(sum)},
    .operators[HARNESS_MIN] = {OPERATOR(min)},
    .operators[HARNESS_MAX] = {OPERATOR(max)},
#if ELEMENT_BITS >= 32
    .operators[HARNESS_AFFINE] = {OPERATOR(affine)},
#endif
#if FLOATING
    .saxpy = typed_saxpy,
#endif
};
