/* What the Python layer calls through ctypes. python/harness_worker/native.py mirrors this file. */
#ifndef HARNESS_PYTHON_EXPORTS_H
#define HARNESS_PYTHON_EXPORTS_H

#include <harness/backend.h>
#include <stdbool.h>

#define PYTHON_EXPORT __attribute__((visibility("default")))

/* One that fails calls python_explain() first. A task is passed
 * as JSON: see task_text.h. */
struct python_hooks {
    harness_status (*load)(void); /* runs the file, and declares what it holds */
    harness_status (*open)(int device);
    harness_status (*facts)(void);
    harness_status (*supports)(const char *task);
    harness_status (*prepare)(const char *task);
    harness_status (*run)(void);
    harness_status (*find_output)(
        void); /* says where the last call's answer is, unless it is in `out` */
    harness_status (*finish)(void);
};

/* The life of the worker. `gpu_library` need not exist. Returns the exit status. */
PYTHON_EXPORT int python_serve(const char *path, const char *gpu_library,
                               const struct python_hooks *given);
/* In its place, for an interpreter that is too old: the backend's rows are skipped. */
PYTHON_EXPORT int python_serve_nothing(const char *reason);
PYTHON_EXPORT void python_explain(const char *message);

/* For `load`. The fields are those of <harness/backend.h>; all text is copied. */
PYTHON_EXPORT void python_declare_backend(const char *help, bool on_gpu);
PYTHON_EXPORT void python_declare_primitive(const char *name);
PYTHON_EXPORT void python_declare_variant(const char *name, const char *help);
PYTHON_EXPORT void python_declare_param(const char *name, const char *help, int64_t default_value,
                                        int64_t min, int64_t max, const char *choices,
                                        const char *variants);
/* False, after python_explain(), if there is no such feature. */
PYTHON_EXPORT bool python_declare_feature(const char *name);

/* For `facts`. The second times `run` as a row on the host does, and gives the median. */
PYTHON_EXPORT void python_add_fact(const char *key, const char *value);
PYTHON_EXPORT double python_time_run_us(void);

/* For `prepare`. python_run_waits is as `call_waits` in gpu.h, for `run`. */
PYTHON_EXPORT void python_set_param(unsigned index, int64_t value);
PYTHON_EXPORT void python_set_synchronises(void);
PYTHON_EXPORT harness_status python_run_waits(double limit_s, bool *waits);

/* For `find_output`: an array's address, or the one value of a flat reduce or fold. */
PYTHON_EXPORT void python_output_array(const char *address);
PYTHON_EXPORT void python_output_real(double value);
PYTHON_EXPORT void python_output_integer(int64_t value);

#endif
