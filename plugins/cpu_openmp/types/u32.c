#include <stdint.h>

typedef uint32_t element;
typedef uint32_t result;
typedef uint32_t scalar;
#define TYPE_TABLE kernels_u32
#define LOWEST 0
#define HIGHEST UINT32_MAX
#define ELEMENT_BITS 32
#define RESULT_BITS 32
#define LANE_BITS 32
#define FLOATING 0
#define X86_SUFFIX epu32

#include "../simd/instantiate.h"
