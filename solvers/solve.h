/* Runs an engine on a game, and trusts none of its plays until the verifier has. */
#ifndef SOLVERS_SOLVE_H
#define SOLVERS_SOLVE_H

#include "game/certificate.h"
#include "game/game.h"
#include <hardtris/solve.h>

#define ENGINE_CHOICES "search, sat or ilp"

struct solution;

struct solve_request {
    const ht_game *game;
    const ht_limits *limits;
    const char *engine; /* NULL to choose one */
    bool optimize;
    int32_t threads; /* 0 counts as 1 */
    /* As in struct engine_task. Each implies the sat engine. */
    const char *sat_solver;
    FILE *proof_formula;
    FILE *proof;
    /* If not NULL, hears of each better value while optimizing. */
    ht_status (*improved)(void *context, const ht_game *game, const struct solution *best,
                          ht_error *error);
    void *context;
};

/* The values are the exit codes of `solve`. */
enum outcome {
    OUTCOME_UNKNOWN = HT_UNKNOWN,
    OUTCOME_SATISFIABLE = HT_SATISFIABLE,
    OUTCOME_UNSATISFIABLE = HT_UNSATISFIABLE,
    OUTCOME_OPTIMUM = 30,
};

struct solution {
    enum outcome outcome;
    const char *engine;
    ht_certificate *play; /* verified, or NULL; the caller frees it */
    int64_t value;        /* the play's N, for a goal that has one; see solution_value */
    bool stopped;         /* by a limit, which the call's error names */
};

/* A limit that is reached gives HT_OK. After a failure there is nothing to release. */
ht_status solve_run(const struct solve_request *request, struct solution *solution,
                    ht_error *error);

/* Verifies a play and gives its N. HT_NO_RESULT if it is illegal, or fails the goal; when
 * optimizing, the goal's own N is ignored. */
ht_status play_judge(const ht_game *game, const ht_certificate *play, bool optimize,
                     const ht_limits *limits, int64_t *value, ht_error *error);

/* Sets the outcome, once the work has ended with this status. Returns any that is not a limit. */
ht_status solution_conclude(struct solution *solution, bool optimize, ht_status status);

/* The value in full: with a repeat, it may be more than `value` can hold. */
ht_status solution_value(const ht_game *game, const struct solution *solution, mpz_ptr value,
                         ht_error *error);

bool value_is_better(enum goal goal, int64_t value, int64_t other);

/* HT_BAD_INPUT unless the game's goal has an N. */
ht_status check_optimizable(const ht_game *game, ht_error *error);

/* Counts or lists the plays that meet clear, survive or height. */
struct count_request {
    const ht_game *game;
    const ht_limits *limits;
    int32_t threads;
    /* If not NULL, gets each play once the verifier has passed it. */
    ht_status (*visit)(void *context, const ht_certificate *play, ht_error *error);
    void *context;
};

ht_status count_run(const struct count_request *request, mpz_ptr count, ht_error *error);

#endif
