#include "model/status.h"

#include <stdarg.h>
#include <stdio.h>

const char *const status_names[STATUS_COUNT] = {
    [STATUS_OK] = "ok",
    [STATUS_INEXACT] = "inexact",
    [STATUS_WRONG] = "wrong",
    [STATUS_CRASHED] = "crashed",
    [STATUS_TIMEOUT] = "timeout",
    [STATUS_ERROR] = "error",
    [STATUS_UNSUPPORTED] = "unsupported",
    [STATUS_SKIPPED] = "skipped",
};

bool outcome_set(struct outcome *outcome, enum status status, const char *format, ...)
{
    outcome->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(outcome->detail, sizeof outcome->detail, format, arguments);
    va_end(arguments);
    return false;
}
