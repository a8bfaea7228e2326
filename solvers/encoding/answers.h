/* What a SAT, MaxSAT, pseudo-Boolean or MIP solver wrote, before any of it is believed. */
#ifndef SOLVERS_ENCODING_ANSWERS_H
#define SOLVERS_ENCODING_ANSWERS_H

#include "base/array.h"
#include "base/scanner.h"

enum claim { CLAIM_UNKNOWN, CLAIM_INFEASIBLE, CLAIM_FEASIBLE, CLAIM_OPTIMAL };

/* How far a solver's real numbers may be from what they stand for. */
#define ANSWER_TOLERANCE 1e-3

struct given_value {
    int32_t variable;
    float value;
};

/* Set the limits of a zeroed one, and free values.items. */
struct solver_answer {
    const ht_limits *limits;
    enum claim claim;
    ARRAY_OF(struct given_value) values; /* as listed; a variable that is not listed is 0 */
    int32_t highest_variable;
    bool has_end;   /* something shows that the values were not cut short */
    bool is_sorted; /* the format lists them in ascending order */
    bool is_linear; /* from a MIP solver */
    bool has_cost;
    double cost;
    struct position end; /* of the file */
    size_t steps;
};

/* Sets values[1 .. count), which were 0. HT_BAD_INPUT if one is given two values. */
ht_status solver_answer_spread(const struct solver_answer *answer, const char *name, float *values,
                               size_t count, ht_error *error);

/* The scanner is at the first word. *is_read is false if no MIP solver wrote the text. */
ht_status read_linear_answer(struct scanner *scanner, struct solver_answer *answer, bool *is_read);

ht_status read_dimacs_answer(struct scanner *scanner, struct solver_answer *answer);

#endif
