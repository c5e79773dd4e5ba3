/* Fold of a flat array in one launch. Reduce is a fold from the identity.
 *
 * Each block folds its share of the input. The last block also waits for the others' results and
 * folds those in order. No other block waits, so all of them are sure to run. */
#ifndef CUDA_TUNED_FOLD_CUH
#define CUDA_TUNED_FOLD_CUH

#include "block.cuh"
#include "plan.cuh"
#include "slots.cuh"

#include <algorithm>

namespace tuned
{

template <class M, class Tuning>
struct Fold {
    using Element = typename M::Element;
    using Item = typename M::Item;
    using Partial = typename M::Partial;

    /* A lane reads a run of adjacent items and a warp a row of runs; a step is all that a warp has
     * in flight. Where order matters each row costs a fold across lanes, so runs are long. */
    static constexpr unsigned run_vectors = M::commutes ? 1 : Tuning::vectors;
    static constexpr unsigned step_rows = Tuning::vectors / run_vectors;
    static constexpr unsigned step_runs = step_rows * warp_lanes;
    static constexpr unsigned warps = Tuning::threads / warp_lanes, half_warp = warp_lanes / 2;
    static constexpr unsigned run_items = run_vectors * items_per_vector<M>;
    using Run = Pack<uint4, run_vectors>;
    static_assert(M::commutes ? line_bytes <= Tuning::threads : run_items <= half_warp,
                  "the head and the tail have at most one item for each thread that reads them");

    /* The input is a head, a body of whole runs that starts on a line, and a tail. */
    const Run *runs;
    int64_t run_count;
    unsigned steps; /* per warp */
    bool skewed;    /* pairs straddle the vectors: each run's items start one element before it */
    uint8_t head_items, tail_items;
    const Item *head, *tail;
    Element *out;
    Slots<M> slots;
    Partial init;

    __device__ Run load(const Run *from) const
    {
        const Run run = *from;
        if constexpr (sizeof(Item) > sizeof(Element)) {
            if (skewed) {
                auto elements = same_bits<Pack<Element, 2 * run_items>>(run);
#pragma unroll
                for (unsigned i = elements.count - 1; i > 0; i--)
                    elements.at[i] = elements.at[i - 1];
                elements.at[0] = reinterpret_cast<const Element *>(from)[-1];
                return same_bits<Run>(elements);
            }
        }
        return run;
    }

    __device__ Partial fold_step(int64_t first_run) const
    {
        Run rows[step_rows];
#pragma unroll
        for (int row = 0; row < step_rows; row++) {
            for (uint4 &vector : rows[row].at)
                vector = neutral_vector<M>();
            if (row * int{warp_lanes} < run_count - first_run)
                rows[row] = load(runs + first_run + row * warp_lanes);
        }
        return fold_vectors<M, Tuning::vectors>(same_bits<Pack<uint4, Tuning::vectors>>(rows).at);
    }

    /* Where order is free, warps take turns through the body, which suits the memory best, and each
     * lane gets its own fold. Otherwise a warp takes adjacent steps, and lane 0 gets their fold. */
    __device__ Partial fold_share() const
    {
        const unsigned warp = blockIdx.x * warps + warp_index();
        const unsigned stride = M::commutes ? gridDim.x * warps * step_runs : step_runs;
        int64_t run = int64_t{warp * step_runs} * (M::commutes ? 1 : steps) + lane_index();
        Partial total = M::identity();
#pragma unroll 1
        for (unsigned i = 0; i < steps; i++, run += stride)
            total = M::combine(total, M::commutes ? fold_step(run) : fold_warp<M>(fold_step(run)));
        return total;
    }

    __device__ void operator()() const
    {
        __shared__ Pack<Partial, warps> of_share, of_others;
        const bool last = blockIdx.x == gridDim.x - 1;
        /* These loads overlap with the body's, since nothing needs them until after it. */
        Item early = M::neutral(), late = M::neutral();
        if (last && threadIdx.x < head_items)
            early = head[threadIdx.x];
        if (last && threadIdx.x < tail_items)
            late = tail[threadIdx.x];
        if (!last && threadIdx.x == 0)
            ptx::prefetch(slots.at + blockIdx.x);

        Partial total = fold_share();
        if constexpr (M::commutes)
            total = fold_warp<M>(M::combine(total, M::combine(M::lift(early), M::lift(late))));
        total = fold_warps<M>(total, of_share);
        if (!last) {
            if (threadIdx.x == 0)
                slots.publish(blockIdx.x, total);
            return;
        }
        Partial start = init;
        if constexpr (!M::commutes) {
            start = M::combine(start, fold_lanes<M, half_warp>(early));
            total = M::combine(total, fold_lanes<M, half_warp>(late));
        }
        if (gridDim.x > 1) {
            Partial others = slots.template await_share<warps, Tuning::fan>(gridDim.x - 1);
            if (gridDim.x - 1 > Tuning::fan * warp_lanes)
                others = fold_warps<M>(others, of_others);
            start = M::combine(start, others);
        }
        if (threadIdx.x == 0)
            *out = M::result(M::combine(start, total));
    }

    /* Cuts `n` items into head, body and tail. */
    void divide(const Item *in, uint64_t n)
    {
        skewed = misalignment(in, sizeof(Item)) != 0;
        const char *shifted = reinterpret_cast<const char *>(in) + skewed * sizeof(Element);
        const unsigned head_bytes = bytes_to_align(shifted, line_bytes);
        head = in;
        head_items = std::min<uint64_t>(n, head_bytes / sizeof(Item));
        /* A skewed run is read with the first element of the item that follows it. */
        run_count = n > head_items ? (n - head_items - skewed) / run_items : 0;
        runs = reinterpret_cast<const Run *>(shifted + head_bytes);
        tail = in + head_items + run_count * run_items;
        tail_items = in + n - tail;
    }
};

/* Without the second bound, the compiler saves registers by issuing the loads one by one. */
template <class M, class Tuning>
__global__ void __launch_bounds__(Tuning::threads, 2) fold_kernel(const Fold<M, Tuning> fold)
{
    ptx::await_earlier_kernels();
    fold();
}

template <class M, class Tuning>
cudaError_t launch_fold(const Plan &plan, const harness_task &task, cudaStream_t stream)
{
    Fold<M, Tuning> fold;
    fold.divide(static_cast<const typename M::Item *>(task.in), task.n);
    const uint64_t block_steps =
        std::max<uint64_t>(1, divide_up(fold.run_count, fold.warps * fold.step_runs));
    fold.steps = divide_up(block_steps, plan.most_blocks);
    fold.init = M::start(task.init);
    fold.out = static_cast<typename M::Element *>(task.out);
    fold.slots = slots_of<M>(plan);
    return launch(plan, stream, fold_kernel<M, Tuning>, divide_up(block_steps, fold.steps),
                  Tuning::threads, fold);
}

template <class M, class Tuning>
cudaError_t plan_fold_as(Plan &plan)
{
    const cudaError_t error = measure_kernel(plan, fold_kernel<M, Tuning>, Tuning::threads);
    plan.scratch_bytes = plan.most_blocks * sizeof(typename Slots<M>::Slot);
    plan.launcher = launch_fold<M, Tuning>;
    return error;
}

} // namespace tuned

#endif
