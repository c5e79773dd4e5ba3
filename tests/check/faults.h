/* The mistakes that the faulty plugin can make, one to a variant. */
#ifndef TESTS_CHECK_FAULTS_H
#define TESTS_CHECK_FAULTS_H

#include <harness/backend.h>

enum fault {
    SOUND,
    /* In the arithmetic. */
    DROPS_ONE,
    DOUBLES_ONE,
    MAX_ADDS,
    MAX_FROM_ZERO,
    MIN_FROM_LARGEST,
    LOSES_NAN,
    ALWAYS_INCLUSIVE,
    LAST_ONLY,
    TWO_LEVELS,
    REREADS_INPUT,
    INIT_TWICE,
    SWAPS_OPERANDS,
    HALF_PRECISION,
    ROUNDS_UP,
    TRUNCATES,
    SKIPS_HEAD,
    SKIPS_TAIL,
    INTEGER_MIN,
    FLUSHES_SUBNORMALS,
    FIXED_POINT,
    SHARED_ALIGNMENT,
    ONE_OFFSET,
    /* Around it. */
    UNWRITTEN,
    NAN_OUTPUT,
    MODIFIES_INPUT,
    OVERRUNS,
    FIRST_CALL_ONLY,
    PREVIOUS_ANSWER,
    FIRST_ANSWER,
    EARLY_RESULT,
    QUEUE_RACE,
    /* To the process. */
    PRINTS,
    CRASHES,
    EXITS,
    HANGS,
    IGNORES_SIGTERM,
    FAULT_COUNT
};

/* Does any f32 task, with the variant's fault if that lies in the arithmetic. */
void faulty_compute(const harness_task *task);

#endif
