// Boost.Compute's algorithms as a backend.
#include "device.hpp"

#include <boost/compute/algorithm/accumulate.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/functional.hpp>
#include <cstring>
#include <functional>
#include <limits>
#include <sstream>

namespace opencl
{
namespace
{

// Does a prepared task. A scalar result goes to `host_result` if that is not null.
using Call = std::function<void(void *host_result)>;

struct Plan {
    Call call;
    void *host_result;
};

template <class T>
T value_as(const harness_value &value)
{
    T typed;
    std::memcpy(&typed, &value, sizeof typed);
    return typed;
}

template <class T>
compute::buffer_iterator<T> iterator_at(const BufferOffset &where)
{
    return compute::make_buffer_iterator<T>(where.buffer, where.offset_bytes / sizeof(T));
}

// A task's arrays. Iterators do not own their buffers, so this keeps the buffers alive.
template <class T>
struct Arrays {
    BufferOffset in, out;
    size_t n;

    Arrays(const harness_context *context, const harness_task *task, size_t outputs)
        : in(device_window(context, task->in, task->n * sizeof(T))),
          out(task->in_place ? in : device_window(context, task->out, outputs * sizeof(T))),
          n(task->n)
    {
    }
    auto first() const { return iterator_at<T>(in); }
    auto last() const { return first() + n; }
    auto result() const { return iterator_at<T>(out); }
};

template <class T, class Op>
Call scalar_call(const harness_context *context, const harness_task *task, Op op)
{
    // reduce writes nothing for an empty range, where accumulate gives `init`.
    const bool reduces = task->primitive == HARNESS_REDUCE && task->n > 0;
    return [=, &queue = queue_of(context), arrays = Arrays<T>(context, task, 1),
            init = value_as<T>(task->init)](void *host_result) {
        if (reduces && !host_result)
            return compute::reduce(arrays.first(), arrays.last(), arrays.result(), op, queue);
        T value;
        if (reduces)
            compute::reduce(arrays.first(), arrays.last(), &value, op, queue);
        else
            value = compute::accumulate(arrays.first(), arrays.last(), init, op, queue);
        if (host_result)
            std::memcpy(host_result, &value, sizeof value);
        else
            arrays.result().write(value, queue);
    };
}

template <class T, class Op>
Call scan_call(const harness_context *context, const harness_task *task, Op op)
{
    return [=, &queue = queue_of(context), arrays = Arrays<T>(context, task, task->n),
            init = value_as<T>(task->init), inclusive = task->inclusive](void *) {
        if (inclusive)
            compute::inclusive_scan(arrays.first(), arrays.last(), arrays.result(), op, queue);
        else
            compute::exclusive_scan(arrays.first(), arrays.last(), arrays.result(), init, op,
                                    queue);
    };
}

template <class T>
Call saxpy_call(const harness_context *context, const harness_task *task)
{
    // Boost.Compute's lambdas would write alpha into the source in decimal. Its bits are exact.
    using Bits = std::conditional_t<sizeof(T) == 4, cl_uint, cl_ulong>;
    const char *type = compute::type_name<T>();
    std::ostringstream source;
    source << type << " axpy(" << type << " x, " << type << " y) { return as_" << type << "("
           << value_as<Bits>(task->alpha) << (sizeof(T) == 4 ? "u" : "ul") << ") * x + y; }";
    return [&queue = queue_of(context), arrays = Arrays<T>(context, task, task->n),
            axpy = compute::make_function_from_source<T(T, T)>("axpy", source.str())](void *) {
        compute::transform(arrays.first(), arrays.last(), arrays.result(), arrays.result(), axpy,
                           queue);
    };
}

template <class T, class Op>
Call operator_call(const harness_context *context, const harness_task *task, Op op)
{
    return task->primitive == HARNESS_SCAN ? scan_call<T>(context, task, op)
                                           : scalar_call<T>(context, task, op);
}

template <class T>
Call typed_call(const harness_context *context, const harness_task *task)
{
    if constexpr (std::is_floating_point_v<T>) {
        if (task->primitive == HARNESS_SAXPY)
            return saxpy_call<T>(context, task);
        if (task->op == HARNESS_SUM)
            return operator_call<T>(context, task, compute::plus<T>());
        // OpenCL leaves min and max undefined for infinities.
        const compute::function<T(T, T)> op(task->op == HARNESS_MIN ? "fmin" : "fmax");
        return operator_call<T>(context, task, op);
    } else {
        // Only unsigned sums are sure to wrap.
        using Unsigned = std::make_unsigned_t<T>;
        if (task->op == HARNESS_SUM)
            return operator_call<Unsigned>(context, task, compute::plus<Unsigned>());
        return task->op == HARNESS_MIN ? operator_call<T>(context, task, compute::min<T>())
                                       : operator_call<T>(context, task, compute::max<T>());
    }
}

template <class T>
bool starts_from_identity(const harness_task *task)
{
    using Limits = std::numeric_limits<T>;
    const T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
    const T lowest = Limits::has_infinity ? -highest : Limits::lowest();
    return value_as<T>(task->init) == (task->op == HARNESS_SUM   ? 0
                                       : task->op == HARNESS_MIN ? highest
                                                                 : lowest);
}

struct Typed {
    Call (*call)(const harness_context *, const harness_task *);
    bool (*starts_from_identity)(const harness_task *);
};

template <class T>
constexpr Typed typed = {typed_call<T>, starts_from_identity<T>};

// In the order of harness_type.
constexpr Typed types[] = {typed<cl_float>,
                           typed<cl_double>,
                           {},
                           {},
                           typed<cl_char>,
                           typed<cl_int>,
                           typed<cl_long>,
                           typed<cl_uint>,
                           typed<cl_ulong>,
                           typed<cl_uchar>};

// Why Boost.Compute cannot do the task, or null if it can.
const char *obstacle(const harness_context *context, const harness_task *task)
{
    if (!types[task->type].call)
        return "Boost.Compute has no 16-bit floating types";
    if (task->type == HARNESS_F64 &&
        !queue_of(context).get_device().supports_extension("cl_khr_fp64"))
        return "this OpenCL device has no f64";
    if (task->op == HARNESS_AFFINE)
        return "Boost.Compute's parallel algorithms do not keep operands in order";
    if (task->op != HARNESS_SUM && task->has_nan)
        return "OpenCL's fmin and fmax drop a NaN";
    if (task->n > UINT32_MAX)
        return "Boost.Compute counts elements in 32 bits";
    if (task->primitive == HARNESS_SCAN && task->inclusive &&
        !types[task->type].starts_from_identity(task))
        return "Boost.Compute's inclusive_scan takes no initial value";
    return nullptr;
}

harness_status supports(harness_context *context, const harness_task *task)
{
    const char *reason = nullptr;
    const harness_status status = guarded(context, [&] { reason = obstacle(context, task); });
    return reason ? harness_fail(context, HARNESS_UNSUPPORTED, "%s", reason) : status;
}

harness_status prepare(harness_context *context, harness_task *task)
{
    // The algorithms build their kernels' source and allocate on every call, and some wait.
    task->synchronises = 1;
    return guarded(context, [&] {
        task->plan = new Plan{types[task->type].call(context, task), nullptr};
    });
}

void finish(harness_context *, harness_task *task)
{
    delete static_cast<Plan *>(task->plan);
}

harness_status run(harness_context *context, const harness_task *task)
{
    const Plan &plan = *static_cast<const Plan *>(task->plan);
    return guarded(context, [&] { plan.call(plan.host_result); });
}

harness_status run_to_host(harness_context *context, const harness_task *task,
                           harness_primitive_fn *primitive, void *result)
{
    Plan &plan = *static_cast<Plan *>(task->plan);
    plan.host_result = result;
    const harness_status status = primitive(context, task);
    plan.host_result = nullptr;
    return status;
}

} // namespace
} // namespace opencl

const harness_backend *harness_backend_v1(void)
{
    static const harness_param params[] = {
        {"device", "which OpenCL device, counting the GPUs first", 0, 0, 0, nullptr, nullptr}, {}};
    static harness_backend table;
    table.size = sizeof table;
    table.name = "boost_compute";
    table.help = "Boost.Compute on OpenCL";
    table.params = params;
    table.reduce = table.scan = table.fold = table.saxpy = opencl::run;
    table.supports = opencl::supports;
    table.prepare = opencl::prepare;
    table.finish = opencl::finish;
    table.run_to_host = opencl::run_to_host;
    table.features = HARNESS_FEATURE_U8;
    opencl::device_install(&table);
    return &table;
}
