#include <stdint.h>

typedef int32_t element;
typedef int64_t result;
typedef uint64_t scalar;
#define TYPE_TABLE kernels_i32_to_i64
#define LOWEST INT32_MIN
#define HIGHEST INT32_MAX
#define ELEMENT_BITS 32
#define RESULT_BITS 64
#define LANE_BITS 64
#define FLOATING 0
#define X86_SUFFIX epi64

#include "../simd/instantiate.h"
