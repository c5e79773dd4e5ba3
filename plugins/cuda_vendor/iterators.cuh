/* Iterators that show CUB a task's arrays in the order of its scan.
 *
 * A reversed task is the whole array read backwards, which also reverses the order of its lines.
 * The direction and the layout of pairs are run-time values, so that one kernel serves all. */
#ifndef CUDA_VENDOR_ITERATORS_CUH
#define CUDA_VENDOR_ITERATORS_CUH

#include "operations.cuh"

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#if THRUST_VERSION >= 300200
#include <cuda/iterator>
#else
#include <thrust/iterator/tabulate_output_iterator.h>
#endif

namespace vendor
{

#if THRUST_VERSION >= 300200
using cuda::make_tabulate_output_iterator;
#else
using thrust::make_tabulate_output_iterator;
#endif

/* The input iterator whose element i is function(i). */
template <class Function>
auto tabulate(Function function)
{
    return thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0), function);
}

template <class Operation>
struct Reader {
    const typename Operation::In *a, *b; /* at the first element to be read */
    int32_t step;

    explicit Reader(const harness_task *task) : a(static_cast<decltype(a)>(task->in)), b(a), step(1)
    {
        if (uses(task, HARNESS_FEATURE_SPLIT))
            b = static_cast<decltype(b)>(task->in_b);
        else if (task->op == HARNESS_AFFINE)
            b = a + 1, step = 2;
        if (is_reversed(task) && task->n > 0)
            a += (task->n - 1) * step, b += (task->n - 1) * step, step = -step;
    }

    __host__ __device__ typename Operation::Value operator()(int64_t i) const
    {
        return Operation::load(a, b, i * step);
    }
};

/* Stores `count` outputs. With AddsInit, it first combines each with `init`, for the calls that
 * take no initial value. */
template <class Operation, bool AddsInit>
struct Writer {
    typename Operation::Out *out; /* at the first element to be written */
    int32_t step;
    typename Operation::Value init;

    Writer(const harness_task *task, void *address, uint64_t count)
        : out(static_cast<decltype(out)>(address)), step(1), init(Operation::start(task))
    {
        if (is_reversed(task) && count > 0)
            out += count - 1, step = -1;
    }

    __host__ __device__ void operator()(int64_t i, typename Operation::Value value) const
    {
        out[i * step] =
            Operation::finish(AddsInit ? typename Operation::Combine{}(init, value) : value);
    }
};

/* Where each row or segment starts. Line `count` starts at the end of the array. */
struct LineStarts {
    const int64_t *offsets; /* null for rows */
    int64_t length, count;
    bool reversed;

    explicit LineStarts(const harness_task *task)
        : offsets(uses(task, HARNESS_FEATURE_RAGGED) ? task->offsets : nullptr),
          length(task->length), count(task->segments), reversed(is_reversed(task))
    {
    }

    __host__ __device__ int64_t operator()(int64_t line) const
    {
        if (!offsets)
            return line * length;
        return reversed ? length - offsets[count - line] : offsets[line]; /* here `length` is n */
    }
};

} // namespace vendor

#endif
