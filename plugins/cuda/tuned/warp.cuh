/* Folds and scans across the lanes of a warp, in lane order. All 32 lanes call each of these. */
#ifndef CUDA_TUNED_WARP_CUH
#define CUDA_TUNED_WARP_CUH

#include "vector.cuh"

namespace tuned
{

constexpr unsigned all_lanes = ~0u;

inline __device__ unsigned lane_index()
{
    return threadIdx.x % warp_lanes;
}

inline __device__ unsigned warp_index()
{
    return threadIdx.x / warp_lanes;
}

/* How many lanes come before the first whose `condition` is false. */
inline __device__ unsigned leading_lanes(bool condition)
{
    return __clz(__brev(__ballot_sync(all_lanes, !condition)));
}

/* The value of the lane `distance` above this one, or below if negative. Lanes with no such
 * neighbour get their own. */
template <class Partial>
__device__ Partial from_lane_at(int distance, Partial value)
{
    auto words = same_bits<Words<Partial>>(value);
    for (unsigned &word : words.at)
        word = distance < 0 ? __shfl_up_sync(all_lanes, word, -distance)
                            : __shfl_down_sync(all_lanes, word, distance);
    return same_bits<Partial>(words);
}

/* The value of lane number `lane`. */
template <class Partial>
__device__ Partial from_lane(unsigned lane, Partial value)
{
    auto words = same_bits<Words<Partial>>(value);
    for (unsigned &word : words.at)
        word = __shfl_sync(all_lanes, word, lane);
    return same_bits<Partial>(words);
}

/* Lane i gets the fold of lanes i to i + Lanes - 1, where the warp has them all. */
template <class M, unsigned Lanes>
__device__ typename M::Partial fold_lanes(typename M::Partial value)
{
#pragma unroll
    for (int distance = 1; distance < Lanes; distance *= 2)
        value = M::combine(value, from_lane_at(distance, value));
    return value;
}

/* The same, for a power of two of `lanes` that is not known when compiling. The mask shows the
 * compiler that the distance is not negative. */
template <class M>
__device__ typename M::Partial fold_lanes(typename M::Partial value, unsigned lanes)
{
#pragma unroll 1
    for (int distance = 1; distance < lanes; distance *= 2)
        value = M::combine(value, from_lane_at(distance & (warp_lanes - 1), value));
    return value;
}

/* Lane 0 gets the fold of all lanes. */
template <class M>
__device__ typename M::Partial fold_warp(typename M::Partial value)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (std::is_integral_v<typename M::Partial> && sizeof value == 4)
        return M::op == HARNESS_SUM   ? __reduce_add_sync(all_lanes, value)
               : M::op == HARNESS_MIN ? __reduce_min_sync(all_lanes, value)
                                      : __reduce_max_sync(all_lanes, value);
    else
#endif
        return fold_lanes<M, warp_lanes>(value);
}

/* Lane 0 gets the fold of all lanes' value_of(0), then of all lanes' value_of(1), and so on. */
template <class M, unsigned Rows, class ValueOf>
__device__ typename M::Partial fold_rows(ValueOf value_of)
{
    typename M::Partial total = M::commutes ? value_of(0) : fold_warp<M>(value_of(0));
#pragma unroll
    for (unsigned row = 1; row < Rows; row++)
        total = M::combine(total, M::commutes ? value_of(row) : fold_warp<M>(value_of(row)));
    return M::commutes ? fold_warp<M>(total) : total;
}

/* Lane i gets the fold of itself and the `reach` lanes before it, which must exist. */
template <class M>
__device__ typename M::Partial scan_lanes(typename M::Partial value, unsigned reach)
{
#pragma unroll
    for (int distance = 1; distance < warp_lanes; distance *= 2) {
        const typename M::Partial earlier = from_lane_at(-distance, value);
        if (reach >= distance)
            value = M::combine(earlier, value);
    }
    return value;
}

/* Lane i gets the fold of lanes 0 to i. One vote finds each lane's nearest head, so heads need not
 * be shuffled. */
template <class M>
__device__ typename M::Partial scan_lanes(typename M::Partial value)
{
    if constexpr (is_segmented<M>) {
        const unsigned heads = __ballot_sync(all_lanes, value.has_head)
                               << (warp_lanes - 1 - lane_index());
        const unsigned reach = min(__clz(heads), lane_index());
        return {scan_lanes<Unsegmented<M>>(value.value, reach), heads != 0};
    } else {
        return scan_lanes<M>(value, lane_index());
    }
}

} // namespace tuned

#endif
