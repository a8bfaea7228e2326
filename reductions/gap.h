/* How far a losing play stays behind a winning one, in a game with a reservoir.
 * docs/constructions.md derives the bounds. */
#ifndef REDUCTIONS_GAP_H
#define REDUCTIONS_GAP_H

#include "reductions/base_rows.h"

/* 0 < numerator / denominator <= 1, in lowest terms. */
struct epsilon {
    uint64_t numerator;
    uint64_t denominator;
};

/* Sets `layers` to the least for which rows or pieces differ by a factor above p^(1 - epsilon), or
 * heights by one above 2 - epsilon, and the three figures after it to match. */
ht_status gap_find_least(struct gap *gap, struct epsilon epsilon, const ht_limits *limits,
                         ht_error *error);

#endif
