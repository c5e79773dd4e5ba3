#include <stdint.h>

typedef uint8_t element;
typedef uint8_t result;
typedef uint32_t scalar;
#define TYPE_TABLE kernels_u8_in_words
#define LOWEST 0
#define HIGHEST UINT8_MAX
#define ELEMENT_BITS 8
#define RESULT_BITS 8
#define LANE_BITS 32
#define FLOATING 0
#define X86_SUFFIX epi32

#include "../simd/instantiate.h"
