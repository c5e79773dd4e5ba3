/* From a task's type and operator, known at run time, to a kernel's template arguments:
 *
 *     return dispatch(context, task, AllTypes{}, CommutativeOps{}, [&](auto type, auto op) {
 *         return my_reduce<typename decltype(type)::type, decltype(op)::value>(context, task);
 *     });
 */
#ifndef HARNESS_CUDA_DISPATCH_CUH
#define HARNESS_CUDA_DISPATCH_CUH

#include <cstring>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <harness/backend.h>
#include <limits>
#include <tuple>
#include <type_traits>

namespace harness_cuda
{

template <harness_type... Members>
struct Types {
};
template <harness_op... Members>
struct Ops {
};

using FloatTypes = Types<HARNESS_F32, HARNESS_F64, HARNESS_F16, HARNESS_BF16>;
using AllTypes = Types<HARNESS_F32, HARNESS_F64, HARNESS_F16, HARNESS_BF16, HARNESS_I8, HARNESS_I32,
                       HARNESS_I64, HARNESS_U32, HARNESS_U64, HARNESS_U8>;
using CommutativeOps = Ops<HARNESS_SUM, HARNESS_MIN, HARNESS_MAX>;
using AllOps = Ops<HARNESS_SUM, HARNESS_MIN, HARNESS_MAX, HARNESS_AFFINE>;

/* The C++ type of one element. The list is in harness_type's order. */
template <harness_type Type>
using Element =
    std::tuple_element_t<Type, std::tuple<float, double, __half, __nv_bfloat16, int8_t, int32_t,
                                          int64_t, uint32_t, uint64_t, uint8_t>>;

/* What elements of type T are combined in: float for the two 16-bit types, else T. */
template <class T>
using Accumulator = std::conditional_t<sizeof(T) == 2, float, T>;

/* A task's `init` or `alpha`, for elements of type T. */
template <class T>
Accumulator<T> value_as(const harness_value &value)
{
    Accumulator<T> typed;
    std::memcpy(&typed, &value, sizeof typed);
    return typed;
}

/* The value that sum, min or max leaves any accumulator of type A unchanged by. */
template <harness_op Op, class A>
inline constexpr A identity = Op == HARNESS_SUM ? A(0)
                              : std::is_floating_point_v<A>
                                  ? (Op == HARNESS_MIN ? std::numeric_limits<A>::infinity()
                                                       : A(0) - std::numeric_limits<A>::infinity())
                              : Op == HARNESS_MIN ? std::numeric_limits<A>::max()
                                                  : std::numeric_limits<A>::lowest();

/* Sum, min or max of two accumulators, as harness_op defines them: a NaN on either side wins. */
template <harness_op Op, class A>
__host__ __device__ __forceinline__ A combine(A left, A right)
{
    static_assert(Op != HARNESS_AFFINE, "affine combines pairs");
    if constexpr (Op == HARNESS_SUM)
        return left + right;
    else
        return (Op == HARNESS_MIN ? left < right : left > right) || left != left ? left : right;
}

template <class T>
struct TypeTag {
    using type = T;
};

template <harness_type Type, harness_op Op, class Visit>
bool dispatch_one(const harness_task *task, Visit &visit, harness_status *status)
{
    using T = Element<Type>;
    if constexpr (Op == HARNESS_AFFINE && sizeof(T) < 4) {
        return false;
    } else {
        constexpr bool wraps = std::is_integral_v<T> && (Op == HARNESS_SUM || Op == HARNESS_AFFINE);
        using Chosen = typename std::conditional_t<wraps, std::make_unsigned<T>, TypeTag<T>>::type;
        if (task->type != Type || task->op != Op)
            return false;
        *status = visit(TypeTag<Chosen>{}, std::integral_constant<harness_op, Op>{});
        return true;
    }
}

template <harness_type Type, harness_op... Op, class Visit>
bool dispatch_op(const harness_task *task, Visit &visit, harness_status *status)
{
    return (dispatch_one<Type, Op>(task, visit, status) || ...);
}

/* Returns visit(type, op) for the task's type and operator, or HARNESS_UNSUPPORTED if either is
 * not listed. Integers are summed, and put through affine, as their unsigned types: the bits are
 * the same, overflow is defined, and one kernel serves both. Affine is never compiled for types
 * of under 32 bits. */
template <harness_type... Type, harness_op... Op, class Visit>
harness_status dispatch(harness_context *context, const harness_task *task, Types<Type...>,
                        Ops<Op...>, Visit visit)
{
    harness_status status = HARNESS_OK;
    if ((dispatch_op<Type, Op...>(task, visit, &status) || ...))
        return status;
    return harness_fail(context, HARNESS_UNSUPPORTED, "no kernel for this type and operator");
}

} // namespace harness_cuda

#endif
