/* The entry of the Python package, which makes known calls without the interpreter.
 *
 * A call is known if Python has checked and made one with the same options, on arrays of the same
 * layouts, and had to copy none. Any other goes to Python, and so does one that the library
 * refuses, since that has written nothing. python/harness/_known_calls.py is the other side. */
#include "array.h"

#include <harness/primitives.h>
#include <string.h>

/* The arguments of `run`, and the fields of the tuples KnownKind and KnownCall. */
enum { CALL, GIVEN, OP, AXIS, OFFSETS, INIT, REVERSE, OUT_TYPE, OUT, ALPHA };
enum { KIND_CALLS, KIND_READER, KIND_OBSTACLES, KIND_BEGIN_WRITING };
enum { JOB, FUNCTION, DEVICE, FIND_CURRENT_DEVICE, FIND_STREAM, MAKE_RESULT, PACK_INIT };

enum { ARRAY_X, ARRAY_B, ARRAY_OFFSETS, ARRAY_OUT, ARRAY_COUNT };

static struct {
    PyObject *none, *tuple_type, *kinds, *run_unknown;
} python;

struct call {
    PyObject *const *arguments;
    PyObject *arrays[ARRAY_COUNT]; /* None where there is none */
    void *addresses[ARRAY_COUNT];
    /* References that it owns, or NULL. */
    PyObject *kind, *layouts[ARRAY_COUNT], *key, *known, *init, *result;
};

static PyObject *type_of(PyObject *object)
{
    PyObject *type = PyObject_Type(object);
    Py_DecRef(type); /* the object keeps it alive */
    return type;
}

static PyObject *look_up(PyObject *dict, PyObject *key)
{
    PyObject *value = PyObject_GetItem(dict, key);
    if (!value)
        PyErr_Clear();
    return value;
}

static PyObject *apply(PyObject *function, PyObject *argument)
{
    return PyObject_CallFunctionObjArgs(function, argument, NULL);
}

/* From here on, false means that the call is left to Python, unless an exception is set. */

static bool has_no_obstacle(const struct call *call, PyObject *array)
{
    PyObject *obstacles = PyTuple_GetItem(call->kind, KIND_OBSTACLES);
    bool has_none = true;
    for (ssize_t i = PyTuple_Size(obstacles); has_none && i-- > 0;) {
        PyObject *answer = apply(PyTuple_GetItem(obstacles, i), array);
        has_none = answer && PyObject_IsTrue(answer) == 0;
        Py_DecRef(answer);
    }
    return has_none;
}

static bool read_array(struct call *call, int role, PyObject *array)
{
    PyObject *reader = PyTuple_GetItem(call->kind, KIND_READER);
    call->layouts[role] = array_read(reader, array, &call->addresses[role]);
    return call->layouts[role];
}

static bool find_known(struct call *call)
{
    PyObject *const *arguments = call->arguments, **arrays = call->arrays,
                    *given = arguments[GIVEN];
    const bool is_pair = type_of(given) == python.tuple_type && PyTuple_Size(given) == 2;
    arrays[ARRAY_X] = is_pair ? PyTuple_GetItem(given, 0) : given;
    arrays[ARRAY_B] = is_pair ? PyTuple_GetItem(given, 1) : python.none;
    arrays[ARRAY_OFFSETS] = arguments[OFFSETS];
    arrays[ARRAY_OUT] = arguments[OUT];
    PyObject *type = type_of(arrays[ARRAY_X]), *layouts[ARRAY_COUNT];
    call->kind = look_up(python.kinds, type);
    if (!call->kind)
        return false;
    for (int role = 0; role < ARRAY_COUNT; role++) {
        PyObject *array = arrays[role];
        if (array != python.none && !(type_of(array) == type && has_no_obstacle(call, array) &&
                                      read_array(call, role, array)))
            return false;
        layouts[role] = array == python.none ? python.none : call->layouts[role];
    }
    call->key = PyTuple_Pack(5 + ARRAY_COUNT, arguments[CALL], arguments[OP], arguments[AXIS],
                             arguments[REVERSE], arguments[OUT_TYPE], layouts[ARRAY_X],
                             layouts[ARRAY_B], layouts[ARRAY_OFFSETS], layouts[ARRAY_OUT]);
    call->known = call->key ? look_up(PyTuple_GetItem(call->kind, KIND_CALLS), call->key) : NULL;
    return call->known;
}

