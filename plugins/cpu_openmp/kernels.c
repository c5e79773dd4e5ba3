/* One instruction set's kernels. */
#include "kernels.h"

#include "simd/isa.h"

#define TABLE(name) HOST_ISA_NAME(kernels_##name)

extern const kernel_type TABLE(f32), TABLE(f64), TABLE(f16), TABLE(bf16), TABLE(i8), TABLE(i32),
    TABLE(i64), TABLE(u8), TABLE(u32), TABLE(u64), TABLE(i8_in_words), TABLE(u8_in_words),
    TABLE(i8_to_i32), TABLE(u8_to_i32), TABLE(i32_to_i64), TABLE(f16_to_f32), TABLE(bf16_to_f32);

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
    kernel_finish_streaming();
}

static void pack_flags(uint8_t *packed, const uint8_t *flags, size_t count)
{
    for (size_t at = 0; at < count; at += VECTOR_BYTES) {
        bits bytes;
        memcpy(&bytes, flags + at, sizeof bytes);
        uint64_t mask = bits_pack_bytes(bytes);
        memcpy(packed + at / 8, &mask, VECTOR_BYTES / 8);
    }
}

const kernel_set HOST_ISA_NAME(kernels) = {
    .types[HARNESS_F32] = &TABLE(f32),
    .types[HARNESS_F64] = &TABLE(f64),
    .types[HARNESS_F16] = &TABLE(f16),
    .types[HARNESS_BF16] = &TABLE(bf16),
    .types[HARNESS_I8] = &TABLE(i8),
    .types[HARNESS_I32] = &TABLE(i32),
    .types[HARNESS_I64] = &TABLE(i64),
    .types[HARNESS_U8] = &TABLE(u8),
    .types[HARNESS_U32] = &TABLE(u32),
    .types[HARNESS_U64] = &TABLE(u64),
    .in_words[HARNESS_I8] = &TABLE(i8_in_words),
    .in_words[HARNESS_U8] = &TABLE(u8_in_words),
    .widening[HARNESS_I8] = &TABLE(i8_to_i32),
    .widening[HARNESS_U8] = &TABLE(u8_to_i32),
    .widening[HARNESS_I32] = &TABLE(i32_to_i64),
    .widening[HARNESS_F16] = &TABLE(f16_to_f32),
    .widening[HARNESS_BF16] = &TABLE(bf16_to_f32),
    .stream_copy = stream_copy,
    .pack_flags = pack_flags,
};
