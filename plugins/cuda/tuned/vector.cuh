/* Folds and scans within one thread, of items that arrive as 16-byte vectors. */
#ifndef CUDA_TUNED_VECTOR_CUH
#define CUDA_TUNED_VECTOR_CUH

#include "monoid.cuh"

namespace tuned
{

/* Values that move together, in as few instructions as their size allows. */
template <class T, unsigned Count>
struct alignas(sizeof(T) * Count < vector_bytes ? sizeof(T) * Count : vector_bytes) Pack {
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
using Partials = Pack<typename M::Partial, items_per_vector<M>>;
template <class M>
using Results = Words<Pack<typename M::Element, items_per_vector<M>>>;

template <class M>
__device__ uint4 neutral_vector()
{
    Items<M> items;
    for (auto &item : items.at)
        item = M::neutral();
    return same_bits<uint4>(items);
}

/* Bytes are taken out of words, and put back, by hand: the compiler spends twice as much on it. */
template <class M>
__device__ Partials<M> unpack(uint4 vector)
{
    Partials<M> partials;
#pragma unroll
    for (unsigned i = 0; i < partials.count; i++) {
        if constexpr (sizeof(typename M::Item) == 1)
            partials.at[i] = ptx::extract_byte<typename M::Item>(
                same_bits<Words<uint4>>(vector).at[i / 4], i % 4);
        else
            partials.at[i] = M::lift(same_bits<Items<M>>(vector).at[i]);
    }
    return partials;
}

template <class M>
__device__ Results<M> pack(const Partials<M> &partials)
{
    if constexpr (sizeof(typename M::Item) == 1) {
        Results<M> words;
#pragma unroll
        for (unsigned w = 0; w < words.count; w++) {
            const auto *four = partials.at + 4 * w;
            words.at[w] = __byte_perm(__byte_perm(four[0], four[1], 0x40),
                                      __byte_perm(four[2], four[3], 0x40), 0x5410);
        }
        return words;
    } else {
        Pack<typename M::Element, items_per_vector<M>> elements;
#pragma unroll
        for (unsigned i = 0; i < elements.count; i++)
            elements.at[i] = M::result(partials.at[i]);
        return same_bits<Results<M>>(elements);
    }
}

/* Bytes come too fast to take one at a time. A sum takes four at once. Min and max compare halves
 * of words, which their upper bytes decide. */
template <harness_op Op, class Byte>
__device__ auto fold_bytes(Monoid<Byte, Op>, uint4 vector)
{
    if constexpr (Op == HARNESS_SUM) {
        unsigned total = 0;
        for (unsigned word : same_bits<Words<uint4>>(vector).at)
            total = __dp4a(word, 0x01010101u, total);
        return total;
    } else {
        unsigned halves = vector.x;
        for (unsigned word : same_bits<Words<uint4>>(vector).at) {
            if constexpr (std::is_signed_v<Byte>)
                halves = Op == HARNESS_MIN ? __vimin3_s16x2(halves, word, word << 8)
                                           : __vimax3_s16x2(halves, word, word << 8);
            else
                halves = Op == HARNESS_MIN ? __vimin3_u16x2(halves, word, word << 8)
                                           : __vimax3_u16x2(halves, word, word << 8);
        }
        return Monoid<Byte, Op>::combine(ptx::extract_byte<Byte>(halves, 1),
                                         ptx::extract_byte<Byte>(halves, 3));
    }
}

template <class M>
__device__ typename M::Partial fold_vector(uint4 vector)
{
    if constexpr (sizeof(typename M::Item) == 1) {
        return fold_bytes(M{}, vector);
    } else {
        const Partials<M> partials = unpack<M>(vector);
        typename M::Partial total = partials.at[0];
#pragma unroll
        for (unsigned i = 1; i < partials.count; i++)
            total = M::combine(total, partials.at[i]);
        return total;
    }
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

/* Scans on from `running`, and moves it past the vector. */
template <class M, bool Inclusive>
__device__ Results<M> scan_vector(uint4 vector, typename M::Partial &running)
{
    Partials<M> partials = unpack<M>(vector);
#pragma unroll
    for (typename M::Partial &partial : partials.at) {
        const typename M::Partial next = M::combine(running, partial);
        partial = Inclusive ? next : running;
        running = next;
    }
    return pack<M>(partials);
}

} // namespace tuned

#endif
