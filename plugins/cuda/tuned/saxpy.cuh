/* Saxpy: each block updates one tile of y. */
#ifndef CUDA_TUNED_SAXPY_CUH
#define CUDA_TUNED_SAXPY_CUH

#include "plan.cuh"
#include "vector.cuh"

#include <algorithm>

namespace tuned
{

/* Each thread takes `Rows` packs of `Width` elements: a vector, or one alone. */
template <class T, unsigned Threads, unsigned Rows, unsigned Width>
struct Saxpy {
    /* Before CUDA 12.2, __ldcg takes bf16 only from compute capability 8.0, so load its bits. */
    using Single = std::conditional_t<sizeof(T) == 2, uint16_t, T>;
    using Values = std::conditional_t<Width == 1, Single, uint4>;
    static constexpr unsigned tile_packs = Threads * Rows;
    static_assert(line_bytes / sizeof(T) + Width <= Threads, "one block takes both ends");

    /* The body: whole packs, from the start of one of y's lines. */
    const Values *x;
    Values *y;
    uint64_t packs;
    unsigned head, tail; /* elements before and after it */
    Accumulator<T> alpha;

    __device__ T update(T from, T to) const
    {
        return T(alpha * Accumulator<T>(from) + Accumulator<T>(to));
    }

    __device__ void update_ends() const
    {
        const int64_t i = int64_t{threadIdx.x} - head + (threadIdx.x < head ? 0 : packs * Width);
        T *to = reinterpret_cast<T *>(y) + i;
        if (threadIdx.x < head + tail)
            *to = update(reinterpret_cast<const T *>(x)[i], *to);
    }

    /* All loads come first, so that they overlap. */
    __device__ void update_tile(uint64_t first) const
    {
        Values xs[Rows] = {}, ys[Rows] = {};
#pragma unroll
        for (unsigned row = 0; row < Rows; row++) {
            if (first + row * Threads < packs) {
                xs[row] = __ldcg(x + first + row * Threads);
                ys[row] = __ldcg(y + first + row * Threads);
            }
        }
#pragma unroll
        for (unsigned row = 0; row < Rows; row++) {
            const auto from = same_bits<Pack<T, Width>>(xs[row]);
            auto to = same_bits<Pack<T, Width>>(ys[row]);
#pragma unroll
            for (unsigned i = 0; i < Width; i++)
                to.at[i] = update(from.at[i], to.at[i]);
            if (first + row * Threads < packs)
                y[first + row * Threads] = same_bits<Values>(to);
        }
    }

    /* The ends, if any, get an extra block, where they wait for nothing else. */
    __device__ void operator()() const
    {
        const uint64_t origin = uint64_t{blockIdx.x} * tile_packs;
        if (origin < packs)
            update_tile(origin + threadIdx.x);
        else
            update_ends();
    }
};

template <class T, unsigned Threads, unsigned Rows, unsigned Width>
__global__ void __launch_bounds__(Threads) saxpy_kernel(const Saxpy<T, Threads, Rows, Width> saxpy)
{
    ptx::await_earlier_kernels();
    saxpy();
}

template <class T, unsigned Threads, unsigned Rows, unsigned Width>
cudaError_t launch_saxpy_as(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    Saxpy<T, Threads, Rows, Width> saxpy;
    using Values = typename decltype(saxpy)::Values;
    saxpy.head = std::min<uint64_t>(task.n, bytes_to_align(task.out, line_bytes) / sizeof(T));
    saxpy.packs = (task.n - saxpy.head) / Width;
    saxpy.tail = (task.n - saxpy.head) % Width;
    saxpy.x = reinterpret_cast<const Values *>(static_cast<const T *>(task.in) + saxpy.head);
    saxpy.y = reinterpret_cast<Values *>(static_cast<T *>(task.out) + saxpy.head);
    saxpy.alpha = value_as<T>(task.alpha);
    const unsigned blocks = divide_up(saxpy.packs, saxpy.tile_packs) + (saxpy.head || saxpy.tail);
    return launch(plan, stream, saxpy_kernel<T, Threads, Rows, Width>, blocks, Threads, saxpy);
}

/* Vectors need x and y to be aligned alike. */
template <class T, class Tuning>
cudaError_t launch_saxpy(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    constexpr unsigned width = vector_bytes / sizeof(T);
    if (task.n == 0)
        return cudaSuccess;
    if (misalignment(task.in, vector_bytes) == misalignment(task.out, vector_bytes))
        return launch_saxpy_as<T, Tuning::threads, Tuning::vectors, width>(plan, task, stream);
    return launch_saxpy_as<T, Tuning::threads, Tuning::vectors * width, 1>(plan, task, stream);
}

template <class T, class Tuning>
cudaError_t plan_saxpy_as(Plan &plan)
{
    plan.launcher = launch_saxpy<T, Tuning>;
    return measure_kernel(
        plan, saxpy_kernel<T, Tuning::threads, Tuning::vectors, vector_bytes / sizeof(T)>,
        Tuning::threads);
}

} // namespace tuned

#endif
