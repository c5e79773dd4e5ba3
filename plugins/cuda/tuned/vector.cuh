/* Folds and scans within one thread, of items that arrive as 16-byte vectors. */
#ifndef CUDA_TUNED_VECTOR_CUH
#define CUDA_TUNED_VECTOR_CUH

#include "monoid.cuh"

namespace tuned
{

/* The greatest power of two that divides `bytes`, up to a vector. */
__host__ __device__ constexpr unsigned natural_alignment(uint64_t bytes)
{
    return (bytes | vector_bytes) & (0 - (bytes | vector_bytes));
}

/* Values that move together, in as few instructions as their size allows. */
template <class T, unsigned Count>
struct alignas(natural_alignment(sizeof(T) * Count)) Pack {
    static constexpr unsigned count = Count;
    T at[Count];
};

template <class To, class From>
__device__ To same_bits(const From &from)
{
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <class T>
using Words = Pack<unsigned, sizeof(T) / sizeof(unsigned)>;

template <class M>
inline constexpr unsigned items_per_vector = vector_bytes / sizeof(typename M::Item);

/* One for each item of a vector. */
template <class M>
using Items = Pack<typename M::Item, items_per_vector<M>>;
template <class M>
using Results = Words<Pack<typename M::Element, items_per_vector<M>>>;

/* One for each item of `Bits`, which is a vector or another whole number of words. */
template <class M, class Bits>
using Partials = Pack<typename M::Partial, sizeof(Bits) / sizeof(typename M::Item)>;

template <class M>
__device__ uint4 neutral_vector()
{
    Items<M> items;
    for (auto &item : items.at)
        item = M::neutral();
    return same_bits<uint4>(items);
}

/* Bytes are taken out of words, and put back, by hand: the compiler spends twice as much on it. */
template <class M, class Bits>
__device__ Partials<M, Bits> unpack(Bits vector)
{
    using Item = typename M::Item;
    Partials<M, Bits> partials;
#pragma unroll
    for (unsigned i = 0; i < partials.count; i++) {
        if constexpr (sizeof(Item) == 1)
            partials.at[i] =
                ptx::extract_byte<Item>(same_bits<Words<Bits>>(vector).at[i / 4], i % 4);
        else
            partials.at[i] = M::lift(same_bits<Pack<Item, Partials<M, Bits>::count>>(vector).at[i]);
    }
    return partials;
}

template <class M, unsigned Count>
__device__ auto pack(const Pack<typename M::Partial, Count> &partials)
{
    using Elements = Pack<typename M::Element, Count>;
    if constexpr (sizeof(typename M::Element) == 1) {
        Words<Elements> words;
#pragma unroll
        for (unsigned w = 0; w < words.count; w++) {
            const auto *four = partials.at + 4 * w;
            words.at[w] = __byte_perm(__byte_perm(four[0], four[1], 0x40),
                                      __byte_perm(four[2], four[3], 0x40), 0x5410);
        }
        return words;
    } else {
        Elements elements;
#pragma unroll
        for (unsigned i = 0; i < elements.count; i++)
            elements.at[i] = M::result(partials.at[i]);
        return same_bits<Words<Elements>>(elements);
    }
}

/* The pairs of the Inputs that `a` and `b` hold. */
template <class M, class Bits>
__device__ auto interleaved(Bits a, Bits b)
{
    using Inputs = Pack<typename M::Input, sizeof(Bits) / sizeof(typename M::Input)>;
    Pack<typename M::Item, Inputs::count> pairs;
#pragma unroll
    for (unsigned i = 0; i < pairs.count; i++)
        pairs.at[i] = {same_bits<Inputs>(a).at[i], same_bits<Inputs>(b).at[i]};
    return same_bits<Words<decltype(pairs)>>(pairs);
}

/* The Ts that `words` hold, last first if `reverse` is set. */
template <class T, unsigned Count>
__device__ Pack<unsigned, Count> reversed_if(bool reverse, Pack<unsigned, Count> words)
{
    constexpr unsigned each = sizeof(T) < 4 ? 1 : sizeof(T) / 4;
    Pack<unsigned, Count> ordered;
#pragma unroll
    for (unsigned w = 0; w < Count; w++) {
        const unsigned mirror = words.at[Count - each - w / each * each + w % each];
        if constexpr (sizeof(T) < 4)
            ordered.at[w] = __byte_perm(words.at[w], mirror,
                                        !reverse         ? 0x3210
                                        : sizeof(T) == 1 ? 0x4567
                                                         : 0x5476);
        else
            ordered.at[w] = reverse ? mirror : words.at[w];
    }
    return ordered;
}

/* Bytes come too fast to take one at a time. A sum takes four at once. Min and max compare halves
 * of words, which their upper bytes decide. */
template <class M, unsigned Count>
__device__ typename M::Partial fold_bytes(Pack<unsigned, Count> words)
{
    using Byte = typename M::Item;
    if constexpr (M::op == HARNESS_SUM) {
        using Word = std::conditional_t<std::is_signed_v<Byte>, int, unsigned>;
        Word total = 0;
        for (Word word : words.at)
            total = __dp4a(word, Word{0x01010101}, total);
        return total;
    } else {
        unsigned halves = words.at[0];
        for (unsigned word : words.at) {
            if constexpr (std::is_signed_v<Byte>)
                halves = M::op == HARNESS_MIN ? __vimin3_s16x2(halves, word, word << 8)
                                              : __vimax3_s16x2(halves, word, word << 8);
            else
                halves = M::op == HARNESS_MIN ? __vimin3_u16x2(halves, word, word << 8)
                                              : __vimax3_u16x2(halves, word, word << 8);
        }
        return M::combine(ptx::extract_byte<Byte>(halves, 1), ptx::extract_byte<Byte>(halves, 3));
    }
}

template <class M, class Bits>
__device__ typename M::Partial fold_vector(Bits vector)
{
    if constexpr (sizeof(typename M::Item) == 1) {
        return fold_bytes<M>(same_bits<Words<Bits>>(vector));
    } else {
        const Partials<M, Bits> partials = unpack<M>(vector);
        typename M::Partial total = partials.at[0];
#pragma unroll
        for (unsigned i = 1; i < partials.count; i++)
            total = M::combine(total, partials.at[i]);
        return total;
    }
}

/* Folds on from `total`, taking item i only if bit i of `chosen` is set. */
template <class M, class Bits>
__device__ typename M::Partial fold_chosen(typename M::Partial total, Bits vector, unsigned chosen)
{
    const Partials<M, Bits> partials = unpack<M>(vector);
#pragma unroll
    for (unsigned i = 0; i < partials.count; i++)
        if (chosen & 1u << i)
            total = M::combine(total, partials.at[i]);
    return total;
}

template <class M, unsigned Count>
__device__ typename M::Partial fold_vectors(const uint4 *vectors)
{
    typename M::Partial total = fold_vector<M>(vectors[0]);
#pragma unroll
    for (unsigned v = 1; v < Count; v++)
        total = M::combine(total, fold_vector<M>(vectors[v]));
    return total;
}

/* Scans on from `running`, and moves it past the vector. Where bit i of `heads` is set, it starts
 * again from `init` at item i. */
template <class M, bool Inclusive, class Bits>
__device__ auto scan_vector(Bits vector, typename M::Partial &running, unsigned heads = 0,
                            typename M::Partial init = {})
{
    Partials<M, Bits> partials = unpack<M>(vector);
#pragma unroll
    for (unsigned i = 0; i < partials.count; i++) {
        typename M::Partial &partial = partials.at[i];
        if (heads & 1u << i)
            running = init;
        const typename M::Partial next = M::combine(running, partial);
        partial = Inclusive ? next : running;
        running = next;
    }
    return pack<M>(partials);
}

} // namespace tuned

#endif
