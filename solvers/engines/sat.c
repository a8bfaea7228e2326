/* The engine `sat`. It gives a game's clauses to a SAT solver, and adds cuts until a solution is a
 * legal play or none is left. */
#include "solvers/encoding/encoding.h"
#include "solvers/encoding/formula.h"
#include "solvers/encoding/model.h"
#include "solvers/engines/formula_engine.h"
#include "solvers/engines/sat_solver.h"

#include <string.h>

enum { MOST_CONTENDERS = 3, TURN = 1 << 20, SEALED_TURNS = 32, CUT_ROUNDS = 32 };

static const struct sat_solver *const solvers[] = {
    &picosat_solver,
    &ordered_solver,
#ifdef HAVE_CADICAL
    &cadical_solver,
#endif
};

static const struct sat_solver *solver_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(solvers); i++)
        if (strcmp(name, solvers[i]->name) == 0)
            return solvers[i];
    return NULL;
}

/* One of the solvers that take turns on a formula. It is loaded at its first turn. */
struct contender {
    const struct sat_solver *solver;
    bool tiles_first;
    uint64_t effort; /* in a turn */
    void *instance;
    struct clause_sink sink;
};

struct contest {
    struct encoding *encoding;
    FILE *proof;
    struct clause_sink size;
    struct contender contenders[MOST_CONTENDERS];
    size_t count;
    bool *values;
};

static void enter(struct contest *contest, const struct sat_solver *solver, bool tiles_first,
                  uint64_t effort) {
    contest->contenders[contest->count++] =
        (struct contender){solver, tiles_first, .effort = effort};
}

/* No order of decisions suits every game. Turns are counted in propagations, not in time, so that
 * the answer is the same in every run. */
static void choose_contenders(struct contest *contest, const char *name) {
    const struct encoding *encoding = contest->encoding;
    const bool is_tiling = encoding->tiling_order.count > 0 && !encoding->has_seals;
    if (name) {
        enter(contest, solver_named(name), false, ANY_EFFORT);
        return;
    }
    if (is_tiling)
        enter(contest, &ordered_solver, true, UINT64_C(2) * TURN);
    enter(contest, &ordered_solver, false,
          (encoding->has_seals ? SEALED_TURNS : 1) * (uint64_t)TURN);
    enter(contest, &picosat_solver, false, TURN);
}

static void prefer_all(const struct contender *contender, const literal_list *variables) {
    for (size_t i = 0; contender->solver->prefer && i < variables->count; i++)
        contender->solver->prefer(contender->instance, variables->items[i]);
}

static ht_status load(const struct contest *contest, struct contender *contender, ht_error *error) {
    const struct encoding *encoding = contest->encoding;
    if (!contender->instance) {
        contender->instance =
            contender->solver->open(contest->proof, contest->size.variables, contest->size.clauses);
        if (!contender->instance)
            return FAIL_NO_MEMORY(error);
        contender->sink =
            (struct clause_sink){.add = contender->solver->add, .context = contender->instance};
        if (contender->tiles_first)
            prefer_all(contender, &encoding->tiling_order);
        prefer_all(contender, &encoding->model.choices);
    }
    return clauses_send(&encoding->model, &contender->sink, error);
}

/* Cuts the solution off if it has a placement out of reach. */
static bool is_play(const struct contest *contest, const struct contender *contender) {
    struct encoding *encoding = contest->encoding;
    const size_t constraints = encoding->model.constraints;
    for (int32_t variable = 1; variable <= encoding->model.variables; variable++)
        contest->values[variable] = contender->solver->value(contender->instance, variable);
    for (size_t i = 0; encoding->question.kind == FORMULA_LAZY && i < encoding->stages.count; i++)
        encoding_add_cuts(encoding, &encoding->stages.items[i], contest->values);
    return encoding->model.constraints == constraints;
}

