// The OpenMP loops on one thread, without the cost of a parallel region.
#define OPENMP_LOOP(...) PRAGMA(omp simd __VA_ARGS__)

#include "openmp.hpp"

rival_kernel *HOST_ISA_NAME(simd_find)(const harness_task *task)
{
    return find_openmp_kernel(task);
}
