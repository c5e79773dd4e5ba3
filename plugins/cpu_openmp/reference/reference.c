/* Solves and judges a job, block by block, with one of the kinds of arithmetic. */
#include "pass.h"

#include "base/alloc.h"

#include <math.h>
#include <string.h>

static bool stores_states(const struct job *job, uint64_t length)
{
    return length > BLOCK && job->primitive != HARNESS_SAXPY;
}

/* Where the stored states of this line start. A ragged line with q whole blocks needs at most
 * q + 2 states, so three for each whole block of the array are enough. */
static uint64_t first_state(const struct job *job, const struct lines *lines, uint64_t number)
{
    if (lines->offsets)
        return 3 * (lines_start(lines, number) / BLOCK);
    return stores_states(job, lines->length) ? number * (lines->length / BLOCK + 2) : 0;
}

static char *stored_state(const struct pass *pass, uint64_t line, uint64_t block)
{
    const struct solution *solution = pass->solution;
    return (char *)solution->states + (first_state(&solution->job, &pass->lines, line) + block) *
                                          solution->arithmetic->state_bytes;
}

static bool needs_bounds(const struct solution *solution)
{
    return solution->job.op == HARNESS_AFFINE && solution->arithmetic->bound &&
           solution->tolerance != TOLERANCE_EXACT;
}

/* Gives the state before a short line that has been loaded and, if `count` is 1, the one after. */
static char *solve_short_line(struct pass *pass, uint64_t count)
{
    const struct solution *solution = pass->solution;
    char *states = pass->short_line_states;
    if (count)
        solution->arithmetic->summarise(solution, &pass->block, states);
    solution->arithmetic->chain(solution, states, count);
    if (count && needs_bounds(solution)) {
        solution->arithmetic->bound(&pass->block, states);
        solution->arithmetic->chain_bounds(states, count);
    }
    return states;
}

static bool holds_nan(const double *values, size_t count)
{
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= isnan(values[i]) != 0;
    return found;
}

static void summarise_block(struct pass *pass, uint64_t line_number, struct line line,
                            uint64_t number)
{
    const struct solution *solution = pass->solution;
    const struct job *job = &solution->job;
    const struct block *block = &pass->block;
    if (!element_is_float(job->type) && !stores_states(job, line.length))
        return;
    pass_load_block(pass, line, number);
    pass->has_nan |=
        element_is_float(job->type) &&
        (holds_nan(block->x.reals, block->count) ||
         (job_values_per_element(job) == 2 && holds_nan(block->a.reals, block->count)));
    if (stores_states(job, line.length))
        solution->arithmetic->summarise(solution, block, stored_state(pass, line_number, number));
}

static void chain_line(struct pass *pass, uint64_t line_number, struct line line, uint64_t number)
{
    const struct solution *solution = pass->solution;
    if (stores_states(&solution->job, line.length))
        solution->arithmetic->chain(solution, stored_state(pass, line_number, number),
                                    block_count(line));
}

static void bound_block(struct pass *pass, uint64_t line_number, struct line line, uint64_t number)
{
    if (!stores_states(&pass->solution->job, line.length))
        return;
    pass_load_block(pass, line, number);
    pass->solution->arithmetic->bound(&pass->block, stored_state(pass, line_number, number));
}

static void chain_line_bounds(struct pass *pass, uint64_t line_number, struct line line,
                              uint64_t number)
{
    if (stores_states(&pass->solution->job, line.length))
        pass->solution->arithmetic->chain_bounds(stored_state(pass, line_number, number),
                                                 block_count(line));
}

/* Turns the summaries of blocks into states. The summaries are kept, after the states. */
static void chain_summaries(struct solution *solution, const void *input)
{
    if (!solution->states_bytes)
        return;
    memcpy(solution->states + solution->states_bytes, solution->states, solution->states_bytes);
    pass_run(solution, input, NULL, EACH_LINE, chain_line);
    if (needs_bounds(solution)) {
        pass_run(solution, input, NULL, EACH_BLOCK, bound_block);
        pass_run(solution, input, NULL, EACH_LINE, chain_line_bounds);
    }
}