static ht_status take_turns(struct contest *contest, ht_error *error) {
    const struct model *model = &contest->encoding->model;
    for (size_t round = 1, turn = 0;; round++) {
        struct contender *contender = &contest->contenders[turn % contest->count];
        TRY(load(contest, contender, error));
        limits_progress(model->limits, "%s: round %zu, %d variables, %zu clauses",
                        contender->solver->name, round, contender->sink.variables,
                        contender->sink.clauses);
        const enum sat_result result =
            contender->solver->solve(contender->instance, contender->effort);
        const bool is_won = result == SAT_YES && is_play(contest, contender);
        TRY(model->status);
        if (result == SAT_NO || (result == SAT_YES && model->contradictory))
            return HT_NO_RESULT;
        if (is_won)
            return HT_OK;
        turn += result == SAT_UNFINISHED || round % CUT_ROUNDS == 0;
    }
}

static ht_status solve_encoding(struct encoding *encoding, const char *solver, FILE *proof,
                                play_list *play, ht_error *error) {
    struct contest contest = {.encoding = encoding, .proof = proof};
    TRY(clauses_send(&encoding->model, &contest.size, error));
    choose_contenders(&contest, solver);
    contest.values = array_new((size_t)encoding->model.variables + 1, sizeof *contest.values);
    ht_status status = contest.values ? take_turns(&contest, error) : FAIL_NO_MEMORY(error);
    if (status == HT_OK)
        status = encoding_read_play(encoding, contest.values, play, error);
    for (size_t i = 0; i < contest.count; i++)
        if (contest.contenders[i].instance)
            contest.contenders[i].solver->close(contest.contenders[i].instance);
    free(contest.values);
    return status;
}

static ht_status decide_lazily(const struct engine_task *task, int64_t number, play_list *play,
                               ht_error *error) {
    const struct formula_question question = {.number = number};
    struct encoding encoding;
    ht_status status = encoding_build(task->game, &question, task->limits, &encoding, error);
    if (status == HT_OK)
        status = solve_encoding(&encoding, task->sat_solver, NULL, play, error);
    encoding_release(&encoding);
    return status;
}

/* A proof speaks of the clauses that the solver was given, so there can be no cuts. */
static ht_status decide_with_proof(const struct engine_task *task, int64_t number, play_list *play,
                                   ht_error *error) {
    const struct formula_question question = {
        .number = number, .kind = FORMULA_CLAUSES, .keeps_names = true};
    struct encoding encoding;
    ht_status status = encoding_build(task->game, &question, task->limits, &encoding, error);
    const struct formula_request request = {0};
    const struct formula_file file = formula_file_of(&encoding, &request);
    if (status == HT_OK && task->proof_formula)
        status = write_cnf(&file, task->proof_formula, error);
    if (status == HT_OK)
        status = solve_encoding(&encoding, task->sat_solver, task->proof, play, error);
    encoding_release(&encoding);
    return status;
}

static ht_status run(const struct engine_task *task, ht_error *error) {
    const bool proves = task->proof || task->proof_formula;
    int64_t last_number = 0;
    TRY(ask_questions(task, proves && !task->optimize ? decide_with_proof : decide_lazily,
                      &last_number, error));
    if (!proves || !task->optimize)
        return HT_OK;
    /* The proof of an optimum is that of the no to the next N. */
    play_list play = {0};
    const ht_status status = decide_with_proof(task, last_number, &play, error);
    free(play.items);
    if (status == HT_OK)
        return FAIL(error, HT_INTERNAL, "the complete formula and the lazy one disagree");
    return status == HT_NO_RESULT ? HT_OK : status;
}

ht_status sat_engine(const struct engine_task *task, ht_error *error) {
    if (!task->sat_solver)
        return run_isolated(run, task, error);
    const struct sat_solver *solver = solver_named(task->sat_solver);
    if (!solver && strcmp(task->sat_solver, "cadical") == 0)
        return FAIL(
            error, HT_BAD_INPUT,
            "this hardtris was built without CaDiCaL: install libcadical-dev, and build it afresh");
    if (!solver)
        return FAIL(error, HT_BAD_INPUT,
                    "unknown SAT solver '%s', expected ordered, picosat or cadical",
                    task->sat_solver);
    if (task->proof && !solver->writes_proofs)
        return FAIL(error, HT_BAD_INPUT,
                    "%s's library writes no proofs: use picosat, or run the %s program on the "
                    "formula from 'hardtris encode'",
                    solver->name, solver->name);
    return run_isolated(run, task, error);
}
