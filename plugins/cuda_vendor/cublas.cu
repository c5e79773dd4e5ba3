/* Saxpy through cuBLAS's axpy, and sums of rows or columns as a product with a vector of ones. The
 * library is opened only when a task needs it. */
#include "vendor.cuh"

#include <algorithm>

harness_status vendor::cublas_supports(harness_context *context, const harness_task *task)
{
    const auto is_zero = [&](harness_value value) {
        return task->type == HARNESS_F64 ? value.f64 == 0 : value.f32 == 0;
    };
    const char *reason = nullptr;
    if (task->primitive == HARNESS_SAXPY)
        reason = is_zero(task->alpha)
                     ? "with alpha = 0 cuBLAS reads nothing, and so loses a NaN in x"
                     : nullptr;
    else if (!uses(task, line_features) || task->primitive == HARNESS_SCAN ||
             task->op != HARNESS_SUM || task->type > HARNESS_BF16)
        reason = "cuBLAS offers only saxpy, and floating sums of rows or columns";
    else if (!is_zero(task->init))
        reason = "gemv takes no initial value";
    else if (task->n == 0 || std::max({task->outer, task->length, task->inner}) > INT32_MAX)
        reason = "gemv takes dimensions from 1 to 2^31 - 1";
    return reason ? harness_fail(context, HARNESS_UNSUPPORTED, "%s", reason) : HARNESS_OK;
}

#ifdef HARNESS_CUBLAS_LIBRARY

#include <cublas_v2.h>
#include <dlfcn.h>

#define TEXT(macro) TEXT_OF_VALUE(macro)
#define TEXT_OF_VALUE(value) #value
#define LOOK_UP(function)                                                                          \
    reinterpret_cast<decltype(&function)>(dlsym(cublas.library, TEXT(function)))

namespace vendor
{

static struct {
    void *library;
    cublasHandle_t handle;
    decltype(&cublasSetStream) set_stream;
    decltype(&cublasAxpyEx) axpy;
    decltype(&cublasAxpyEx_64) axpy_64;
    decltype(&cublasGetStatusString) describe;
} cublas;

/* What the prepared sum needs. `function` is the gemv for its types. */
static struct {
    void *function;
    void *ones;
} gemv;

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

    cublas.library = library;
    const auto set_math_mode = LOOK_UP(cublasSetMathMode);
    const auto create = LOOK_UP(cublasCreate);
    cublas.set_stream = LOOK_UP(cublasSetStream);
    cublas.axpy = LOOK_UP(cublasAxpyEx);
    cublas.axpy_64 = LOOK_UP(cublasAxpyEx_64);
    cublas.describe = LOOK_UP(cublasGetStatusString);
    if (!create || !set_math_mode || !cublas.set_stream || !cublas.axpy || !cublas.axpy_64 ||
        !cublas.describe)
        return harness_fail(context, HARNESS_UNAVAILABLE, "this cuBLAS is older than version 12");

    cublasHandle_t handle = nullptr;
    if (harness_status status = cublas_check(context, create(&handle)))
        return status;
    cublas.handle = handle;
    /* Otherwise partial sums may be rounded to a 16-bit output's type. */
    return cublas_check(context,
                        set_math_mode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
}

template <class T>
static __global__ void fill_with_ones(T *ones, uint64_t count)
{
    const uint64_t i = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count)
        ones[i] = static_cast<T>(1.0f);
}

/* Rows are one matrix. Columns are one matrix for each outer index. */
static bool is_batched(const harness_task *task)
{
    return element_bytes(task->type) == 2 /* these have no plain gemv */ ||
           (task->inner > 1 && task->outer > 1);
}

static harness_status gemv_prepare(harness_context *context, const harness_task *task)
{
    const bool widens = uses(task, HARNESS_FEATURE_WIDEN);
    const char *const types[] = {"S", "D", widens ? "HSS" : "HSH", widens ? "TSS" : "TST"};
    char name[48];
    snprintf(name, sizeof name, "cublas%sgemv%s", types[task->type],
             is_batched(task) ? "StridedBatched" : "_v2");
    gemv.function = dlsym(cublas.library, name);
    if (!gemv.function)
        return harness_fail(context, HARNESS_UNAVAILABLE, "this cuBLAS has no %s", name);
    if (harness_status status =
            scratch(context, task->length * element_bytes(task->type), &gemv.ones))
        return status;
    return dispatch(context, task, FloatTypes{}, Ops<HARNESS_SUM>{}, [&](auto type, auto) {
        constexpr unsigned threads = 256;
        fill_with_ones<<<task->length / threads + 1, threads, 0, stream(context)>>>(
            static_cast<typename decltype(type)::type *>(gemv.ones), task->length);
        return launched(context);
    });
}

harness_status cublas_prepare(harness_context *context, harness_task *task)
{
    if (harness_status status = cublas.handle ? HARNESS_OK : cublas_load(context))
        return status;
    if (harness_status status =
            cublas_check(context, cublas.set_stream(cublas.handle, stream(context))))
        return status;
    return task->primitive == HARNESS_SAXPY ? HARNESS_OK : gemv_prepare(context, task);
}

/* The gemv functions differ only in what their pointers point to. */
using PlainGemv = cublasStatus_t(cublasHandle_t, cublasOperation_t, int m, int n, const void *alpha,
                                 const void *a, int lda, const void *x, int incx, const void *beta,
                                 void *y, int incy);
using BatchedGemv = cublasStatus_t(cublasHandle_t, cublasOperation_t, int m, int n,
                                   const void *alpha, const void *a, int lda, long long stride_a,
                                   const void *x, int incx, long long stride_x, const void *beta,
                                   void *y, int incy, long long stride_y, int batches);

/* cuBLAS's matrices are column-major, so it sees each of ours transposed. */
static harness_status sum_lines(harness_context *context, const harness_task *task)
{
    const bool rows = task->inner == 1;
    const cublasOperation_t transpose = rows ? CUBLAS_OP_T : CUBLAS_OP_N;
    const int m = rows ? task->length : task->inner, n = rows ? task->outer : task->length;
    harness_value one = {};
    const double zero = 0; /* also as a float */
    if (task->type == HARNESS_F64)
        one.f64 = 1;
    else
        one.f32 = 1;
    if (!is_batched(task))
        return cublas_check(context, reinterpret_cast<PlainGemv *>(gemv.function)(
                                         cublas.handle, transpose, m, n, &one, task->in, m,
                                         gemv.ones, 1, &zero, task->out, 1));
    return cublas_check(context, reinterpret_cast<BatchedGemv *>(gemv.function)(
                                     cublas.handle, transpose, m, n, &one, task->in, m,
                                     int64_t{m} * n, gemv.ones, 1, 0, &zero, task->out, 1,
                                     rows ? n : m, rows ? 1 : task->outer));
}

static harness_status saxpy(harness_context *context, const harness_task *task)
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

harness_status cublas_run(harness_context *context, const harness_task *task)
{
    return task->primitive == HARNESS_SAXPY ? saxpy(context, task) : sum_lines(context, task);
}

} // namespace vendor

#else

const char *vendor::cublas_version()
{
    return nullptr;
}

harness_status vendor::cublas_prepare(harness_context *context, harness_task *)
{
    return harness_fail(context, HARNESS_UNAVAILABLE, "built with a toolkit that has no cuBLAS");
}

harness_status vendor::cublas_run(harness_context *context, const harness_task *)
{
    return cublas_prepare(context, nullptr);
}

#endif