/* False if the arrays' GPU is not the current one. */
static bool find_stream(const struct call *call, void **stream)
{
    PyObject *device = PyTuple_GetItem(call->known, DEVICE);
    PyObject *find_current = PyTuple_GetItem(call->known, FIND_CURRENT_DEVICE);
    const int index = (int)PyLong_AsLong(device);
    if (find_current != python.none) {
        PyObject *current = PyObject_CallFunctionObjArgs(find_current, NULL);
        const bool is_current = current && PyLong_AsLong(current) == index;
        Py_DecRef(current);
        if (!is_current)
            return false;
    }
    if (array_find_stream(PyTuple_GetItem(call->kind, KIND_READER), index, stream))
        return true;
    PyObject *handle = apply(PyTuple_GetItem(call->known, FIND_STREAM), device);
    *stream = handle ? PyLong_AsVoidPtr(handle) : NULL;
    Py_DecRef(handle);
    return handle;
}

static bool find_result(struct call *call)
{
    PyObject *out = call->arrays[ARRAY_OUT];
    if (out == python.none) {
        call->result = apply(PyTuple_GetItem(call->known, MAKE_RESULT), call->arrays[ARRAY_X]);
        return call->result && read_array(call, ARRAY_OUT, call->result);
    }
    Py_IncRef(call->result = out);
    PyObject *begin_writing = PyTuple_GetItem(call->kind, KIND_BEGIN_WRITING);
    if (begin_writing != python.none)
        Py_DecRef(apply(begin_writing, out));
    return !PyErr_Occurred();
}

static bool fill_job(struct call *call, harness_job *job)
{
    memcpy(job, PyBytes_AsString(PyTuple_GetItem(call->known, JOB)), sizeof *job);
    job->in = call->addresses[ARRAY_X];
    job->in_b = call->addresses[ARRAY_B];
    job->offsets = call->addresses[ARRAY_OFFSETS];
    job->out = call->addresses[ARRAY_OUT];
    if (call->arguments[ALPHA] != python.none)
        job->alpha = PyFloat_AsDouble(call->arguments[ALPHA]);
    if (call->arguments[INIT] != python.none) {
        call->init = apply(PyTuple_GetItem(call->known, PACK_INIT), call->arguments[INIT]);
        job->init = call->init ? PyBytes_AsString(call->init) : NULL;
    }
    return !PyErr_Occurred();
}

static bool run_known(struct call *call)
{
    const bool on_gpu = PyTuple_GetItem(call->known, FIND_STREAM) != python.none;
    void *function = PyLong_AsVoidPtr(PyTuple_GetItem(call->known, FUNCTION)), *stream = NULL;
    harness_job job;
    if ((on_gpu && !find_stream(call, &stream)) || !find_result(call) || !fill_job(call, &job))
        return false;
    PyThreadState *thread = PyEval_SaveThread();
    const harness_status status = on_gpu ? ((__typeof__(harness_cuda_fold) *)function)(&job, stream)
                                         : ((__typeof__(harness_fold) *)function)(&job);
    PyEval_RestoreThread(thread);
    return status == HARNESS_OK;
}

static PyObject *run(PyObject *self, PyObject *const *given, ssize_t count)
{
    (void)self, (void)count; /* only our own functions call it */
    struct call call = {.arguments = given};
    PyObject *result = NULL;
    if (find_known(&call) && run_known(&call))
        Py_IncRef(result = call.result);
    else if (!PyErr_Occurred())
        result = PyObject_CallFunctionObjArgs(python.run_unknown, call.key ? call.key : python.none,
                                              given[CALL], given[GIVEN], given[OP], given[AXIS],
                                              given[OFFSETS], given[INIT], given[REVERSE],
                                              given[OUT_TYPE], given[OUT], given[ALPHA], NULL);
    PyObject *owned[] = {call.kind, call.key, call.known, call.init, call.result};
    for (size_t i = 0; i < sizeof owned / sizeof(PyObject *); i++)
        Py_DecRef(owned[i]);
    for (int role = 0; role < ARRAY_COUNT; role++)
        Py_DecRef(call.layouts[role]);
    return result;
}

/* Returns the function `run`. `kinds` is a dict from a class of array to its KnownKind. */
__attribute__((visibility("default"))) PyObject *
known_calls_make_run(PyObject *none, PyObject *tuple_type, PyObject *kinds, PyObject *run_unknown);

PyObject *known_calls_make_run(PyObject *none, PyObject *tuple_type, PyObject *kinds,
                               PyObject *run_unknown)
{
    static PyMethodDef method = {"run", run, METH_FASTCALL, NULL};
    python.none = none;
    python.tuple_type = tuple_type;
    Py_IncRef(python.kinds = kinds);
    Py_IncRef(python.run_unknown = run_unknown);
    return PyCFunction_NewEx(&method, NULL, NULL);
}
