/* Solves a game of any size. It hands an engine only the part that can matter, tries the beginnings
 * and the repeats of a long queue, and has the verifier check every play. */
#include "solvers/solve.h"

#include "solvers/engine.h"
#include "solvers/excerpt.h"
#include "solvers/queues/repeats.h"
#include "solvers/search/search.h"

#include <string.h>

/* A queue longer than LONG_QUEUE is first tried by its beginnings. */
enum { LONG_QUEUE = 1 << 14, FIRST_PREFIX = 16, PREFIX_GROWTH = 8 };

/* In states to explore for a cycle. */
enum { FIRST_EFFORT = 1 << 14, EFFORT_GROWTH = 4 };

/* What may be spent on beginnings that are unlikely to settle the game. */
static const double probe_seconds = 0.4;

struct engine {
    const char *name;
    engine_function *run;
};

/* The first is the default: see the table in docs/solving.md. */
static const struct engine engines[] = {
    {"search", search_engine},
    {"sat", sat_engine},
    {"ilp", ilp_engine},
};

struct attempt {
    const struct solve_request *request;
    const struct engine *engine;
    struct expanded_game excerpt;
    struct solution *solution;
    bool survived;
};

static ht_status choose_engine(const struct solve_request *request, const struct engine **engine,
                               ht_error *error) {
    const bool needs_sat = request->proof || request->sat_solver;
    const char *name = request->engine ? request->engine : needs_sat ? "sat" : engines[0].name;
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        *engine = &engines[i];
        if (strcmp(name, engines[i].name) != 0)
            continue;
        if (needs_sat && strcmp(name, "sat") != 0)
            return FAIL(error, HT_BAD_INPUT,
                        OPTION("proof") " and " OPTION("sat-solver") " need the sat engine, not %s",
                        name);
        return HT_OK;
    }
    return FAIL(error, HT_BAD_INPUT, "unknown engine '%s', expected " ENGINE_CHOICES, name);
}

/* Takes over the certificate. */
static ht_status keep_certificate(struct attempt *attempt, ht_certificate *certificate,
                                  ht_error *error) {
    const struct solve_request *request = attempt->request;
    struct solution *best = attempt->solution;
    int64_t value = 0;
    const ht_status status =
        play_judge(request->game, certificate, request->optimize, request->limits, &value, error);
    if (status != HT_OK ||
        (best->play && !value_is_better(request->game->goal, value, best->value))) {
        ht_certificate_free(certificate);
        return status == HT_NO_RESULT ? HT_INTERNAL : status;
    }
    ht_certificate_free(best->play);
    best->play = certificate;
    best->value = value;
    return request->optimize && request->improved
               ? request->improved(request->context, request->game, best, error)
               : HT_OK;
}

static ht_status keep_play(void *context, const struct placement *play, size_t length,
                           ht_error *error) {
    struct attempt *attempt = context;
    ht_certificate *certificate = NULL;
    /* The engine may have had only a moment, but its play may take all the time that is left. */
    struct expanded_game excerpt = attempt->excerpt;
    excerpt.limits = attempt->request->limits;
    TRY(certificate_from_play(&excerpt, play, length, &certificate, error));
    return keep_certificate(attempt, certificate, error);
}

static ht_status note_survival(void *context, const struct placement *play, size_t length,
                               ht_error *error) {
    (void)play, (void)length, (void)error;
    ((struct attempt *)context)->survived = true;
    return HT_OK;
}

/* Asks the engine for the game's goal within the first pieces, or only whether they can be played.
 */
static ht_status run_engine(struct attempt *attempt, int64_t pieces, bool survival_only,
                            const ht_limits *limits, ht_error *error) {
    const struct solve_request *request = attempt->request;
    TRY(limits_check(limits, error));
    TRY(excerpt_expand(request->game, pieces, request->optimize, limits, &attempt->excerpt, error));
    if (survival_only && (request->optimize || request->game->goal != GOAL_HEIGHT))
        attempt->excerpt.goal = GOAL_SURVIVE;
    const struct engine_task task = {.game = &attempt->excerpt,
                                     .limits = limits,
                                     .optimize = request->optimize && !survival_only,
                                     .threads = request->threads > 0 ? request->threads : 1,
                                     .sat_solver = request->sat_solver,
                                     .proof_formula = request->proof_formula,
                                     .proof = request->proof,
                                     .report_play = survival_only ? note_survival : keep_play,
                                     .context = attempt};
    attempt->survived = false;
    /* Under hold the real queue has one more to choose from, so the last need not be played. */
    const ht_status status = survival_only && request->game->rules.hold
                                 ? search_all_but_one(&task, error)
                                 : attempt->engine->run(&task, error);
    expanded_game_release(&attempt->excerpt);
    return status;
}

/* A goal that may stop early can be met by a beginning of the queue, and any goal is settled by a
 * beginning that cannot be played to its end. */
static ht_status try_prefix(struct attempt *attempt, int64_t pieces, const ht_limits *limits,
                            bool *settled, ht_error *error) {
    const struct solve_request *request = attempt->request;
    if (goal_has_number(request->game->goal) && request->game->goal != GOAL_HEIGHT)
        TRY(run_engine(attempt, pieces, false, limits, error));
    *settled = attempt->solution->play && !request->optimize;
    if (*settled)
        return HT_OK;
    TRY(run_engine(attempt, pieces, true, limits, error));
    *settled = !attempt->survived;
    return HT_OK;
}

