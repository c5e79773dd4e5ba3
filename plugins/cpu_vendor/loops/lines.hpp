// Turns a loop over one line into a kernel for flat arrays, rows and ragged segments.
//
// `Loops` has the templates fold<Op, Reverse> and scan<Op, Reverse, Inclusive>, which take the
// elements from `begin` up to `end`.
#ifndef VENDOR_LOOPS_LINES_HPP
#define VENDOR_LOOPS_LINES_HPP

#include "operators.hpp"

namespace
{

// A task's arrays and `init`, with their types.
template <class Op>
struct Operands {
    const typename Op::In *in, *in_b;
    typename Op::Out *out;
    typename Op::State init;

    explicit Operands(const harness_task *task)
        : in(static_cast<decltype(in)>(task->in)),
          in_b(static_cast<decltype(in)>(Op::operation == SPLIT_AFFINE ? task->in_b : nullptr)),
          out(static_cast<decltype(out)>(task->out)), init(value_as<decltype(init)>(task->init))
    {
    }
};

// Calls body(line, begin, end) for each of the lines.
template <class Body>
void for_each_line(const harness_task *task, line_range lines, Body body)
{
    const int64_t *offsets = rival_uses(task, HARNESS_FEATURE_RAGGED) ? task->offsets : nullptr;
    const size_t length = rival_uses(task, RIVAL_LINES) ? task->length : task->n;
    size_t begin = offsets ? offsets[lines.first] : lines.first * length;
    for (size_t line = lines.first; line < lines.end; line++) {
        const size_t end = offsets ? offsets[line + 1] : begin + length;
        body(line, begin, end);
        begin = end;
    }
}

template <class Loops, class Op, bool Reverse>
void fold_lines(const harness_task *task, line_range lines)
{
    const Operands<Op> operands(task);
    for_each_line(task, lines, [=](size_t line, size_t begin, size_t end) {
        const auto state = Loops::template fold<Op, Reverse>(task, operands, begin, end);
        operands.out[line] = convert<typename Op::Out, false>(state);
    });
}

// A short flat fold takes only nanoseconds, so it is spared the loop over lines.
template <class Loops, class Op>
void fold_flat(const harness_task *task, line_range)
{
    const Operands<Op> operands(task);
    const auto state = Loops::template fold<Op, false>(task, operands, 0, task->n);
    *operands.out = convert<typename Op::Out, false>(state);
}

template <class Loops, class Op, bool Reverse, bool Inclusive>
void scan_lines(const harness_task *task, line_range lines)
{
    const Operands<Op> operands(task);
    for_each_line(task, lines, [=](size_t, size_t begin, size_t end) {
        Loops::template scan<Op, Reverse, Inclusive>(task, operands, begin, end);
    });
}

// Where the direction cannot change a fold's answer, pass false for `Ordered` to save a kernel.
template <class Loops, class Op, bool Ordered>
rival_kernel *find_lines_kernel(const harness_task *task)
{
    const bool reverse = rival_uses(task, HARNESS_FEATURE_REVERSE);
    if (task->primitive != HARNESS_SCAN && !reverse && !rival_uses(task, RIVAL_LINES))
        return fold_flat<Loops, Op>;
    if (task->primitive != HARNESS_SCAN)
        return reverse ? fold_lines<Loops, Op, Ordered> : fold_lines<Loops, Op, false>;
    if (task->inclusive)
        return reverse ? scan_lines<Loops, Op, true, true> : scan_lines<Loops, Op, false, true>;
    return reverse ? scan_lines<Loops, Op, true, false> : scan_lines<Loops, Op, false, false>;
}

// The element that step `i`, from `begin` up to `end`, takes.
template <bool Reverse>
size_t element_at(size_t i, size_t begin, size_t end)
{
    return Reverse ? begin + end - 1 - i : i;
}

template <class T, class State>
T axpy(State alpha, T x, T y)
{
    return convert<T, true>(alpha * convert<State, true>(x) + convert<State, true>(y));
}

} // namespace

#endif
