/* Saxpy through cuBLAS, which is opened only when a task needs it. */
#include "vendor.cuh"

#ifdef HARNESS_CUBLAS_LIBRARY

#include <cublas_v2.h>
#include <dlfcn.h>

#define TEXT(macro) TEXT_OF_VALUE(macro)
#define TEXT_OF_VALUE(value) #value
#define LOOK_UP(function) reinterpret_cast<decltype(&function)>(dlsym(library, TEXT(function)))

namespace vendor
{

static struct {
    cublasHandle_t handle;
    decltype(&cublasSetStream) set_stream;
    decltype(&cublasAxpyEx) axpy;
    decltype(&cublasAxpyEx_64) axpy_64;
    decltype(&cublasGetStatusString) describe;
} cublas;

static harness_status cublas_check(harness_context *context, cublasStatus_t status)
{
    if (status == CUBLAS_STATUS_SUCCESS)
        return HARNESS_OK;
    return harness_fail(context,
                        status == CUBLAS_STATUS_ALLOC_FAILED ? HARNESS_NO_MEMORY : HARNESS_ERROR,
                        "cuBLAS: %s", cublas.describe(status));
}

const char *cublas_version()
{
    return TEXT(CUBLAS_VER_MAJOR) "." TEXT(CUBLAS_VER_MINOR) "." TEXT(CUBLAS_VER_PATCH);
}

static harness_status cublas_load(harness_context *context)
{
    /* The toolkit's own copy first, since that is the version on record. */
    void *library = dlopen(HARNESS_CUBLAS_LIBRARY, RTLD_NOW);
    if (!library)
        library = dlopen("libcublas.so." TEXT(CUBLAS_VER_MAJOR), RTLD_NOW);
    if (!library)
        return harness_fail(context, HARNESS_UNAVAILABLE, "%s", dlerror());

    const auto create = LOOK_UP(cublasCreate);
    cublas.set_stream = LOOK_UP(cublasSetStream);
    cublas.axpy = LOOK_UP(cublasAxpyEx);
    cublas.axpy_64 = LOOK_UP(cublasAxpyEx_64);
    cublas.describe = LOOK_UP(cublasGetStatusString);
    if (!create || !cublas.set_stream || !cublas.axpy || !cublas.axpy_64 || !cublas.describe)
        return harness_fail(context, HARNESS_UNAVAILABLE, "this cuBLAS is older than version 12");

    cublasHandle_t handle = nullptr;
    if (harness_status status = cublas_check(context, create(&handle)))
        return status;
    cublas.handle = handle;
    return HARNESS_OK;
}

harness_status cublas_prepare(harness_context *context)
{
    if (harness_status status = cublas.handle ? HARNESS_OK : cublas_load(context))
        return status;
    return cublas_check(context, cublas.set_stream(cublas.handle, stream(context)));
}

harness_status cublas_saxpy(harness_context *context, const harness_task *task)
{
    /* In the order of harness_type, which lists the floating types first. */
    static const cudaDataType data_types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_R_16F, CUDA_R_16BF};
    const cudaDataType data = data_types[task->type];
    const cudaDataType arithmetic = task->type == HARNESS_F64 ? CUDA_R_64F : CUDA_R_32F;
    const auto call = [&](auto axpy) {
        return axpy(cublas.handle, task->n, &task->alpha, arithmetic, task->in, data, 1, task->out,
                    data, 1, arithmetic);
    };
    return cublas_check(context, task->n <= INT32_MAX ? call(cublas.axpy) : call(cublas.axpy_64));
}

} // namespace vendor

#else

const char *vendor::cublas_version()
{
    return nullptr;
}

harness_status vendor::cublas_prepare(harness_context *context)
{
    return harness_fail(context, HARNESS_UNAVAILABLE, "built with a toolkit that has no cuBLAS");
}

harness_status vendor::cublas_saxpy(harness_context *context, const harness_task *)
{
    return cublas_prepare(context);
}

#endif
