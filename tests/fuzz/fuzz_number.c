/* Single values. Numbers must agree with the C library, and read back from their own text. */
#include "fuzz.h"

#include "base/alloc.h"
#include "experiment/numbers.h"
#include "input/input.h"
#include "input/literal.h"
#include "input/number.h"

#include <math.h>

static void check_number(harness_type type, const char *text)
{
    harness_value element = {.u64 = 0}, again = {.u64 = 0};
    if (number_parse(type, span_of(text), &element) != NUMBER_OK)
        return;
    const harness_value value = element_load(type, &element, 0);
    if (element_is_float(type) && isnan(element_to_real(type, value)))
        return;
    const struct label printed = element_format(type, value);
    FUZZ_REQUIRE(number_parse(type, span_of(printed.text), &again) == NUMBER_OK);
    FUZZ_REQUIRE(again.u64 == element.u64);
    char *end;
    const double real = strtod(text, &end);
    FUZZ_REQUIRE(*end || type != HARNESS_F64 || real == value.f64);
    FUZZ_REQUIRE(*end || type != HARNESS_F32 || strtof(text, NULL) == value.f32);
    FUZZ_REQUIRE(*end || type != HARNESS_I32 || real == value.i32);
}

static void check_distribution(harness_type type, const char *text)
{
    struct error error;
    struct input *input = input_generated(text, 1, &error);
    struct job job = {.primitive = HARNESS_FOLD, .type = type, .n = 8};
    harness_value values[8];
    if (input && input_check(input, &job, &error))
        FUZZ_REQUIRE(input_fill(input, &job, values, &error));
    input_free(input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = memcpy(alloc_zeroed(size + 1, 1), data, size);
    struct error error;
    for (int type = 0; type < ELEMENT_TYPE_COUNT; type++) {
        check_number((harness_type)type, text);
        check_distribution((harness_type)type, text);
        literal_value(text, (harness_type)type, &(harness_value){.u64 = 0}, &error);
    }
    struct numbers numbers = {.count = 0};
    if (numbers_check_commas(text, INT64_MAX, size % 2, &error) &&
        numbers_add(&numbers, text, INT64_MIN, INT64_MAX, &error) && numbers.written < 1000) {
        numbers_expand(&numbers);
        for (size_t i = 1; i < numbers.count; i++)
            FUZZ_REQUIRE(numbers.values[i] > numbers.values[i - 1]);
    }
    numbers_free(&numbers);
    free(text);
    return 0;
}
