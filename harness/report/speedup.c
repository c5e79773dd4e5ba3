#include "report/speedup.h"

#include <string.h>

bool speedup_is_baseline_of(const struct row *baseline, const struct row *row)
{
    return row->baseline_row == baseline->row && row->run == baseline->run && row->speedup > 0;
}

bool speedup_needs_calls(const struct row *a, const struct row *b)
{
    return strcmp(a->clock, b->clock) != 0 && a->call_us > 0 && b->call_us > 0;
}

double speedup_between(const struct row *a, const struct row *b)
{
    if (speedup_is_baseline_of(b, a))
        return a->speedup;
    if (speedup_is_baseline_of(a, b))
        return 1 / b->speedup;
    return speedup_needs_calls(a, b) ? b->call_us / a->call_us : b->median_us / a->median_us;
}

int speedup_clear_sign(const struct row *a, const struct row *b)
{
    if (speedup_is_baseline_of(b, a))
        return (a->speedup_low > 1) - (a->speedup_high < 1);
    if (speedup_is_baseline_of(a, b))
        return (b->speedup_high < 1) - (b->speedup_low > 1);
    const double ratio = speedup_between(a, b);
    return (ratio * (b->ci_low_us / b->median_us) > a->ci_high_us / a->median_us) -
           (ratio * (b->ci_high_us / b->median_us) < a->ci_low_us / a->median_us);
}
