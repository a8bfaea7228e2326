/* Checks a DRAT proof that a formula has no solution. It shares nothing with the encoder. */
#ifndef SOLVERS_DRAT_H
#define SOLVERS_DRAT_H

#include "base/limits.h"

#include <stdio.h>

/* The formula is DIMACS CNF, and the proof is text or binary. HT_OK if it refutes the formula, and
 * HT_NO_RESULT, with the cause, if it does not or is unreadable. As is usual, a lemma that the
 * refutation does not need is not checked, and the deletion of a unit's reason is ignored.
 * HT_BAD_INPUT is about the formula. */
ht_status drat_check(FILE *formula, FILE *proof, const ht_limits *limits, ht_error *error);

/* Such as "in the format FRAT", if a file starts as another kind of proof does. Otherwise NULL. */
const char *drat_other_format(const void *start, size_t size);

#endif
