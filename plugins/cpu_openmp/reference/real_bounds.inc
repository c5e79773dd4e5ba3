/* How far a floating answer may be from the exact one. docs/validation.md explains each bound. */

/* A fold so far, and the sizes that its rounding errors depend on. */
struct state {
    wide value;
    wide magnitude; /* the value if every operand were positive */
    wide squares;   /* sum: of the inputs; affine: of states and inputs, fading as errors do */
    wide low, high; /* sum: the extreme prefixes; affine: `high` is the largest finite magnitude */
    wide factor;    /* affine: the product of a block's a */
    wide aged;      /* affine: the magnitude, each term counted once per step that it has lived */
    wide amplified; /* affine: what an error of 1 at every step would have grown to */
};

struct bounds {
    wide scale; /* what max_error is relative to */
    wide usual; /* past this, inexact */
    wide worst; /* past this, wrong */
    wide reach; /* the largest partial result that any order could meet */
};

/* The constants of one job. */
struct rules {
    harness_type type; /* of the output */
    enum tolerance tolerance;
    bool affine;
    wide init;
    wide epsilon;   /* the accumulator's unit roundoff; 0 if no rounding is excused */
    wide overflow;  /* the accumulator's */
    wide underflow; /* an absolute error that products of tiny numbers may have */
    /* A narrow output's last place: relative to its value, and among subnormal numbers. */
    wide last_place, least_place;
};

static struct rules rules_for(const struct solution *solution)
{
    const struct job *job = &solution->job;
    const struct element_type *type = &element_types[job_out_type(job)];
    const struct element_type *accumulator = &element_types[type->accumulator];
    struct rules rules = {job_out_type(job), solution->tolerance, job->op == HARNESS_AFFINE,
                          element_to_real(job->type, job->init), .overflow = INFINITY};
    if (solution->tolerance == TOLERANCE_EXACT || job_is_min_or_max(job))
        return rules;
    rules.epsilon = ldexp((wide)1, -accumulator->precision_bits);
    rules.overflow = ldexp((wide)1, accumulator->max_exponent) * (1 - rules.epsilon);
    rules.underflow = ldexp(1 + fabs(rules.init), 2 - accumulator->max_exponent);
    if (type != accumulator) {
        rules.last_place = ldexp((wide)1, 1 - type->precision_bits);
        rules.least_place = ldexp(rules.last_place, 2 - type->max_exponent);
    }
    return rules;
}

static struct bounds sum_bounds(const struct rules *rules, const struct state *state,
                                uint64_t count)
{
    if (rules->epsilon == 0)
        return (struct bounds){.scale = 1};
    const wide scale = MAX(-state->low, state->high) + sqrt(state->squares);
    wide usual = (32 + 2 * sqrt((wide)MIN(count, 1 << 17))) * scale;
    const wide worst = usual + (wide)count * state->magnitude;
    if (rules->tolerance == TOLERANCE_STRUCTURED)
        usual = fmin(worst, (wide)(32 + MIN(count, 1 << 15)) * scale + 64 * state->magnitude);
    return (struct bounds){scale, rules->epsilon * usual, rules->epsilon * worst, state->magnitude};
}

static inline struct bounds affine_bounds(const struct rules *rules, const struct state *state)
{
    if (rules->epsilon == 0)
        return (struct bounds){.scale = 1};
    const wide worst = 2 * state->aged + 64 * state->magnitude;
    const wide usual =
        rules->tolerance == TOLERANCE_RANDOM ? MIN(worst, 32 * sqrt(state->squares)) : worst;
    /* A state or a product of factors that underflowed may be made large again by later factors. */
    const wide lost = rules->underflow * (1 + state->high) * state->amplified;
    return (struct bounds){state->magnitude, rules->epsilon * usual + rules->underflow,
                           rules->epsilon * worst + rules->underflow + lost,
                           MAX(state->high, state->magnitude)};
}

static inline struct bounds saxpy_bounds(const struct rules *rules, wide magnitude)
{
    const wide usual = rules->epsilon * (2.5 * magnitude + 2 * rules->underflow);
    return (struct bounds){magnitude, usual, usual, magnitude};
}

static inline wide output_rounding(const struct rules *rules, wide expected)
{
    return rules->last_place * fabs(expected) + rules->least_place;
}

static double rounded(const struct rules *rules, wide value)
{
    return element_to_real(rules->type, element_from_real(rules->type, (double)value));
}

/* For an output that is not plainly within the usual bound. */
static enum status classify(const struct rules *rules, struct bounds bounds, wide expected,
                            double got)
{
    /* Regrouping a recurrence can turn an infinity into a NaN. */
    if (!isfinite(expected) && !isfinite(got) && rules->affine)
        return STATUS_OK;
    if (got == rounded(rules, expected) || (isnan(got) && isnan(expected)))
        return STATUS_OK;
    if (isfinite(got))
        return fabs(got - expected) <= bounds.worst + output_rounding(rules, expected) &&
                       isfinite(expected)
                   ? STATUS_INEXACT
                   : STATUS_WRONG;
    if (got == rounded(rules, expected + copysign(bounds.usual, (wide)got)))
        return STATUS_OK;
    return bounds.reach >= rules->overflow && !isnan(expected) ? STATUS_INEXACT : STATUS_WRONG;
}

static inline void compare(const struct rules *rules, struct bounds bounds, uint64_t index,
                           wide expected, double got, struct verdict *verdict)
{
    const wide error = fabs(got - expected);
    const bool finite = error < (wide)INFINITY;
    if (finite && error > verdict->max_error * bounds.scale && bounds.scale > 0)
        verdict->max_error = (double)(error / bounds.scale);
    if (finite && error <= bounds.usual + output_rounding(rules, expected))
        return;
    const enum status status = classify(rules, bounds, expected, got);
    if (status > verdict->status)
        *verdict = (struct verdict){status, index, element_from_real(rules->type, (double)expected),
                                    element_from_real(rules->type, got), verdict->max_error};
}
