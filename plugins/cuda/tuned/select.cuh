/* From a task's types and operator to the Monoid that its kernel is compiled for. Each function
 * returns what `visit` does, or cudaErrorNotSupported for a task that has no kernel. */
#ifndef CUDA_TUNED_SELECT_CUH
#define CUDA_TUNED_SELECT_CUH

#include "monoid.cuh"
#include "plan.cuh"

namespace tuned
{

template <harness_type... Type, class Visit>
cudaError_t with_type(const harness_task &task, Types<Type...>, Visit visit)
{
    cudaError_t error = cudaErrorNotSupported;
    ((error = task.type == Type ? visit(TypeTag<Element<Type>>{}) : error), ...);
    return error;
}

template <harness_op Op = HARNESS_SUM, class Visit>
cudaError_t with_op(const harness_task &task, Visit visit)
{
    if (task.op == Op)
        return visit(std::integral_constant<harness_op, Op>{});
    if constexpr (Op < HARNESS_AFFINE)
        return with_op<harness_op(Op + 1)>(task, visit);
    else
        return cudaErrorNotSupported;
}

/* Integers that wrap have the same bits signed and unsigned, so one kernel serves both. */
template <class T, harness_op Op>
using Computed = typename std::conditional_t<std::is_integral_v<T> &&
                                                 (Op == HARNESS_SUM || Op == HARNESS_AFFINE),
                                             std::make_unsigned<T>, TypeTag<T>>::type;

/* The monoids of the kernels for flat arrays. */
template <harness_op Op, class Visit>
cudaError_t with_flat_monoid(const harness_task &task, Visit visit)
{
    using AffineTypes =
        Types<HARNESS_F32, HARNESS_F64, HARNESS_I32, HARNESS_I64, HARNESS_U32, HARNESS_U64>;
    using Listed = std::conditional_t<Op == HARNESS_AFFINE, AffineTypes, AllTypes>;
    return with_type(task, Listed{}, [&](auto type) {
        return visit(Monoid<Computed<typename decltype(type)::type, Op>, Op>{});
    });
}

template <class T>
using Widened = std::conditional_t<sizeof(T) == 1, uint32_t,
                                   std::conditional_t<sizeof(T) == 2, float, uint64_t>>;

/* Those, widening sums, and affine on 16 bits. */
template <harness_op Op, class Visit>
cudaError_t with_monoid(const harness_task &task, Visit visit)
{
    if constexpr (Op == HARNESS_SUM) {
        using Narrow = Types<HARNESS_I8, HARNESS_U8, HARNESS_I32, HARNESS_F16, HARNESS_BF16>;
        if (has_feature(task, HARNESS_FEATURE_WIDEN))
            return with_type(task, Narrow{}, [&](auto type) {
                using T = typename decltype(type)::type;
                return visit(Monoid<T, Op, Widened<T>>{});
            });
    }
    if constexpr (Op == HARNESS_AFFINE) {
        if (has_feature(task, HARNESS_FEATURE_HALF_AFFINE))
            return with_type(task, Types<HARNESS_F16, HARNESS_BF16>{}, [&](auto type) {
                return visit(Monoid<typename decltype(type)::type, Op>{});
            });
    }
    return with_flat_monoid<Op>(task, visit);
}

} // namespace tuned

#endif
