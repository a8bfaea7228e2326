/* CaDiCaL as a sat_solver. */
#include "solvers/engines/sat_solver.h"

#include <ccadical.h>

/* What ccadical_solve returns. It is 0 if the solver stopped without an answer. */
enum { SATISFIABLE = 10, UNSATISFIABLE = 20 };

/* The C interface cannot write proofs. */
static void *open_instance(FILE *proof, int32_t variables, size_t clauses) {
    (void)proof, (void)variables, (void)clauses;
    CCaDiCaL *cadical = ccadical_init();
    ccadical_set_option(cadical, "quiet", 1);
    return cadical;
}

static void close_instance(void *solver) {
    ccadical_release(solver);
}

static void add(void *solver, literal term) {
    ccadical_add(solver, term);
}

static enum sat_result solve(void *solver, uint64_t effort) {
    (void)effort;
    const int code = ccadical_solve(solver);
    return code == SATISFIABLE ? SAT_YES : code == UNSATISFIABLE ? SAT_NO : SAT_UNFINISHED;
}

static bool value(void *solver, int32_t variable) {
    return ccadical_val(solver, variable) > 0;
}

const struct sat_solver cadical_solver = {
    .name = "cadical",
    .open = open_instance,
    .close = close_instance,
    .add = add,
    .solve = solve,
    .value = value,
};
