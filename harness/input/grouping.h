/* Text that could be one number, written with a decimal comma or thousands separators. */
#ifndef HARNESS_INPUT_GROUPING_H
#define HARNESS_INPUT_GROUPING_H

#include "input/number.h"

/* "16,384", "-1,234,567.5" or "12,34,567", if `separator` is a comma. */
bool grouping_is_thousands(struct span text, char separator);

/* "1,5", "-0,25e3" or "1.234,5". */
bool grouping_is_decimal_comma(struct span text);

/* Either of those, with any of these thousands separators. */
bool grouping_is_one_number(struct span text, const char *separators);

#endif
