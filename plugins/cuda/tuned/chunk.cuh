/* A warp's chunk of an array of lines, in shared memory.
 *
 * Each lane has a run of packs, each of Width items. Packs are numbered in reading order, and come
 * out the same whether the task is forward or reversed, and its pairs interleaved or split. */
#ifndef CUDA_TUNED_CHUNK_CUH
#define CUDA_TUNED_CHUNK_CUH

#include "lines.cuh"
#include "staging.cuh"
#include "tuning.cuh"

namespace tuned
{

template <class M, unsigned Width>
struct Chunk {
    using Input = typename M::Input;
    using Item = typename M::Item;
    using Partial = typename M::Partial;
    using Bits = Words<Pack<Item, Width>>;
    static constexpr bool has_pairs = sizeof(Item) > sizeof(Input);

    const Input *in, *in_b; /* the second is NULL unless pairs are split */
    unsigned run;           /* packs per lane */

    static Chunk of(const harness_task &task, unsigned run)
    {
        const bool split = has_feature(task, HARNESS_FEATURE_SPLIT);
        return {static_cast<const Input *>(task.in),
                static_cast<const Input *>(split ? task.in_b : nullptr), run};
    }

    /* The longest run for which a block's packs, of `pack_bytes` each, fit in `tile_bytes`. It is
     * odd, which avoids bank conflicts. */
    static unsigned longest_run(unsigned tile_bytes, unsigned pack_bytes)
    {
        return (std::max(tile_bytes / (tile_threads * pack_bytes), 1u) - 1) | 1;
    }

    /* A fold's chunks are aligned to its input. Where the operator commutes, it runs forwards. */
    Lines lines_to_fold(const harness_task &task) const
    {
        return Lines::of(task, !M::commutes && has_feature(task, HARNESS_FEATURE_REVERSE), in,
                         in_b ? sizeof(Input) : sizeof(Item));
    }

    __host__ __device__ unsigned packs() const { return warp_lanes * run; }
    __host__ __device__ unsigned items() const { return packs() * Width; }

    /* How many Inputs of `in` an item has. */
    __device__ unsigned stride() const { return has_pairs && !in_b ? 2 : 1; }

    /* The chunk starts at item `index` of the arrays, and has its items `from` up to `to`. */
    struct Span {
        int64_t index;
        unsigned from, to;
    };

    /* For the chunk at position `origin`, leaving out what is not from `begin` up to `end`. */
    __device__ Span span(const Lines &lines, int64_t origin, int64_t begin, int64_t end) const
    {
        const unsigned to = min(max(end - origin, int64_t{0}), int64_t{items()});
        const unsigned from = min(max(begin - origin, int64_t{0}), int64_t{to});
        return span(lines, origin, from, to, lines.reverse);
    }

    __device__ Span span(const Lines &lines, int64_t origin, unsigned from, unsigned to,
                         bool reverse) const
    {
        if (reverse)
            return {lines.end() - origin - items(), items() - to, items() - from};
        return {origin - lines.pad, from, to};
    }

    /* Calls stage() with the arguments of start_stage_in(), for each array. Split pairs keep every
     * a before every b. */
    template <class Stage>
    __device__ void for_arrays(Input *shared, Span span, Stage stage) const
    {
#pragma unroll 1
        for (unsigned array = 0; array < (has_pairs && in_b ? 2 : 1); array++)
            stage(shared + array * items(), (array ? in_b : in) + span.index * stride(),
                  Extent{span.from * stride(), span.to * stride(), items() * stride()});
    }

    __device__ void start_load(Input *shared, Span span, bool evicts_first = false) const
    {
        if (evicts_first)
            for_arrays(shared, span,
                       [](auto... given) { start_stage_in<any_elements, false, true>(given...); });
        else
            for_arrays(shared, span,
                       [](auto... given) { start_stage_in<any_elements, false>(given...); });
    }

    __device__ void finish_load(Input *shared, Span span) const
    {
        for_arrays(shared, span, [](auto... given) { finish_stage_in<false>(given...); });
    }

