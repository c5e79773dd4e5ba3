/* Cuts the work into blocks and spreads them over threads. It knows no arithmetic. */
#include "solution.h"

#include "base/alloc.h"

#include <math.h>
#include <sys/param.h>

enum { BLOCKS_WORTH_THREADS = 64 };

static struct block block_at(const struct job *job, uint64_t number, const char *input,
                             const char *output)
{
    const uint64_t first = number * BLOCK, bytes = element_types[job->type].bytes;
    return (struct block){
        .number = number,
        .first = first,
        .count = MIN(BLOCK, job->n - first),
        .x = input + first * bytes * (job->op == HARNESS_AFFINE ? 2 : 1),
        .y = job->primitive == HARNESS_SAXPY ? input + (job->n + first) * bytes : NULL,
        .output = output ? output + first * bytes : NULL,
    };
}

static const struct arithmetic *arithmetic_for(harness_type type)
{
    if (!element_is_float(type))
        return &integer_arithmetic;
    return type == HARNESS_F64 ? &extended_arithmetic : &double_arithmetic;
}

static struct solution *solve(const struct job *job, enum tolerance tolerance, const void *input,
                              bool *has_nan)
{
    const struct arithmetic *arithmetic = arithmetic_for(job->type);
    const uint64_t count = (job->n + BLOCK - 1) / BLOCK;
    struct solution *solution =
        alloc_zeroed(1, sizeof *solution + (count + 1) * arithmetic->state_bytes);
    *solution = (struct solution){*job, tolerance, arithmetic, count};

    bool nan = element_is_float(job->type) && isnan(element_to_real(job->type, job->init));
#pragma omp parallel for reduction(| : nan) if (count >= BLOCKS_WORTH_THREADS)
    for (uint64_t number = 0; number < count; number++) {
        const struct block block = block_at(job, number, input, NULL);
        nan |= arithmetic->summarise(solution, &block);
    }
    *has_nan = nan;
    arithmetic->chain(solution);

    if (job->op == HARNESS_AFFINE && arithmetic->bound && tolerance != TOLERANCE_EXACT) {
#pragma omp parallel for if (count >= BLOCKS_WORTH_THREADS)
        for (uint64_t number = 0; number < count; number++) {
            const struct block block = block_at(job, number, input, NULL);
            arithmetic->bound(solution, &block);
        }
        arithmetic->chain_bounds(solution);
    }
    return solution;
}

static void keep_worse(struct verdict *all, const struct verdict *part)
{
    const double max_error = fmax(all->max_error, part->max_error);
    if (part->status > all->status || (part->status == all->status && part->index < all->index))
        *all = *part;
    all->max_error = max_error;
}

static struct verdict judge(const struct solution *solution, const void *input, const void *output)
{
    struct verdict all = {.status = STATUS_OK};
    if (!primitives[solution->job.primitive].array_output) {
        solution->arithmetic->judge_scalar(solution, output, &all);
        return all;
    }
#pragma omp parallel if (solution->block_count >= BLOCKS_WORTH_THREADS)
    {
        struct verdict part = {.status = STATUS_OK};
#pragma omp for schedule(static) nowait
        for (uint64_t number = 0; number < solution->block_count; number++) {
            const struct block block = block_at(&solution->job, number, input, output);
            if (part.status != STATUS_WRONG)
                solution->arithmetic->judge_block(solution, &block, &part);
        }
#pragma omp critical
        keep_worse(&all, &part);
    }
    return all;
}

static struct verdict judge_one(const struct solution *solution, const void *input, uint64_t index,
                                const void *element)
{
    if (!primitives[solution->job.primitive].array_output)
        return judge(solution, input, element);
    struct verdict verdict = {.status = STATUS_OK};
    struct block block = block_at(&solution->job, index / BLOCK, input, NULL);
    block.judged_from = index % BLOCK;
    block.count = block.judged_from + 1;
    block.output = element;
    solution->arithmetic->judge_block(solution, &block, &verdict);
    return verdict;
}

const struct reference *harness_reference(void)
{
    static const struct reference reference = {solve, judge, judge_one};
    return &reference;
}
