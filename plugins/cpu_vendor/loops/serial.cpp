// The plain loops. The compiler vectorises those that it can without changing their results.
#include "lines.hpp"

namespace
{

struct SerialLoops {
    template <class Op, bool Reverse>
    static auto fold(const harness_task *, Operands<Op> operands, size_t begin, size_t end)
    {
        auto [in, in_b, out, s] = operands;
        for (size_t i = begin; i < end; i++)
            s = Op::template step<false>(s, in, in_b, element_at<Reverse>(i, begin, end));
        return s;
    }

    template <class Op, bool Reverse, bool Inclusive>
    static void scan(const harness_task *, Operands<Op> operands, size_t begin, size_t end)
    {
        auto [in, in_b, out, s] = operands;
        for (size_t i = begin; i < end; i++) {
            const size_t at = element_at<Reverse>(i, begin, end);
            const auto before = s;
            s = Op::template step<false>(s, in, in_b, at);
            out[at] = convert<typename Op::Out, false>(Inclusive ? s : before);
        }
    }
};

template <class T, class State>
void saxpy(const harness_task *task, line_range)
{
    const T *x = static_cast<const T *>(task->in);
    T *y = static_cast<T *>(task->out);
    const State alpha = value_as<State>(task->alpha);
    for (size_t i = 0, n = task->n; i < n; i++)
        y[i] = axpy(alpha, x[i], y[i]);
}

} // namespace

rival_kernel *HOST_ISA_NAME(serial_find)(const harness_task *task)
{
    return find_for_type(task, [=](auto type) -> rival_kernel * {
        using Type = decltype(type);
        if constexpr (Type::floating)
            if (task->primitive == HARNESS_SAXPY)
                return saxpy<typename Type::Stored, typename Type::Sum>;
        return find_for_operator<Type>(task, [=](auto op) {
            using Op = decltype(op);
            constexpr bool ordered = Op::is_affine || (Type::floating && Op::operation == SUM);
            return find_lines_kernel<SerialLoops, Op, ordered>(task);
        });
    });
}
