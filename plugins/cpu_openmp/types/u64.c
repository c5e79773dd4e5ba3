#include <stdint.h>

typedef uint64_t element;
typedef uint64_t result;
typedef uint64_t scalar;
#define TYPE_TABLE kernels_u64
#define LOWEST 0
#define HIGHEST UINT64_MAX
#define ELEMENT_BITS 64
#define RESULT_BITS 64
#define LANE_BITS 64
#define FLOATING 0
#define X86_SUFFIX epu64

#include "../simd/instantiate.h"
