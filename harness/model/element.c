#include "model/element.h"

#include "model/half.h"

#include <inttypes.h>
#include <stdlib.h>

/* One row for each type. Floats: name, alias, the C type in memory, its conversions to and from
 * double, precision_bits, max_exponent, accumulator. Integers: name, alias, C type, widened type,
 * feature. */
#define ELEMENT_TYPES(FLOAT, INTEGER)                                                              \
    FLOAT(F32, "f32", "float", float, (double), (float), 24, 128, F32)                             \
    FLOAT(F64, "f64", "double", double, (double), (double), 53, 1024, F64)                         \
    FLOAT(F16, "f16", "half", uint16_t, FROM_F16, TO_F16, 11, 16, F32)                             \
    FLOAT(BF16, "bf16", "", uint16_t, FROM_BF16, TO_BF16, 8, 128, F32)                             \
    INTEGER(I8, "i8", "", int8_t, I32, 0)                                                          \
    INTEGER(I32, "i32", "int", int32_t, I64, 0)                                                    \
    INTEGER(I64, "i64", "", int64_t, I64, 0)                                                       \
    INTEGER(U32, "u32", "", uint32_t, U32, 0)                                                      \
    INTEGER(U64, "u64", "", uint64_t, U64, 0)                                                      \
    INTEGER(U8, "u8", "", uint8_t, I32, HARNESS_FEATURE_U8)

#define FROM_F16(bits) half_to_double(HALF_F16, bits)
#define FROM_BF16(bits) half_to_double(HALF_BF16, bits)
#define TO_F16(real) half_from_double(HALF_F16, real)
#define TO_BF16(real) half_from_double(HALF_BF16, real)

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-signed-char-misuse) */
#define CONVERTER(name, from_type, to_type, convert)                                               \
    static void name(void *restrict to, const void *restrict from, size_t count)                   \
    {                                                                                              \
        for (size_t i = 0; i < count; i++)                                                         \
            ((to_type *)to)[i] = convert(((const from_type *)from)[i]);                            \
    }
#define FLOAT_CONVERTERS(type, name, alias, c_type, load, store, ...)                              \
    CONVERTER(load_##type, c_type, double, load) CONVERTER(store_##type, double, c_type, store)
#define INTEGER_CONVERTERS(type, name, alias, c_type, ...)                                         \
    CONVERTER(load_##type, c_type, int64_t, (int64_t))                                             \
    CONVERTER(store_##type, int64_t, c_type, (c_type))
ELEMENT_TYPES(FLOAT_CONVERTERS, INTEGER_CONVERTERS)

#define ROW(type, name, alias, c_type, ...)                                                        \
    [HARNESS_##type] = {name, alias, load_##type, store_##type, sizeof(c_type), __VA_ARGS__},
#define FLOAT_ROW(type, name, alias, c_type, load, store, bits, exponent, accumulator)             \
    ROW(type, name, alias, c_type, ELEMENT_FLOAT, bits, exponent, HARNESS_##accumulator,           \
        HARNESS_##accumulator, 0)
#define INTEGER_ROW(type, name, alias, c_type, widened, feature)                                   \
    ROW(type, name, alias, c_type, (c_type)-1 > 0 ? ELEMENT_UNSIGNED : ELEMENT_SIGNED, 0, 0,       \
        HARNESS_##type, HARNESS_##widened, feature)
const struct element_type element_types[] = {ELEMENT_TYPES(FLOAT_ROW, INTEGER_ROW)};
/* NOLINTEND(bugprone-macro-parentheses,bugprone-signed-char-misuse) */

harness_value element_load(harness_type type, const void *array, uint64_t index)
{
    const struct element_type *info = &element_types[type];
    harness_value value = {.u64 = 0};
    memcpy(&value, (const char *)array + index * info->bytes, info->bytes);
    if (info->accumulator != type) {
        double real;
        info->load(&real, (const char *)array + index * info->bytes, 1);
        value.f32 = (float)real;
    }
    return value;
}

void element_store(harness_type type, void *array, uint64_t index, harness_value value)
{
    const struct element_type *info = &element_types[type];
    char *element = (char *)array + index * info->bytes;
    if (info->accumulator == type)
        memcpy(element, &value, info->bytes);
    else
        info->store(element, &(double){value.f32}, 1);
}

harness_value element_from_real(harness_type type, double real)
{
    harness_value value;
    element_types[type].store(&value, &real, 1);
    return element_load(type, &value, 0);
}

harness_value element_from_integer(harness_type type, int64_t integer)
{
    if (element_is_float(type))
        return element_from_real(type, (double)integer);
    harness_value value = {.u64 = 0};
    element_types[type].store(&value, &integer, 1);
    return value;
}

double element_to_real(harness_type type, harness_value value)
{
    return type == HARNESS_F64 ? value.f64 : value.f32;
}

int64_t element_to_integer(harness_type type, harness_value value)
{
    int64_t integer;
    element_types[type].load(&integer, &value, 1);
    return integer;
}

harness_value element_identity(harness_type type, harness_op op)
{
    if (op != HARNESS_MIN && op != HARNESS_MAX)
        return element_from_integer(type, 0);
    if (element_is_float(type))
        return element_from_real(type, op == HARNESS_MIN ? INFINITY : -INFINITY);
    const int64_t largest = element_types[type].kind == ELEMENT_UNSIGNED
                                ? -1
                                : INT64_MAX >> (64 - 8 * element_types[type].bytes);
    return element_from_integer(type, op == HARNESS_MIN ? largest : ~largest);
}

struct label element_format(harness_type type, harness_value value)
{
    if (!element_is_float(type))
        return text_label(element_types[type].kind == ELEMENT_SIGNED ? "%" PRId64 : "%" PRIu64,
                          element_to_integer(type, value));
    /* f16 and bf16 are printed as f32, so that a reader of f32 gets exactly their value. */
    const harness_type held = element_types[type].accumulator;
    const double real = element_to_real(type, value);
    const bool whole = fabs(real) < 0x1p53 && real == trunc(real);
    for (int digits = whole ? 17 : held == HARNESS_F64 ? 15 : 6; !isnan(real); digits++) {
        const struct label label = text_label("%.*g", digits, real);
        if (digits == 17 ||
            element_to_real(held, element_from_real(held, strtod(label.text, NULL))) == real)
            return label;
    }
    return text_label("nan");
}
