#include <stdint.h>

typedef uint16_t element;
typedef float result;
typedef float scalar;
#define TYPE_TABLE kernels_bf16_to_f32
#define ELEMENT_BITS 16
#define RESULT_BITS 32
#define LANE_BITS 32
#define FLOATING 1
#define X86_SUFFIX ps

#include "../simd/instantiate.h"

#include "../simd/bf16.h"