static ht_status try_prefixes(struct attempt *attempt, double seconds, bool *settled,
                              ht_error *error) {
    const ht_limits *limits = attempt->request->limits;
    ht_limits brief = {.memory = limits_memory(limits), .outer = limits};
    ht_limits_set_seconds(&brief, seconds);
    ht_status status = HT_OK;
    for (int64_t pieces = FIRST_PREFIX; status == HT_OK && !*settled && pieces < LONG_QUEUE;
         pieces *= PREFIX_GROWTH)
        status = try_prefix(attempt, pieces, &brief, settled, error);
    return status == HT_LIMIT ? HT_OK : status;
}

/* The engine refutes a beginning sooner than the search for a cycle runs out of boards. So if the
 * game cannot be written out, the two take ever longer turns. */
static ht_status try_prefixes_and_repeats(struct attempt *attempt, int64_t pieces, bool *settled,
                                          ht_error *error) {
    const struct solve_request *request = attempt->request;
    const bool can_be_written_out = excerpt_check_size(request->game, pieces, request->optimize,
                                                       request->limits, NULL) == HT_OK;
    struct repeats_request repeats = {request->game, request->limits, request->optimize,
                                      FIRST_EFFORT};
    for (;; repeats.effort *= EFFORT_GROWTH) {
        TRY(try_prefixes(attempt, probe_seconds * (double)repeats.effort / FIRST_EFFORT, settled,
                         error));
        if (*settled || (can_be_written_out && attempt->engine != &engines[0]))
            return HT_OK;
        ht_certificate *play = NULL;
        enum repeats_result result = REPEATS_UNSUITED;
        const ht_status status = repeats_solve(&repeats, &result, &play, error);
        if (status != HT_OK)
            return status == HT_LIMIT && can_be_written_out ? HT_OK : status;
        *settled = result == REPEATS_SETTLED;
        if (*settled) {
            attempt->solution->engine = engines[0].name;
            return play ? keep_certificate(attempt, play, error) : HT_OK;
        }
        if (can_be_written_out || result == REPEATS_UNSUITED)
            return HT_OK;
    }
}

static bool has_empty_row(const struct board *board) {
    for (size_t i = 0; i < board->pool.count / row_words(board->width); i++)
        if (row_filled_cells(board_row(board, i), board->width) == 0)
            return true;
    return false;
}

/* Every cell must vanish, in whole rows, and only an empty row of the board can be left out. */
static ht_status cells_forbid_clearing(const ht_game *game, bool *forbidden, ht_error *error) {
    mpz_ptr totals = big_array_new(MAX_KINDS);
    mpz_t cells;
    mpz_init(cells);
    const bool counted = totals && board_filled_cells(&game->board, cells);
    if (counted) {
        repeat_tally(game->pieces, totals);
        for (size_t kind = 0; kind < MAX_KINDS; kind++)
            mpz_addmul_ui(cells, &totals[kind], game->rules.rotation->cell_count[kind]);
        *forbidden = mpz_fdiv_q_ui(cells, cells, (unsigned long)game->board.width) != 0 ||
                     (mpz_cmp(cells, game->board.rows->length) < 0 && !has_empty_row(&game->board));
    }
    big_array_free(totals, MAX_KINDS);
    mpz_clear(cells);
    return counted ? HT_OK : FAIL_NO_MEMORY(error);
}

static bool empty_play_has_value(const ht_game *game) {
    return game->goal == GOAL_PERFECT ? mpz_sgn(game->board.rows->length) == 0
                                      : game->goal != GOAL_HEIGHT;
}

/* HT_OK once the best play, or the lack of one, is final. */
static ht_status settle(struct attempt *attempt, ht_error *error) {
    const struct solve_request *request = attempt->request;
    const int64_t pieces = pieces_that_matter(request->game, request->optimize);
    bool settled = false;
    if (pieces > LONG_QUEUE && !request->proof) {
        if (request->game->goal == GOAL_CLEAR)
            TRY(cells_forbid_clearing(request->game, &settled, error));
        TRY(try_prefixes_and_repeats(attempt, pieces, &settled, error));
    }
    if (!settled)
        TRY(run_engine(attempt, pieces, false, request->limits, error));
    if (request->optimize && !attempt->solution->play && empty_play_has_value(request->game)) {
        TRY(excerpt_expand(request->game, 0, true, request->limits, &attempt->excerpt, error));
        const ht_status status = keep_play(attempt, NULL, 0, error);
        expanded_game_release(&attempt->excerpt);
        return status;
    }
    return HT_OK;
}

ht_status solve_run(const struct solve_request *request, struct solution *solution,
                    ht_error *error) {
    *solution = (struct solution){0};
    struct attempt attempt = {.request = request, .solution = solution};
    TRY(choose_engine(request, &attempt.engine, error));
    if (request->optimize)
        TRY(check_optimizable(request->game, error));
    solution->engine = attempt.engine->name;
    return solution_conclude(solution, request->optimize, settle(&attempt, error));
}
