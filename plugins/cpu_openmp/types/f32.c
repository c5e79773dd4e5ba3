typedef float element;
typedef float result;
typedef float scalar;
#define TYPE_TABLE kernels_f32
#define ELEMENT_BITS 32
#define RESULT_BITS 32
#define LANE_BITS 32
#define FLOATING 1
#define X86_SUFFIX ps

#include "../simd/instantiate.h"
