/* Folds and scans across the warps of a block, and how blocks start. */
#ifndef CUDA_TUNED_BLOCK_CUH
#define CUDA_TUNED_BLOCK_CUH

#include "tuning.cuh"
#include "warp.cuh"

namespace tuned
{

template <class Body>
inline constexpr unsigned blocks_that_fit =
    Body::blocks_per_sm *Body::threads <= sm_threads ? Body::blocks_per_sm
                                                     : sm_threads / Body::threads;

/* The second bound keeps registers from limiting the blocks on an SM before shared memory does. */
template <class Body>
__global__ void __launch_bounds__(Body::threads, blocks_that_fit<Body>)
    kernel_of(const __grid_constant__ Body body)
{
    ptx::await_earlier_kernels();
    body();
}

/* The launch's dynamic shared memory. Copies that straddle its lines are much slower. */
inline __device__ char *dynamic_shared()
{
    extern __shared__ __align__(line_bytes) char shared_bytes[];
    return shared_bytes;
}

/* Neighbouring tiles on one SM would queue their loads behind each other, and hold up all later
 * ones. A cooperative launch fills a few SMs first, so blocks are numbered down the columns of a
 * grid of `columns`. */
inline __device__ unsigned block_number(unsigned columns)
{
    const unsigned column = blockIdx.x % columns;
    return column * (gridDim.x / columns) + min(column, gridDim.x % columns) + blockIdx.x / columns;
}

/* Blocks that load all at once get their data in no order, and then all wait, and all store, while
 * the memory idles. So they start no faster than it can feed them. */
inline __device__ void stagger(unsigned delay_clocks)
{
    const unsigned started = clock();
    while (static_cast<unsigned>(clock()) - started < delay_clocks) {
    }
}

/* Thread 0 gets the fold of the values in each warp's lane 0. */
template <class M, unsigned Warps>
__device__ typename M::Partial fold_warps(typename M::Partial value,
                                          Pack<typename M::Partial, Warps> &shared)
{
    if (lane_index() == 0)
        shared.at[warp_index()] = value;
    __syncthreads();
    if (threadIdx.x == 0) {
        const auto of_warp = shared;
#pragma unroll
        for (unsigned w = 1; w < Warps; w++)
            value = M::combine(value, of_warp.at[w]);
    }
    return value;
}

/* Each thread gets the fold of the values of all threads before it, and in `total` that of all.
 * Another barrier must come before the next call. */
template <class M, unsigned Warps>
__device__ typename M::Partial scan_block(typename M::Partial value, typename M::Partial &total)
{
    using Partial = typename M::Partial;
    __shared__ Pack<Partial, Warps> of_warp;
    const Partial own = scan_lanes<M>(value);
    if (lane_index() == warp_lanes - 1)
        of_warp.at[warp_index()] = own;
    const Partial in_warp = from_lane_at(-1, own);
    __syncthreads();

    total = of_warp.at[0];
    Partial before = M::identity();
#pragma unroll
    for (unsigned w = 1; w < Warps; w++) {
        if (w == warp_index())
            before = total;
        total = M::combine(total, of_warp.at[w]);
    }
    if (lane_index() > 0)
        before = M::combine(before, in_warp);
    return before;
}

} // namespace tuned

#endif
