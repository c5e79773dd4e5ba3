#include <stdint.h>

typedef int8_t element;
typedef int8_t result;
typedef uint8_t scalar;
#define TYPE_TABLE kernels_i8
#define LOWEST INT8_MIN
#define HIGHEST INT8_MAX
#define ELEMENT_BITS 8
#define RESULT_BITS 8
#define LANE_BITS 8
#define FLOATING 0
#define X86_SUFFIX epi8

#include "../simd/instantiate.h"
