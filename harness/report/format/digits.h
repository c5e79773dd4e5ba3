/* Formats numbers for tables, to about three digits. NaN becomes a dash. */
#ifndef HARNESS_REPORT_FORMAT_DIGITS_H
#define HARNESS_REPORT_FORMAT_DIGITS_H

#include "base/text.h"

struct label digits_of(double value);                 /* "0.0312", "12.3", "4420", "12300" */
struct label digits_range(double low, double high);   /* "1.20–1.25" */
struct label digits_percent(double percent);          /* "92%", "0.4%" */
struct label digits_size(double count);               /* "2^20", "2^20+1", "30000" */
struct label digits_sizes(double least, double most); /* "2^10 to 2^26", or one size */

static inline const char *digits_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
