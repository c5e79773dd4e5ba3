// One step of each operator, and the choice of operator for a task.
#ifndef VENDOR_LOOPS_OPERATORS_HPP
#define VENDOR_LOOPS_OPERATORS_HPP

#include "../elements.hpp"

namespace
{

// The NAN_ forms keep a NaN. Input that holds none is spared their extra test.
enum Operation { SUM, MINIMUM, MAXIMUM, NAN_MINIMUM, NAN_MAXIMUM, AFFINE, SPLIT_AFFINE };

template <Operation Op, class InType, class StateType, class OutType = InType>
struct Operator {
    using In = InType;
    using State = StateType;
    using Out = OutType;
    static constexpr Operation operation = Op;
    static constexpr bool is_affine = Op == AFFINE || Op == SPLIT_AFFINE;

    // The state after element `i`. Only split pairs have `in_b`.
    template <bool Vectorised>
    static State step(State s, const In *in, const In *in_b, size_t i)
    {
        constexpr auto load = convert<State, Vectorised, In>;
        const State x = load(in[Op == AFFINE ? 2 * i : i]);
        if constexpr (Op == SUM)
            return s + x;
        else if constexpr (is_affine)
            return x * s + load(Op == AFFINE ? in[2 * i + 1] : in_b[i]);
        else if constexpr (Op == MINIMUM || Op == MAXIMUM)
            return (Op == MINIMUM ? x < s : x > s) ? x : s;
        else
            return (Op == NAN_MINIMUM ? x < s : x > s) || __builtin_isnan(x) ? x : s;
    }
};

// Returns find(Operator<...>{}) for a sum, or for a min or max that may lose a NaN.
template <class Type, class Find>
rival_kernel *find_for_commutative(const harness_task *task, Find find)
{
    using Stored = typename Type::Stored;
    using Wide = typename Type::Wide;
    if constexpr (!std::is_void_v<Wide>)
        if (rival_uses(task, HARNESS_FEATURE_WIDEN))
            return find(Operator<SUM, Stored, Wide, Wide>{});
    if (task->op == HARNESS_SUM)
        return find(Operator<SUM, typename Type::Summand, typename Type::Sum>{});
    if (task->op == HARNESS_MIN)
        return find(Operator<MINIMUM, Stored, typename Type::Ordered>{});
    return find(Operator<MAXIMUM, Stored, typename Type::Ordered>{});
}

// The same for every operator.
template <class Type, class Find>
rival_kernel *find_for_operator(const harness_task *task, Find find)
{
    using In = typename Type::Summand;
    using State = typename Type::Sum;
    if constexpr (sizeof(In) > 1)
        if (task->op == HARNESS_AFFINE)
            return rival_uses(task, HARNESS_FEATURE_SPLIT)
                       ? find(Operator<SPLIT_AFFINE, In, State>{})
                       : find(Operator<AFFINE, In, State>{});
    if constexpr (Type::floating)
        if (task->has_nan && task->op != HARNESS_SUM)
            return task->op == HARNESS_MIN ? find(Operator<NAN_MINIMUM, In, State>{})
                                           : find(Operator<NAN_MAXIMUM, In, State>{});
    return find_for_commutative<Type>(task, find);
}

} // namespace

#endif
