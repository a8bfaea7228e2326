/* An answer as `solve` prints it, and as hardtris/solve.h hands it out. */
#ifndef SOLVERS_SOLUTION_H
#define SOLVERS_SOLUTION_H

#include "base/output.h"
#include "solvers/solve.h"

struct ht_solution {
    enum { SOLUTION_FINAL, SOLUTION_BETTER, SOLUTION_LISTED } role;
    struct solution found;
    const ht_certificate *play; /* that of `found`, or a borrowed one that is listed */
    char *value;
    ht_error cause;
};

/* The object of `solve --json`. `game` is needed only with a play, and `cause` only if the work was
 * stopped. NULL when out of memory. */
json_t *solution_json(const ht_game *game, const struct solution *solution, const ht_error *cause);

/* The `c`, `s` and `v` lines. */
ht_status solution_write_lines(const struct solution *solution, const ht_error *cause, FILE *stream,
                               ht_error *error);

#endif
