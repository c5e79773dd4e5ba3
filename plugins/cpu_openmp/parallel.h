/* The primitives on one or more threads. Nothing here knows a type or an operator. Results depend
 * on the plan alone, not on the threads' timing. */
#ifndef CPU_PARALLEL_H
#define CPU_PARALLEL_H

#include "plan.h"

/* The backend's functions, for a prepared task. Reduce is a fold from the identity. */
harness_primitive_fn parallel_fold, parallel_scan, parallel_saxpy;

#endif
