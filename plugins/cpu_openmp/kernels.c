/* One instruction set's kernels. */
#include "kernels.h"

#include "simd/isa.h"

extern const kernel_type HOST_ISA_NAME(kernels_f32), HOST_ISA_NAME(kernels_f64),
    HOST_ISA_NAME(kernels_f16), HOST_ISA_NAME(kernels_bf16), HOST_ISA_NAME(kernels_i8),
    HOST_ISA_NAME(kernels_i32), HOST_ISA_NAME(kernels_i64), HOST_ISA_NAME(kernels_u32),
    HOST_ISA_NAME(kernels_u64), HOST_ISA_NAME(kernels_u8);

static void stream_copy(void *to, const void *from, size_t bytes)
{
    char *target = to;
    const char *source = from;
    size_t at = -(uintptr_t)to % CACHE_LINE_BYTES;
    at = at < bytes ? at : bytes;
    memcpy(target, source, at);
    for (; at + VECTOR_BYTES <= bytes; at += VECTOR_BYTES) {
        prefetch_ahead_of_light_work(source + at, VECTOR_BYTES);
        bits line;
        memcpy(&line, source + at, sizeof line);
        bits_stream(target + at, &line, sizeof line);
    }
    memcpy(target + at, source + at, bytes - at);
    bits_finish_streaming();
}

const kernel_set HOST_ISA_NAME(kernels) = {
    .types[HARNESS_F32] = &HOST_ISA_NAME(kernels_f32),
    .types[HARNESS_F64] = &HOST_ISA_NAME(kernels_f64),
    .types[HARNESS_F16] = &HOST_ISA_NAME(kernels_f16),
    .types[HARNESS_BF16] = &HOST_ISA_NAME(kernels_bf16),
    .types[HARNESS_I8] = &HOST_ISA_NAME(kernels_i8),
    .types[HARNESS_I32] = &HOST_ISA_NAME(kernels_i32),
    .types[HARNESS_I64] = &HOST_ISA_NAME(kernels_i64),
    .types[HARNESS_U32] = &HOST_ISA_NAME(kernels_u32),
    .types[HARNESS_U64] = &HOST_ISA_NAME(kernels_u64),
    .types[HARNESS_U8] = &HOST_ISA_NAME(kernels_u8),
    .stream_copy = stream_copy,
};