    /* One thread calls this, to fetch `count` items from `position` into L2 if they all exist. */
    __device__ void prefetch(const Lines &lines, int64_t position, unsigned count) const
    {
        if constexpr (ptx::has_copy_engine) {
            if (position + count > lines.end())
                return;
            const int64_t index =
                lines.reverse ? lines.end() - position - count : position - lines.pad;
            ptx::prefetch_within(in + index * stride(), count * stride() * sizeof(Input));
            if (has_pairs && in_b)
                ptx::prefetch_within(in_b + index, count * sizeof(Input));
        }
    }

    /* Where pack number `pack` lies in shared memory. */
    __device__ unsigned place(unsigned pack, bool reverse) const
    {
        return reverse ? packs() - 1 - pack : pack;
    }

    /* The pack at place `at`, with its items in reading order. */
    __device__ Bits read(const Input *shared, unsigned at, bool reverse) const
    {
        return read(shared, at, reverse, in_b);
    }

    __device__ Bits read(const Input *shared, unsigned at, bool reverse, bool split) const
    {
        if constexpr (has_pairs) {
            if (split) {
                const auto *words = reinterpret_cast<const Words<Pack<Input, Width>> *>(shared);
                return reversed_if<Item>(reverse, interleaved<M>(words[at], words[packs() + at]));
            }
        }
        return reversed_if<Item>(reverse, reinterpret_cast<const Bits *>(shared)[at]);
    }

    /* Folds on from `total`, over `count` items that are `apart` from each other, from number
     * `first`. */
    __device__ Partial fold_items(Partial total, const Input *shared, unsigned first,
                                  unsigned count, unsigned apart, bool reverse) const
    {
        const Input *item = shared + (reverse ? items() - 1 - first : first) * stride();
        const int step = (reverse ? -apart : apart) * stride();
#pragma unroll 2
        for (; count > 0; count--, item += step) {
            if constexpr (has_pairs)
                total = M::combine(total, M::lift({item[0], item[in_b ? items() : 1]}));
            else
                total = M::combine(total, M::lift(*item));
        }
        return total;
    }

    template <class Visit>
    __device__ void for_packs_as(const Input *shared, const unsigned *heads, bool reverse,
                                 bool split, Visit visit) const
    {
        constexpr unsigned per_word = word_bits / Width;
        const unsigned first = lane_index() * run, step = reverse ? -1 : 1;
        unsigned at = place(first, reverse);
        heads += first / per_word;
#pragma unroll 1
        for (unsigned done = 0; done < run; done += per_word, heads++) {
            unsigned flags = __funnelshift_r(heads[0], heads[1], first % per_word * Width);
            const unsigned end = at + min(run - done, per_word) * step;
#pragma unroll 1
            for (; at != end; at += step, flags >>= Width)
                visit(at, read(shared, at, reverse, split), flags & ((1u << Width) - 1), reverse);
        }
    }

    /* Calls visit(place, pack, flags, reverse) for each pack of this lane's run. Bit i of the flags
     * says whether item i is a head. It reads one word past the chunk's heads. Each common layout
     * has a loop of its own, which saves choosing between them for each item. */
    template <class Visit>
    __device__ void for_packs(const Input *shared, const unsigned *heads, bool reverse,
                              Visit visit) const
    {
        if (has_pairs && !in_b)
            for_packs_as(shared, heads, reverse, false, visit);
        else if (reverse)
            for_packs_as(shared, heads, true, true, visit);
        else
            for_packs_as(shared, heads, false, true, visit);
    }

    /* Folds this lane's run, starting again from `init` at each head. Before each pack it calls
     * note(place, fold so far). */
    template <class Note>
    __device__ typename Segmented<M>::Partial fold_run(const Input *shared, const unsigned *heads,
                                                       bool reverse, Partial init, Note note) const
    {
        Partial running = M::identity();
        unsigned has_head = false;
        for_packs(shared, heads, reverse, [&](unsigned at, Bits bits, unsigned flags, bool) {
            note(at, running);
            /* Only wide packs gain by a branch around the resets. */
            if (Width > 4 && !flags)
                running = M::combine(running, fold_vector<M>(bits));
            else
                scan_vector<M, true>(bits, running, flags, init);
            has_head |= flags;
        });
        return {running, has_head};
    }
};

} // namespace tuned

#endif
