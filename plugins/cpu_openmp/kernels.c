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

static void make_masks(kernel_scan_masks *restrict masks, const kernel_scan_pattern *pattern,
                       const uint64_t *restrict heads)
{
    size_t lanes = pattern->lanes, word_count = KERNEL_CHAIN_STEPS * lanes / WORD_BITS;
    uint64_t first_lanes = 1;
    for (size_t span = lanes; span < WORD_BITS; span *= 2)
        first_lanes |= first_lanes << span;

    /* The lanes with no head in what they have folded so far. */
    uint64_t *unbroken = masks->continues;
    for (size_t word = 0; word < word_count; word++)
        unbroken[word] = ~heads[word];
    for (size_t level = 0, reach = pattern->stride; reach < lanes; level++, reach *= 2) {
        uint64_t has_no_source = (first_lanes << reach) - first_lanes;
        for (size_t word = 0; word < word_count; word++) {
            masks->levels[level][word] = unbroken[word] & ~has_no_source;
            unbroken[word] &= unbroken[word] << reach | has_no_source;
        }
    }
    for (size_t word = 0; word < word_count; word++) {
        uint64_t last = unbroken[word] >> (lanes - 1) & first_lanes;
        masks->has_no_head[word] = (last << lanes) - last;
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
    .make_masks = make_masks,
};
