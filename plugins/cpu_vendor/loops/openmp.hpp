// The loops under OpenMP. The including file defines OPENMP_LOOP(clauses), the directive that goes
// before each loop, since a directive cannot be a template argument.
#ifndef VENDOR_LOOPS_OPENMP_HPP
#define VENDOR_LOOPS_OPENMP_HPP

#include "lines.hpp"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

namespace
{

// The two halves of a scan's step `i`.
template <class Op, bool Reverse>
auto take(typename Op::State s, const typename Op::In *in, size_t i, size_t begin, size_t end)
{
    return Op::template step<true>(s, in, nullptr, element_at<Reverse>(i, begin, end));
}

template <class Op, bool Reverse>
void put(typename Op::State s, typename Op::Out *out, size_t i, size_t begin, size_t end)
{
    out[element_at<Reverse>(i, begin, end)] = convert<typename Op::Out, true>(s);
}

// A directive names its operator, so each loop is written once for each. A declared reduction would
// serve all three, but GCC does not vectorise a floating min or max scan through one.
template <class Op, bool Reverse>
void inclusive_scan([[maybe_unused]] const harness_task *task, const typename Op::In *in,
                    typename Op::Out *out, typename Op::State s, size_t begin, size_t end)
{
    if constexpr (Op::operation == SUM) {
        OPENMP_LOOP(reduction(inscan, + : s))
        for (size_t i = begin; i < end; i++) {
            s = take<Op, Reverse>(s, in, i, begin, end);
#pragma omp scan inclusive(s)
            put<Op, Reverse>(s, out, i, begin, end);
        }
    } else if constexpr (Op::operation == MINIMUM) {
        OPENMP_LOOP(reduction(inscan, min : s))
        for (size_t i = begin; i < end; i++) {
            s = take<Op, Reverse>(s, in, i, begin, end);
#pragma omp scan inclusive(s)
            put<Op, Reverse>(s, out, i, begin, end);
        }
    } else {
        OPENMP_LOOP(reduction(inscan, max : s))
        for (size_t i = begin; i < end; i++) {
            s = take<Op, Reverse>(s, in, i, begin, end);
#pragma omp scan inclusive(s)
            put<Op, Reverse>(s, out, i, begin, end);
        }
    }
}

template <class Op, bool Reverse>
void exclusive_scan([[maybe_unused]] const harness_task *task, const typename Op::In *in,
                    typename Op::Out *out, typename Op::State s, size_t begin, size_t end)
{
    if constexpr (Op::operation == SUM) {
        OPENMP_LOOP(reduction(inscan, + : s))
        for (size_t i = begin; i < end; i++) {
            put<Op, Reverse>(s, out, i, begin, end);
#pragma omp scan exclusive(s)
            s = take<Op, Reverse>(s, in, i, begin, end);
        }
    } else if constexpr (Op::operation == MINIMUM) {
        OPENMP_LOOP(reduction(inscan, min : s))
        for (size_t i = begin; i < end; i++) {
            put<Op, Reverse>(s, out, i, begin, end);
#pragma omp scan exclusive(s)
            s = take<Op, Reverse>(s, in, i, begin, end);
        }
    } else {
        OPENMP_LOOP(reduction(inscan, max : s))
        for (size_t i = begin; i < end; i++) {
            put<Op, Reverse>(s, out, i, begin, end);
#pragma omp scan exclusive(s)
            s = take<Op, Reverse>(s, in, i, begin, end);
        }
    }
}

struct OpenmpLoops {
    template <class Op, bool Reverse>
    static auto fold([[maybe_unused]] const harness_task *task, Operands<Op> operands, size_t begin,
                     size_t end)
    {
        const auto *in = operands.in;
        typename Op::State s = operands.init;
        if constexpr (Op::operation == SUM) {
            OPENMP_LOOP(reduction(+ : s))
            for (size_t i = begin; i < end; i++)
                s = take<Op, Reverse>(s, in, i, begin, end);
        } else if constexpr (Op::operation == MINIMUM) {
            OPENMP_LOOP(reduction(min : s))
            for (size_t i = begin; i < end; i++)
                s = take<Op, Reverse>(s, in, i, begin, end);
        } else {
            OPENMP_LOOP(reduction(max : s))
            for (size_t i = begin; i < end; i++)
                s = take<Op, Reverse>(s, in, i, begin, end);
        }
        return s;
    }

    template <class Op, bool Reverse, bool Inclusive>
    static void scan(const harness_task *task, Operands<Op> operands, size_t begin, size_t end)
    {
        if (begin == end) // GCC's threaded exclusive scan would crash
            return;
        if constexpr (Inclusive)
            inclusive_scan<Op, Reverse>(task, operands.in, operands.out, operands.init, begin, end);
        else
            exclusive_scan<Op, Reverse>(task, operands.in, operands.out, operands.init, begin, end);
    }
};

template <class T, class State>
void saxpy(const harness_task *task, line_range)
{
    const T *x = static_cast<const T *>(task->in);
    T *y = static_cast<T *>(task->out);
    const State alpha = value_as<State>(task->alpha);
    const size_t n = task->n;
    OPENMP_LOOP()
    for (size_t i = 0; i < n; i++)
        y[i] = axpy(alpha, x[i], y[i]);
}

rival_kernel *find_openmp_kernel(const harness_task *task)
{
    return find_for_type(task, [=](auto type) -> rival_kernel * {
        using Type = decltype(type);
        if constexpr (Type::floating)
            if (task->primitive == HARNESS_SAXPY)
                return saxpy<typename Type::Stored, typename Type::Sum>;
        return find_for_commutative<Type>(task, [=](auto op) {
            return find_lines_kernel<OpenmpLoops, decltype(op), false>(task);
        });
    });
}

} // namespace

#endif