static struct solution *solve(const struct job *job, enum tolerance tolerance, const void *input,
                              bool *has_nan)
{
    const struct arithmetic *arithmetic = !element_is_float(job->type) ? &integer_arithmetic
                                          : job->type == HARNESS_F64   ? &extended_arithmetic
                                                                       : &double_arithmetic;
    const struct lines lines = job_lines(job, input);
    const uint64_t bytes = first_state(job, &lines, lines.count) * arithmetic->state_bytes;
    struct solution *solution = alloc_zeroed(1, sizeof *solution + 2 * bytes);
    *solution = (struct solution){*job, tolerance, arithmetic, .states_bytes = bytes};
    arithmetic->prepare(solution);

    *has_nan = pass_run(solution, input, NULL, EACH_BLOCK, summarise_block).has_nan ||
               (element_is_float(job->type) && isnan(element_to_real(job->type, job->init)));
    chain_summaries(solution, input);
    return solution;
}

static struct solution *solve_changed(const struct solution *original, const void *input,
                                      uint64_t index)
{
    const uint64_t bytes = original->states_bytes;
    struct solution *solution = alloc_zeroed(1, sizeof *solution + 2 * bytes);
    *solution = *original;
    if (!bytes)
        return solution;
    memcpy(solution->states, original->states + bytes, bytes);
    struct pass pass;
    pass_start(&pass, solution, input, NULL);
    const uint64_t line_number = lines_find(&pass.lines, index);
    const struct line line = lines_at(&pass.lines, line_number);
    summarise_block(&pass, line_number, line, line_position(line, index) / BLOCK);
    chain_summaries(solution, input);
    return solution;
}

/* Judges the outputs that the loaded block holds. */
static void judge_loaded(struct pass *pass, uint64_t line_number, struct line line, uint64_t number)
{
    const struct solution *solution = pass->solution;
    const char *states = stores_states(&solution->job, line.length)
                             ? stored_state(pass, line_number, number)
                             : solve_short_line(pass, solution->needs_end_state);
    solution->arithmetic->judge_block(solution, &pass->block, states, &pass->verdict);
}

static void judge_block(struct pass *pass, uint64_t line_number, struct line line, uint64_t number)
{
    struct block *block = &pass->block;
    pass_load_block(pass, line, number);
    load_strided(job_out_type(&pass->solution->job), pass->output, block->first, block->step,
                 block->count, &block->outputs);
    judge_loaded(pass, line_number, line, number);
}

/* `index` is where the line's result is in the pass's output. */
static void judge_total_at(struct pass *pass, uint64_t line_number, struct line line,
                           uint64_t index)
{
    const struct solution *solution = pass->solution;
    const char *state;
    if (stores_states(&solution->job, line.length)) {
        state = stored_state(pass, line_number, block_count(line));
    } else {
        pass_load_block(pass, line, 0);
        state = solve_short_line(pass, block_count(line)) +
                block_count(line) * solution->arithmetic->state_bytes;
    }
    pass->block.first = line_number;
    pass->block.end = line.length;
    load_strided(job_out_type(&solution->job), pass->output, index, 1, 1, &pass->block.outputs);
    solution->arithmetic->judge_total(solution, &pass->block, state, &pass->verdict);
}

static void judge_total(struct pass *pass, uint64_t line_number, struct line line, uint64_t number)
{
    (void)number;
    judge_total_at(pass, line_number, line, line_number);
}

static struct verdict judge(const struct solution *solution, const void *input, const void *output)
{
    if (primitives[solution->job.primitive].array_output)
        return pass_run(solution, input, output, EACH_BLOCK, judge_block).verdict;
    return pass_run(solution, input, output, EACH_LINE, judge_total).verdict;
}

static struct verdict judge_one(const struct solution *solution, const void *input, uint64_t index,
                                const void *element)
{
    struct pass pass;
    pass_start(&pass, solution, input, element);
    if (!primitives[solution->job.primitive].array_output) {
        judge_total_at(&pass, index, lines_at(&pass.lines, index), 0);
        return pass.verdict;
    }
    const uint64_t line_number = lines_find(&pass.lines, index);
    const struct line line = lines_at(&pass.lines, line_number);
    const uint64_t position = line_position(line, index);
    pass_load_block(&pass, line, position / BLOCK);
    pass.block.judged_from = position % BLOCK;
    pass.block.judged_to = position % BLOCK + 1;
    load_strided(job_out_type(&solution->job), element, 0, 1, 1,
                 &pass.block.outputs.integers[position % BLOCK]);
    judge_loaded(&pass, line_number, line, position / BLOCK);
    return pass.verdict;
}

const struct reference *harness_reference(void)
{
    static const struct reference reference = {solve, solve_changed, judge, judge_one};
    return &reference;
}
