/* A task as JSON, so that Python needs no copy of its layout or of the names of its values. */
#ifndef HARNESS_PYTHON_TASK_TEXT_H
#define HARNESS_PYTHON_TASK_TEXT_H

#include <harness/backend.h>

/* An object with harness_task's fields, `identity` and `stream`. Enums are words, `features` is a
 * list in a string, addresses are numbers, and a float is a string in hexadecimal. The caller frees
 * it. */
char *task_text(const harness_task *task, const void *stream);

#endif
