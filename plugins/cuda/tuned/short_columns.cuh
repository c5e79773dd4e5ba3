/* Scan and fold of columns of a few rows, straight from global memory.
 *
 * Neighbouring threads take neighbouring columns. One line is too short to keep enough loads in
 * flight, so each thread takes several. */
#ifndef CUDA_TUNED_SHORT_COLUMNS_CUH
#define CUDA_TUNED_SHORT_COLUMNS_CUH

#include "block.cuh"
#include "column_input.cuh"

namespace tuned
{

template <class M>
struct ShortColumns {
    using Item = typename M::Item;
    using Partial = typename M::Partial;
    static constexpr unsigned threads = 256, blocks_per_sm = 4;
    static constexpr unsigned batch_rows = 4;
    static constexpr unsigned own_lines =
        std::clamp<unsigned>(column_batch_bytes / (batch_rows * sizeof(Item)), 1, 4);

    ColumnInput<M> input;
    typename M::Element *out;
    Partial init;
    bool scans, inclusive;

    /* A fold marks its input to leave the cache first, so that its results can stay. */
    template <bool Scans>
    __device__ void run() const
    {
        const uint64_t first = uint64_t{blockIdx.x} * (own_lines * threads) + threadIdx.x;
        int64_t index[own_lines];
        Partial running[own_lines];
        bool exists[own_lines];
#pragma unroll
        for (unsigned k = 0; k < own_lines; k++) {
            exists[k] = first + k * threads < input.lines;
            index[k] = input.index(first + k * threads, 0);
            running[k] = init;
        }
#pragma unroll 1
        for (int left = input.length; left > 0; left -= batch_rows) {
            Item items[batch_rows][own_lines];
#pragma unroll
            for (int row = 0; row < batch_rows; row++)
#pragma unroll
                for (unsigned k = 0; k < own_lines; k++)
                    if (exists[k] && row < left)
                        items[row][k] = input.template load<!Scans>(index[k] + row * input.step());
#pragma unroll
            for (int row = 0; row < batch_rows && row < left; row++)
#pragma unroll
                for (unsigned k = 0; k < own_lines; k++) {
                    const Partial next = M::combine(running[k], M::lift(items[row][k]));
                    if (Scans && exists[k])
                        out[index[k]] = M::result(inclusive ? next : running[k]);
                    running[k] = next;
                    index[k] += input.step();
                }
        }
#pragma unroll
        for (unsigned k = 0; k < own_lines; k++)
            if (!Scans && exists[k])
                out[first + k * threads] = M::result(running[k]);
    }

    __device__ void operator()() const
    {
        scans ? run<true>() : run<false>();
    }

    static ShortColumns of(const Plan &, const harness_task &task)
    {
        return {ColumnInput<M>::of(task), static_cast<typename M::Element *>(task.out),
                M::start(task.init), task.primitive == HARNESS_SCAN, task.inclusive != 0};
    }

    unsigned blocks() const
    {
        return divide_up(input.lines, own_lines * threads);
    }
    unsigned block_threads() const
    {
        return threads;
    }
    uint64_t scratch_bytes() const
    {
        return 0;
    }
};

template <harness_op Op>
cudaError_t plan_short_columns(Plan &plan, const harness_task &task)
{
    return plan_direct<ShortColumns, Op>(plan, task);
}

} // namespace tuned

#endif
