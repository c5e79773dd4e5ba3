/* A task's types and operator as one template argument, and the sets of them that are built.
 *
 * An operation has the types In, Out and Value (what CUB accumulates), the functor Combine, and
 *     load(a, b, at)   the Value of one element; only affine reads `b`
 *     start(task)      the Value of `init`
 *     finish(value)    the output for a Value that includes `init` */
#ifndef CUDA_VENDOR_OPERATIONS_CUH
#define CUDA_VENDOR_OPERATIONS_CUH

#include "cccl.cuh"

namespace vendor
{

/* Sum, min or max. */
template <harness_op Op, class InType, class OutType = InType>
struct Commutative {
    using In = InType;
    using Out = OutType;
    using Value = Init<Out, Op>;
    using Combine =
        std::conditional_t<std::is_same_v<In, Out>, Operator<In, Op>, Functor<Op, Value>>;

    __host__ __device__ static Value load(const In *a, const In *, int64_t at)
    {
        return static_cast<Value>(a[at]);
    }
    static Value start(const harness_task *task) { return init_of<Out, Op>(task); }
    __host__ __device__ static Out finish(Value value) { return static_cast<Out>(value); }
};

/* The step s -> a * s + b, as it lies in interleaved input: aligned to one T. */
template <class T>
struct Step {
    T a, b;
};

template <class T>
struct alignas(2 * sizeof(T)) AlignedStep : Step<T> {
};

template <class To, class From>
__host__ __device__ To same_bits(const From &from)
{
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

/* The recurrence as a scan of steps. It starts from the step s -> init, so a prefix's b is s. */
template <class T>
struct Affine {
    using In = T;
    using Out = T;
    using State = Accumulator<T>;
    /* CUB's blocks pass a built-in type to each other in one word, but a struct through separate
     * arrays and fences. So a step is held in an integer where one is wide enough. */
    using Value = std::conditional_t<sizeof(State) == 4, uint64_t, AlignedStep<State>>;

    __host__ __device__ static Value pack(State a, State b)
    {
        return same_bits<Value>(Step<State>{a, b});
    }

    struct Combine {
        __host__ __device__ Value operator()(Value earlier, Value later) const
        {
            const auto first = same_bits<Step<State>>(earlier),
                       then = same_bits<Step<State>>(later);
            return pack(then.a * first.a, then.a * first.b + then.b);
        }
    };

    __host__ __device__ static Value load(const T *a, const T *b, int64_t at)
    {
        return pack(static_cast<State>(a[at]), static_cast<State>(b[at]));
    }
    static Value start(const harness_task *task) { return pack(0, value_as<T>(task->init)); }
    __host__ __device__ static T finish(Value value)
    {
        return static_cast<T>(same_bits<Step<State>>(value).b);
    }
};

/* Each dispatch_ function returns visit(operation), for the task's operation. */

template <class Visit>
harness_status dispatch_widening(const harness_task *task, Visit visit)
{
    switch (task->type) {
    case HARNESS_F16:
        return visit(Commutative<HARNESS_SUM, __half, float>{});
    case HARNESS_BF16:
        return visit(Commutative<HARNESS_SUM, __nv_bfloat16, float>{});
    case HARNESS_I8:
        return visit(Commutative<HARNESS_SUM, int8_t, uint32_t>{});
    case HARNESS_U8:
        return visit(Commutative<HARNESS_SUM, uint8_t, uint32_t>{});
    default:
        return visit(Commutative<HARNESS_SUM, int32_t, uint64_t>{});
    }
}

/* Every widening sum, and the listed types and operators. */
template <class TypeList = AllTypes, class OpList = CommutativeOps, class Visit>
harness_status dispatch_commutative(harness_context *context, const harness_task *task, Visit visit)
{
    if (uses(task, HARNESS_FEATURE_WIDEN))
        return dispatch_widening(task, visit);
    return dispatch(context, task, TypeList{}, OpList{}, [&](auto type, auto op) {
        return visit(Commutative<decltype(op)::value, typename decltype(type)::type>{});
    });
}

/* Each scan kernel takes about a second to compile, so those that read through iterators are built
 * for the usual operations only. Others are HARNESS_UNSUPPORTED. */
template <class Visit>
harness_status dispatch_usual(harness_context *context, const harness_task *task, Visit visit)
{
    if (task->op == HARNESS_AFFINE) {
        if (task->type == HARNESS_F32)
            return visit(Affine<float>{});
        if (task->type == HARNESS_F64)
            return visit(Affine<double>{});
        if (task->type == HARNESS_F16)
            return visit(Affine<__half>{});
        if (task->type == HARNESS_BF16)
            return visit(Affine<__nv_bfloat16>{});
    } else if (task->op != HARNESS_SUM) {
        if (task->type == HARNESS_F32)
            return task->op == HARNESS_MIN ? visit(Commutative<HARNESS_MIN, float>{})
                                           : visit(Commutative<HARNESS_MAX, float>{});
    } else if (element_bytes(task->type) > 1 || uses(task, HARNESS_FEATURE_WIDEN)) {
        using Summed = Types<HARNESS_F32, HARNESS_F64, HARNESS_F16, HARNESS_BF16, HARNESS_I32,
                             HARNESS_I64, HARNESS_U32, HARNESS_U64>;
        return dispatch_commutative<Summed, Ops<HARNESS_SUM>>(context, task, visit);
    }
    return harness_fail(context, HARNESS_UNSUPPORTED,
                        "to shorten the build, this call has no 8-bit sums, no integer affine, and "
                        "min and max only in f32");
}

} // namespace vendor

#endif
