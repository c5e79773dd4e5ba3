// The parallel STL's algorithms, compiled once per instruction set. Every call is given a function
// object that is local to this file, so that the linker cannot merge the copies.
#include "elements.hpp"

#include <algorithm>
#include <execution>
#include <functional>
#include <iterator>
#include <numeric>
#include <type_traits>

namespace
{

constexpr const auto &policy = std::execution::par_unseq;

// A 16-bit float that converts to and from float implicitly.
template <class Stored, bool Vectorised>
struct Half {
    Stored bits;
    Half(float value) : bits(convert<Stored, Vectorised>(value)) {}
    operator float() const { return convert<float, Vectorised>(bits); }
};

template <class Stored, bool Vectorised>
using Element = std::conditional_t<sizeof(Stored) == 2, Half<Stored, Vectorised>, Stored>;

template <class T>
struct ConvertTo {
    template <class From>
    T operator()(const From &x) const
    {
        return static_cast<T>(x);
    }
};

template <class T, bool Greater>
struct Extreme {
    T operator()(T s, T x) const { return (Greater ? x > s : x < s) ? x : s; }
};

// The map s -> a * s + b. A scan starts from a map with a = 0, so each prefix's b is the state.
template <class T>
struct AffineMap {
    T a, b;
    operator T() const { return b; }
};

struct Compose {
    template <class T>
    AffineMap<T> operator()(AffineMap<T> earlier, AffineMap<T> later) const
    {
        return {later.a * earlier.a, later.a * earlier.b + later.b};
    }
};

// An output iterator that stores the last element and discards the others.
template <class T>
struct LastOutput {
    using iterator_category = std::random_access_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = LastOutput;
    T *last;
    difference_type remaining;

    void operator=(AffineMap<T> prefix) const
    {
        if (remaining == 0)
            *last = prefix;
    }
    LastOutput operator*() const { return *this; }
    LastOutput operator+(difference_type steps) const { return {last, remaining - steps}; }
    LastOutput operator[](difference_type steps) const { return *this + steps; }
    LastOutput &operator++() { return *this = *this + 1; }
};

template <class In, class Out, class T, class Op>
void scan_from(const harness_task *task, T init, Op op)
{
    const auto *in = static_cast<const In *>(task->in);
    auto *out = static_cast<Out *>(task->out);
    if (task->inclusive)
        std::transform_inclusive_scan(policy, in, in + task->n, out, op, ConvertTo<T>(), init);
    else
        std::transform_exclusive_scan(policy, in, in + task->n, out, init, op, ConvertTo<T>());
}

// Given a floating accumulator, libstdc++ starts each tile's scan from zero and corrects the stored
// outputs afterwards. That is wrong for min and max, and rounds narrow outputs twice. An
// accumulator in a class takes its general path.
template <class E, class T>
struct Boxed {
    T value;
    explicit Boxed(T first) : value(first) {}
    operator E() const { return value; }
};

template <class E, class T, class Op>
void scan(const harness_task *task, line_range)
{
    T init = value_as<T>(task->init);
    if constexpr (std::is_integral_v<T> || std::is_same_v<Op, std::plus<E>>) {
        scan_from<E, E>(task, init, Op());
    } else {
        using Box = Boxed<E, T>;
        scan_from<E, E>(task, Box(init), [](Box s, Box x) { return Box(Op()(s.value, x.value)); });
    }
}

template <class E, class T, class Op>
void reduce(const harness_task *task, line_range)
{
    const auto *in = static_cast<const E *>(task->in);
    *static_cast<E *>(task->out) = std::transform_reduce(
        policy, in, in + task->n, value_as<T>(task->init), Op(), ConvertTo<T>());
}

template <class T>
void affine_scan(const harness_task *task, line_range)
{
    scan_from<AffineMap<T>, T>(task, AffineMap<T>{0, value_as<T>(task->init)}, Compose());
}

// std::reduce may reorder, so an ordered fold is a scan that keeps only its last output.
template <class T>
void affine_fold(const harness_task *task, line_range)
{
    const auto *in = static_cast<const AffineMap<T> *>(task->in);
    LastOutput<T> out{static_cast<T *>(task->out), static_cast<std::ptrdiff_t>(task->n) - 1};
    AffineMap<T> init{0, value_as<T>(task->init)};
    *out.last = init;
    std::transform_inclusive_scan(policy, in, in + task->n, out, Compose(),
                                  ConvertTo<AffineMap<T>>(), init);
}

template <class E, class T>
void saxpy(const harness_task *task, line_range)
{
    const auto *x = static_cast<const E *>(task->in);
    auto *y = static_cast<E *>(task->out);
    T alpha = value_as<T>(task->alpha);
    std::transform(policy, x, x + task->n, y, y,
                   [alpha](const E &left, const E &right) { return alpha * left + right; });
}

template <class Stored, class T, class Op>
rival_kernel *find_for_primitive(const harness_task *task)
{
    if (task->primitive == HARNESS_SCAN)
        return scan<Element<Stored, false>, T, Op>;
    return reduce<Element<Stored, true>, T, Op>;
}

template <class Type>
rival_kernel *find_for_operator(const harness_task *task)
{
    using Stored = typename Type::Stored;
    using Sum = typename Type::Sum;
    using Ordered = typename Type::Ordered;
    if constexpr (Type::floating)
        if (task->primitive == HARNESS_SAXPY)
            return saxpy<Element<Stored, true>, Sum>;
    if constexpr (sizeof(Stored) >= 4)
        if (task->op == HARNESS_AFFINE)
            return task->primitive == HARNESS_SCAN ? affine_scan<Sum> : affine_fold<Sum>;
    // The library has a vectorised path of its own for std::plus.
    if (task->op == HARNESS_SUM)
        return find_for_primitive<typename Type::Summand, Sum, std::plus<Sum>>(task);
    if (task->op == HARNESS_MIN)
        return find_for_primitive<Stored, Ordered, Extreme<Ordered, false>>(task);
    return find_for_primitive<Stored, Ordered, Extreme<Ordered, true>>(task);
}

} // namespace

rival_kernel *HOST_ISA_NAME(pstl_find)(const harness_task *task)
{
    return find_for_type(task, [=](auto type) { return find_for_operator<decltype(type)>(task); });
}
