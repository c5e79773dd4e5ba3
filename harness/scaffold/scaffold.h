/* Writes a new backend's project, from the templates under share/harness/scaffold. */
#ifndef HARNESS_SCAFFOLD_SCAFFOLD_H
#define HARNESS_SCAFFOLD_SCAFFOLD_H

#include "base/error.h"

enum scaffold_kind { SCAFFOLD_C, SCAFFOLD_CUDA, SCAFFOLD_PYTHON, SCAFFOLD_TRITON };

/* The name of the file that holds the backend's code. The caller frees it. */
char *scaffold_source_name(enum scaffold_kind kind, const char *name);

/* `folder` must be new or empty. Returns the backend's name, which is made from the folder's and
 * which the caller frees, or NULL. */
char *scaffold_write(const char *folder, enum scaffold_kind kind, struct error *error);

#endif
