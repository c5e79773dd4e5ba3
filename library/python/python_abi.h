/* The part of CPython's stable ABI, 3.10 and later, that known_calls.c uses. It is declared here so
 * that building needs no Python, and one build serves every interpreter. */
#ifndef LIBRARY_PYTHON_ABI_H
#define LIBRARY_PYTHON_ABI_H

#include <sys/types.h>

typedef struct PyObject PyObject;
typedef struct PyThreadState PyThreadState;

enum { METH_FASTCALL = 0x80 };
typedef struct PyMethodDef {
    const char *name;
    PyObject *(*function)(PyObject *self, PyObject *const *arguments, ssize_t count);
    int flags;
    const char *doc;
} PyMethodDef;

/* These return a new reference, or NULL with an exception set. */
PyObject *PyBytes_FromStringAndSize(const char *bytes, ssize_t size);
PyObject *PyCFunction_NewEx(PyMethodDef *method, PyObject *self, PyObject *module);
PyObject *PyObject_CallFunctionObjArgs(PyObject *callable, ...);
PyObject *PyObject_GetItem(PyObject *object, PyObject *key);
PyObject *PyObject_Type(PyObject *object);
PyObject *PyTuple_GetSlice(PyObject *tuple, ssize_t start, ssize_t end);
PyObject *PyTuple_Pack(ssize_t count, ...);

/* What these return belongs to their argument. */
char *PyBytes_AsString(PyObject *bytes);
void *PyCapsule_GetPointer(PyObject *capsule, const char *name);
PyObject *PyTuple_GetItem(PyObject *tuple, ssize_t index);

int PyCapsule_IsValid(PyObject *object, const char *name);
void PyErr_Clear(void);
PyObject *PyErr_Occurred(void);
void PyEval_RestoreThread(PyThreadState *thread);
PyThreadState *PyEval_SaveThread(void);
double PyFloat_AsDouble(PyObject *number);
void *PyLong_AsVoidPtr(PyObject *number);
long PyLong_AsLong(PyObject *number);
int PyObject_IsTrue(PyObject *object);
ssize_t PyTuple_Size(PyObject *tuple);
void Py_DecRef(PyObject *object); /* takes NULL too */
void Py_IncRef(PyObject *object);

#endif
