#include "array.h"

#include <stddef.h>
#include <stdint.h>

enum { MOST_DIMENSIONS = 16, DLPACK_CUDA = 2 };

/* DLPack's DLTensor, with which a DLManagedTensor starts. */
struct tensor {
    char *data;
    struct tensor_header {
        int32_t device_type, device, dimensions;
        uint8_t type_code, type_bits;
        uint16_t lanes;
    } header;
    const int64_t *shape, *strides; /* `strides` may be NULL for C order */
    uint64_t byte_offset;
};

/* DLPackExchangeAPI, of major version 1. Its functions return 0, or set an exception. */
struct exchange {
    uint32_t major, minor;
    const void *older_version, *unused_functions[3];
    int (*read_tensor)(PyObject *array, struct tensor *tensor); /* may be NULL */
    int (*current_stream)(int32_t device_type, int32_t device, void **stream);
};

static const struct exchange *exchange_in(PyObject *reader)
{
    static const char name[] = "dlpack_exchange_api";
    const struct exchange *exchange =
        PyCapsule_IsValid(reader, name) ? PyCapsule_GetPointer(reader, name) : NULL;
    return exchange && exchange->major == 1 && exchange->read_tensor ? exchange : NULL;
}

static PyObject *tensor_layout(const struct tensor *tensor, void **address)
{
    struct {
        struct tensor_header header;
        int64_t numbers[2 * MOST_DIMENSIONS];
    } layout;
    if (tensor->header.dimensions > MOST_DIMENSIONS)
        return NULL;
    layout.header = tensor->header;
    size_t count = 0;
    for (int i = 0; i < tensor->header.dimensions; i++) {
        layout.numbers[count++] = tensor->shape[i];
        if (tensor->strides)
            layout.numbers[count++] = tensor->strides[i];
    }
    *address = tensor->data ? tensor->data + tensor->byte_offset : NULL;
    const size_t bytes = sizeof layout.header + count * sizeof *layout.numbers;
    return PyBytes_FromStringAndSize((const char *)&layout, (ssize_t)bytes);
}

static PyObject *read_by_call(PyObject *reader, PyObject *array, void **address)
{
    PyObject *result = PyObject_CallFunctionObjArgs(reader, array, NULL), *layout = NULL;
    if (result && PyCapsule_IsValid(result, "dltensor")) {
        layout = tensor_layout(PyCapsule_GetPointer(result, "dltensor"), address);
    } else if (result && PyTuple_Size(result) > 0) {
        *address = PyLong_AsVoidPtr(PyTuple_GetItem(result, 0));
        layout = PyTuple_GetSlice(result, 1, PyTuple_Size(result));
    }
    Py_DecRef(result);
    return layout;
}

PyObject *array_read(PyObject *reader, PyObject *array, void **address)
{
    const struct exchange *exchange = exchange_in(reader);
    struct tensor tensor;
    PyObject *layout = NULL;
    if (!exchange)
        layout = read_by_call(reader, array, address);
    else if (exchange->read_tensor(array, &tensor) == 0)
        layout = tensor_layout(&tensor, address);
    if (!layout)
        PyErr_Clear();
    return layout;
}

bool array_find_stream(PyObject *reader, int device, void **stream)
{
    const struct exchange *exchange = exchange_in(reader);
    if (!exchange)
        return false;
    if (exchange->current_stream(DLPACK_CUDA, device, stream) == 0)
        return true;
    PyErr_Clear();
    return false;
}
