/* The questions of hardtris/solve.h, from their options. */
#include "base/options.h"
#include "solvers/excerpt.h"
#include "solvers/solution.h"
#include "solvers/solve.h"
#include "solvers/split.h"

#include <stdlib.h>
#include <string.h>

struct audience {
    ht_listener *listener;
    void *context;
};

static void note_kinds_that_cannot_enter(const ht_game *game, const ht_options *options) {
    FILE *notes = named_stream(options, "notes");
    const kind_set kinds = notes ? kinds_that_cannot_enter(game) : 0;
    for (uint32_t kind = 0; kinds >> kind; kind++)
        if (kinds >> kind & 1) {
            const char letter = piece_letter((enum piece)kind);
            fprintf(notes, "note: %s %c can never enter this board, even when it is empty\n",
                    strchr("AEFHILMNORSX", letter) ? "an" : "a", letter);
        }
}

static ht_status read_threads(const ht_options *options, int32_t *threads, ht_error *error) {
    int64_t value = 1;
    TRY(named_integer(options, "threads", 1, MAX_THREADS, &value, error));
    *threads = (int32_t)value;
    return HT_OK;
}

static ht_status set_value(const ht_game *game, ht_solution *solution, ht_error *error) {
    solution->play = solution->found.play;
    if (!solution->play || !goal_has_number(game->goal))
        return HT_OK;
    mpz_t value;
    mpz_init(value);
    const ht_status status = solution_value(game, &solution->found, value, error);
    solution->value = big_decimal(value);
    mpz_clear(value);
    return solution->value ? status : FAIL_NO_MEMORY(error);
}

static ht_status tell(const struct audience *audience, ht_solution *solution, ht_error *error) {
    solution->found.outcome = OUTCOME_SATISFIABLE;
    return !audience->listener || audience->listener(audience->context, solution)
               ? HT_OK
               : FAIL(error, HT_LIMIT, "stopped by the listener");
}

static ht_status tell_better(void *audience, const ht_game *game, const struct solution *best,
                             ht_error *error) {
    ht_solution solution = {.role = SOLUTION_BETTER, .found = *best};
    ht_status status = set_value(game, &solution, error);
    if (status == HT_OK)
        status = tell(audience, &solution, error);
    free(solution.value);
    return status;
}

static ht_status tell_listed(void *audience, const ht_certificate *play, ht_error *error) {
    return tell(audience, &(ht_solution){.role = SOLUTION_LISTED, .play = play}, error);
}

static ht_status list_plays(const struct solve_request *asked, struct solution *solution,
                            ht_error *error) {
    if (asked->optimize || asked->proof || asked->sat_solver ||
        (asked->engine && strcmp(asked->engine, "search") != 0))
        return FAIL(error, HT_BAD_INPUT,
                    "only the search lists all plays, and it does not optimize then");
    const struct count_request request = {asked->game, asked->limits, 1, tell_listed,
                                          asked->context};
    mpz_t count;
    mpz_init(count);
    const ht_status status = count_run(&request, count, error);
    const enum outcome outcome = mpz_sgn(count) ? OUTCOME_SATISFIABLE : OUTCOME_UNSATISFIABLE;
    mpz_clear(count);
    *solution = (struct solution){.outcome = status == HT_OK ? outcome : OUTCOME_UNKNOWN,
                                  .engine = "search",
                                  .stopped = status != HT_OK};
    return status == HT_LIMIT ? HT_OK : status;
}

ht_status ht_solve(const ht_game *game, const ht_options *options, ht_listener *listener,
                   void *context, const ht_limits *limits, ht_solution **solution,
                   ht_error *error) {
    *solution = NULL;
    struct audience audience = {listener, context};
    struct solve_request request = {.game = game,
                                    .limits = limits,
                                    .engine = named_text(options, "engine"),
                                    .sat_solver = named_text(options, "sat-solver"),
                                    .proof = named_stream(options, "proof"),
                                    .proof_formula = named_stream(options, "proof-cnf"),
                                    .improved = listener ? tell_better : NULL,
                                    .context = &audience};
    bool lists = false;
    TRY(options_check(options, JOB_SOLVE, error));
    TRY(named_flag(options, "optimize", &request.optimize, error));
    TRY(named_flag(options, "all", &lists, error));
    TRY(read_threads(options, &request.threads, error));
    if (!request.proof != !request.proof_formula)
        return FAIL(error, HT_BAD_INPUT, "proof and proof-cnf are given together");
    note_kinds_that_cannot_enter(game, options);
    ht_solution *found = calloc(1, sizeof *found);
    if (!found)
        return FAIL_NO_MEMORY(error);
    ht_status status = (lists ? list_plays : solve_run)(&request, &found->found, &found->cause);
    if (status == HT_OK && found->found.stopped && !found->found.play &&
        found->found.outcome == OUTCOME_UNKNOWN)
        status = HT_LIMIT;
    if (status == HT_OK)
        status = set_value(game, found, &found->cause);
    if (status == HT_OK) {
        *solution = found;
        return HT_OK;
    }
    if (error)
        *error = found->cause;
    ht_solution_free(found);
    return status;
}

ht_status ht_count_plays(const ht_game *game, const ht_options *options, const ht_limits *limits,
                         char **count, ht_error *error) {
    *count = NULL;
    struct count_request request = {.game = game, .limits = limits};
    TRY(options_check(options, JOB_COUNT_PLAYS, error));
    TRY(read_threads(options, &request.threads, error));
    note_kinds_that_cannot_enter(game, options);
    mpz_t plays;
    mpz_init(plays);
    const ht_status status = count_run(&request, plays, error);
    *count = status == HT_OK ? big_decimal(plays) : NULL;
    mpz_clear(plays);
    return status != HT_OK || *count ? status : FAIL_NO_MEMORY(error);
}

ht_status ht_split(const ht_game *game, size_t wanted, const char *folder,
                   const ht_options *options, const ht_limits *limits, size_t *parts,
                   ht_error *error) {
    struct split_request request = {game, limits, false, wanted, folder};
    TRY(options_check(options, JOB_SPLIT, error));
    TRY(named_flag(options, "optimize", &request.optimize, error));
    if (wanted < 1 || wanted > MOST_WANTED_PARTS)
        return FAIL(error, HT_BAD_INPUT, "%zu parts are wanted, expected 1 to %d", wanted,
                    MOST_WANTED_PARTS);
    note_kinds_that_cannot_enter(game, options);
    return split_write(&request, parts, error);
}
