// Lines along the middle of outer x length x inner. Neighbouring lines are neighbours in memory, so
// the inner loop runs across a block of them and is vectorised, with one accumulator for each.
#include "lines.hpp"

#include <sys/param.h>

namespace
{

constexpr size_t block_bytes = 16 << 10; // of accumulators, which should stay in the L1 cache

// `width` neighbouring lines: their first step is at element `start`, and each next `stride` on.
struct Block {
    size_t line, width, start, length;
    ptrdiff_t stride;
};

template <class Op, bool Scan>
void run_block(Operands<Op> operands, Block block, bool inclusive)
{
    using State = typename Op::State;
    using Out = typename Op::Out;
    const auto *in = operands.in, *in_b = operands.in_b;
    Out *out = operands.out;
    const size_t width = block.width;
    alignas(64) State states[block_bytes / sizeof(State)];
    for (size_t k = 0; k < width; k++)
        states[k] = operands.init;
    for (size_t j = 0, at = block.start; j < block.length; j++, at += block.stride) {
#pragma omp simd
        for (size_t k = 0; k < width; k++) {
            const State before = states[k];
            const State after = Op::template step<true>(before, in, in_b, at + k);
            states[k] = after;
            if constexpr (Scan)
                out[at + k] = convert<Out, true>(inclusive ? after : before);
        }
    }
    if constexpr (!Scan)
        for (size_t k = 0; k < width; k++)
            out[block.line + k] = convert<Out, false>(states[k]);
}

// The block that starts at `line`: up to `most` lines with the same outer index.
Block block_at(const harness_task *task, size_t line, size_t most)
{
    const size_t inner = task->inner, length = task->length, column = line % inner;
    const bool reverse = rival_uses(task, HARNESS_FEATURE_REVERSE);
    const size_t top = (line - column) * length + column;
    return {line, MIN(most, inner - column), reverse ? top + (length - 1) * inner : top, length,
            static_cast<ptrdiff_t>(reverse ? -inner : inner)};
}

template <class Op, bool Scan>
void run_columns(const harness_task *task, line_range lines)
{
    constexpr size_t widest = block_bytes / sizeof(typename Op::State);
    for (size_t line = lines.first; line < lines.end;) {
        const Block block = block_at(task, line, MIN(widest, lines.end - line));
        run_block<Op, Scan>(Operands<Op>(task), block, task->inclusive);
        line += block.width;
    }
}

} // namespace

rival_kernel *HOST_ISA_NAME(columns_find)(const harness_task *task)
{
    return find_for_type(task, [=](auto type) {
        return find_for_operator<decltype(type)>(task, [=](auto op) -> rival_kernel * {
            using Op = decltype(op);
            return task->primitive == HARNESS_SCAN ? run_columns<Op, true> : run_columns<Op, false>;
        });
    });
}
