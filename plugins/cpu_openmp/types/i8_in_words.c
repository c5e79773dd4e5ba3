#include <stdint.h>

typedef int8_t element;
typedef int8_t result;
typedef uint32_t scalar;
#define TYPE_TABLE kernels_i8_in_words
#define LOWEST INT8_MIN
#define HIGHEST INT8_MAX
#define ELEMENT_BITS 8
#define RESULT_BITS 8
#define LANE_BITS 32
#define FLOATING 0
#define X86_SUFFIX epi32

#include "../simd/instantiate.h"
