/* The lines of a job: its rows, columns or ragged segments. A flat array is one line. */
#ifndef HARNESS_MODEL_LINES_H
#define HARNESS_MODEL_LINES_H

#include "model/job.h"

struct lines {
    uint64_t outer, length, inner, count; /* as in harness_task, where `count` is `segments` */
    const int64_t *offsets;               /* NULL unless they are ragged */
    bool reverse;
};

/* In the order in which the job reads it. */
struct line {
    uint64_t first, length; /* `first` is the index of the element that is read first */
    int64_t step;           /* from one element's index to the next one's */
};

/* `input` is the job's input. With NULL, only the counts of a ragged job's lines can be used. */
struct lines job_lines(const struct job *job, const void *input);

/* Where a ragged job's offsets lie in its input. */
int64_t *job_offsets(const struct job *job, void *input);

/* The number of the line that holds the element with this index. */
uint64_t lines_find(const struct lines *lines, uint64_t index);

/* How many elements the lines before this one have. */
static inline uint64_t lines_start(const struct lines *lines, uint64_t number)
{
    return lines->offsets ? (uint64_t)lines->offsets[number] : number * lines->length;
}

static inline struct line lines_at(const struct lines *lines, uint64_t number)
{
    struct line line = {lines_start(lines, number), 0, (int64_t)lines->inner};
    line.length = lines_start(lines, number + 1) - line.first;
    if (lines->inner > 1)
        line.first = (number - number % lines->inner) * lines->length + number % lines->inner;
    if (lines->reverse && line.length) {
        line.first += (line.length - 1) * lines->inner;
        line.step = -line.step;
    }
    return line;
}

/* The index of the element that is read after `position` others, and the inverse of that. */
static inline uint64_t line_index(struct line line, uint64_t position)
{
    return line.first + position * (uint64_t)line.step;
}

static inline uint64_t line_position(struct line line, uint64_t index)
{
    return (uint64_t)((int64_t)(index - line.first) / line.step);
}

#endif
