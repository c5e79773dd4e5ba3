#include <stdint.h>

typedef uint8_t element;
typedef uint8_t result;
typedef uint8_t scalar;
#define TYPE_TABLE kernels_u8
#define LOWEST 0
#define HIGHEST UINT8_MAX
#define ELEMENT_BITS 8
#define RESULT_BITS 8
#define LANE_BITS 8
#define FLOATING 0
#define X86_SUFFIX epu8

#include "../simd/instantiate.h"
