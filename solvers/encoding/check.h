/* Checks a solver's values as a competition does. */
#ifndef SOLVERS_ENCODING_CHECK_H
#define SOLVERS_ENCODING_CHECK_H

#include "solvers/encoding/constraints/encoding.h"
#include "solvers/encoding/files/solver_answer.h"

/* How many variables the written formula has. */
ht_status formula_variables(const struct encoding *encoding, int32_t *variables, ht_error *error);

/* `values` has one for each of those, from 1. HT_NO_RESULT, with the cause, if they break a clause
 * or a row, or do not have the cost that the answer claims. Otherwise sets that cost. */
ht_status check_solution(const struct encoding *encoding, const struct solver_answer *answer,
                       const float *values, int64_t *cost, ht_error *error);

#endif
