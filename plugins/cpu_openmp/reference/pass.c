#include "pass.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum { WORTH_THREADS = 64 * BLOCK }; /* elements and lines */

void load_strided(harness_type type, const char *array, uint64_t first, int64_t step, size_t count,
                  void *values)
{
    const size_t bytes = element_types[type].bytes;
    const char *from = array + first * bytes;
    _Alignas(8) char gathered[BLOCK * sizeof(harness_value)];
    for (size_t i = 0; step != 1 && i < count; i++)
        element_copy(gathered + i * bytes, from + (int64_t)(i * bytes) * step, bytes);
    element_types[type].load(values, step == 1 ? from : gathered, count);
}

void pass_load_block(struct pass *pass, struct line line, uint64_t number)
{
    const struct job *job = &pass->solution->job;
    struct block *block = &pass->block;
    block->judged_from = 0;
    block->judged_to = block->count = MIN(BLOCK, line.length - number * BLOCK);
    block->end = number * BLOCK + block->count;
    block->first = line_index(line, number * BLOCK);
    block->step = line.step;
    const bool pairs = job_values_per_element(job) == 2;
    const int64_t step = pairs && !job_has_separate_pairs(job) ? 2 * line.step : line.step;
    load_strided(job->type, pass->input, job_value_index(job, block->first, 1), step, block->count,
                 &block->x);
    if (pairs)
        load_strided(job->type, pass->input, job_value_index(job, block->first, 0), step,
                     block->count, &block->a);
}

/* With the lines laid end to end, visits each block that starts among these BLOCK elements. */
static void visit_blocks(struct pass *pass, uint64_t begin, visit_fn *visit)
{
    const struct lines *lines = &pass->lines;
    for (uint64_t number = lines->offsets ? lines_find(lines, begin) : begin / lines->length;
         number < lines->count && lines_start(lines, number) < begin + BLOCK; number++) {
        const struct line line = lines_at(lines, number);
        const uint64_t start = lines_start(lines, number);
        const uint64_t block = start < begin ? (begin - start + BLOCK - 1) / BLOCK : 0;
        if (block < block_count(line))
            visit(pass, number, line, block);
    }
}

static void add_findings(struct findings *all, const struct pass *pass)
{
    const struct verdict *part = &pass->verdict;
    const double max_error = fmax(all->verdict.max_error, part->max_error);
    if (part->status > all->verdict.status ||
        (part->status == all->verdict.status && part->index < all->verdict.index))
        all->verdict = *part;
    all->verdict.max_error = max_error;
    all->has_nan |= pass->has_nan;
}

/* Leaves the block's arrays as they are: clearing them would cost more than a small job. */
void pass_start(struct pass *pass, const struct solution *solution, const void *input,
                const void *output)
{
    memset(pass, 0, offsetof(struct pass, block));
    pass->solution = solution;
    pass->lines = job_lines(&solution->job, input);
    pass->input = input;
    pass->output = output;
}

struct findings pass_run(const struct solution *solution, const void *input, const void *output,
                         enum unit unit, visit_fn *visit)
{
    const uint64_t n = solution->job.n, line_count = job_lines(&solution->job, input).count;
    const uint64_t count = unit == EACH_LINE ? line_count : (n + BLOCK - 1) / BLOCK;
    struct findings all = {.verdict.status = STATUS_OK};
#pragma omp parallel if (count > 1 && n + line_count >= WORTH_THREADS)
    {
        struct pass pass;
        pass_start(&pass, solution, input, output);
#pragma omp for schedule(static) nowait
        for (uint64_t i = 0; i < count; i++) {
            if (pass.verdict.status == STATUS_WRONG)
                continue;
            if (unit == EACH_LINE)
                visit(&pass, i, lines_at(&pass.lines, i), 0);
            else
                visit_blocks(&pass, i * BLOCK, visit);
        }
#pragma omp critical
        add_findings(&all, &pass);
    }
    return all;
}
