typedef double element;
typedef double result;
typedef double scalar;
#define TYPE_TABLE kernels_f64
#define ELEMENT_BITS 64
#define RESULT_BITS 64
#define LANE_BITS 64
#define FLOATING 1
#define X86_SUFFIX pd

#include "../simd/instantiate.h"
