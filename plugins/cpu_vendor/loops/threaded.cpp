// The OpenMP loops with the elements of one line shared among threads.
#define OPENMP_LOOP(...) PRAGMA(omp parallel for simd num_threads(task->params[HOST_PARAM_THREADS]) __VA_ARGS__)

// GCC warns about a temporary of its own in every inscan loop.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "openmp.hpp"

rival_kernel *HOST_ISA_NAME(threaded_find)(const harness_task *task)
{
    return find_openmp_kernel(task);
}
