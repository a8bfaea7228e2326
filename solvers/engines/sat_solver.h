/* An incremental SAT solver. It may abort when out of memory, so it runs in a child process. */
#ifndef SOLVERS_ENGINES_SAT_SOLVER_H
#define SOLVERS_ENGINES_SAT_SOLVER_H

#include "solvers/encoding/model.h"

#include <stdio.h>

enum sat_result { SAT_UNFINISHED, SAT_YES, SAT_NO };

#define ANY_EFFORT (UINT64_MAX / 2)

struct sat_solver {
    const char *name;
    bool writes_proofs;
    /* NULL when out of memory. With a `proof`, the counts are those of the whole formula. */
    void *(*open)(FILE *proof, int32_t variables, size_t clauses);
    void (*close)(void *solver);
    void (*add)(void *solver, literal term);        /* 0 ends a clause */
    void (*prefer)(void *solver, int32_t variable); /* to branch on; may be NULL */
    /* May give up after about so many propagations, and go on when it is called again. */
    enum sat_result (*solve)(void *solver, uint64_t effort);
    bool (*value)(void *solver, int32_t variable);
};

extern const struct sat_solver picosat_solver;
extern const struct sat_solver ordered_solver;
extern const struct sat_solver cadical_solver;

#endif
