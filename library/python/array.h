/* Reads where a framework's array is and how it is laid out, without running Python code. */
#ifndef LIBRARY_PYTHON_ARRAY_H
#define LIBRARY_PYTHON_ARRAY_H

#include "python_abi.h"

#include <stdbool.h>

/* `reader` is a capsule of DLPack's C exchange API, or a function of the array. That returns a
 * DLPack capsule, or a tuple of the address and then the layout.
 *
 * Returns the layout, which is equal for arrays of one device, type, shape and strides; or NULL,
 * with no exception set, if the array cannot be read that way. */
PyObject *array_read(PyObject *reader, PyObject *array, void **address);

/* The framework's current stream on that GPU. False unless the reader is the exchange API. */
bool array_find_stream(PyObject *reader, int device, void **stream);

#endif
