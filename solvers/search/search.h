/* What the search offers besides being an engine: counting, listing, and cutting a game into
 * parts. */
#ifndef SOLVERS_SEARCH_SEARCH_H
#define SOLVERS_SEARCH_SEARCH_H

#include "solvers/engine.h"
#include "solvers/search/problem.h"

/* `cuts` is a set of enum cut, which changes no answer. */
ht_status search_solve(const struct engine_task *task, uint32_t cuts, ht_error *error);

/* Reports a play of all but one of the pieces, if there is one. For survive or height. */
ht_status search_all_but_one(const struct engine_task *task, ht_error *error);

/* The number of plays that meet clear, survive or height. If task->report_play is not NULL it gets
 * each of them, and only one thread is used. */
ht_status search_count(const struct engine_task *task, uint32_t cuts, mpz_ptr count,
                       ht_error *error);

/* Cuts a game into beginnings of plays. Every play that matters starts with one of them, or comes
 * to the same board. It goes breadth first until it has at least `wanted`, or no more can be had,
 * and gives each to task->report_play. There is always at least one. */
ht_status search_frontier(const struct engine_task *task, size_t wanted, ht_error *error);

#endif
